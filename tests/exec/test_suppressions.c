/* The file of --suppress, and what it does to a campaign. */
#include "subject/suppressions.h"
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <string.h>

static bool load(wc_suppressions *all, const char *content, wc_error *error) {
  wc_strings paths = {0};
  wc_strings_add(&paths, scratch_file("known.txt", content));
  const bool ok = wc_suppressions_load(all, &paths, error);
  wc_strings_free(&paths);
  return ok;
}

START_TEST(a_place_is_a_glob_with_an_optional_line) {
  wc_suppressions all = {0};
  wc_error error;
  ck_assert(load(&all,
                 "\xef\xbb\xbf# saved on Windows\r\n\r\nrace\tsoft*.cu:495  it is discarded "
                 "\r\n# and on an old Mac\rleak src/*.cuh a pool",
                 &error));
  ck_assert_str_eq(all.items[0].reason, "it is discarded");
  ck_assert_ptr_eq(wc_suppression_of(&all, WC_FAULT_RACE, "/a/b/softmax.cu", 495), &all.counts[0]);
  ck_assert_ptr_eq(wc_suppression_of(&all, WC_FAULT_LEAK, "/a/src/pool.cuh", 9), &all.counts[1]);
  ck_assert_ptr_null(wc_suppression_of(&all, WC_FAULT_RACE, "softmax.cu", 49));
  ck_assert_ptr_null(wc_suppression_of(&all, WC_FAULT_RACE, "my_softmax.cu", 495));
  ck_assert_ptr_null(wc_suppression_of(&all, WC_FAULT_HANG, "softmax.cu", 495));
  wc_suppressions_free(&all);
}

static const struct {
  const char *content, *says;
} mistakes[] = {{"\nrace a.cu:3 \r\n", "known.txt:2: the reason is missing"},
                {"race", "the reason is missing"},
                {"wrong-result * it is close", "wrong-result cannot be suppressed"},
                {"races * why", "\"races\" is no kind of finding"},
                {"race a.cu:x why", "neither FILE nor FILE:LINE"}};

START_TEST(a_bad_line_is_exit_2) {
  const ran result =
      warpcheck("run", "--suppress", scratch_file("known.txt", mistakes[_i].content));
  assert_exit(result, 2);
  assert_contains(result.err, mistakes[_i].says);
}

static const struct {
  const char *entry, *content;
  int code;
  const char *says;
} campaigns[] = {
    {"copy_races_twice", "race faulty_copies.cu:13 a", 1, "faulty_copies.cu:14: "},
    {"copy_races_twice", "race faulty_copies.cu:13 a\nrace *.cu:14 b", 0, "findings (b)"},
    {"copy_races_twice", "race other.cu a", 1, "race other.cu matched nothing"},
    {"copy_races_and_is_wrong", "race * a", 1, "wrong-result"},
    {"copy_leaks", "race * a", 1, "keeps growing"},
    {"copy_leaks", "leak * a pool", 0, "(a pool)"},
    {"copy_changes_input", "race * a", 1, "input-changed"},
    {"copy_changes_input", "input-changed faulty_copies.cu a", 0, "(a)"}};

START_TEST(a_case_goes_on_past_what_is_suppressed) {
  const ran result = warpcheck("run", "tests/exec/faulty_copies.cu", "tests/explain/pair.c",
                               "--backend=emu", "--seed=1", "--cases=4", "n=2000", "--shrink=0",
                               "--only", campaigns[_i].entry, "--out", scratch_path("out"),
                               "--suppress", scratch_file("known.txt", campaigns[_i].content));
  assert_exit(result, campaigns[_i].code);
  assert_contains(result.out, campaigns[_i].says);
  ck_assert_ptr_nonnull(json_object_get(read_report(scratch_path("out")), "suppressions"));
}

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("suppressions", &tests);
  tcase_add_test(tests, a_place_is_a_glob_with_an_optional_line);
  tcase_add_loop_test(tests, a_bad_line_is_exit_2, 0, WC_COUNT(mistakes));
  tcase_add_loop_test(tests, a_case_goes_on_past_what_is_suppressed, 0, WC_COUNT(campaigns));
  return suite;
}
