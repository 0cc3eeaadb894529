#include "base/text.h"
#include "tests/support/program.h"
#include "tests/support/support.h"

#define TABLE "day,low,wet\nmon,-1.1,1\ntue,2.5,0\nwed,-0.1,7\n"

static const struct {
  const char *entry, *file, *settings[2];
  int code;
  const char *expected; /* all of the output, or part of the error */
} questions[] = {
    {"scan_exclusive_i64", "3\n-1\n4\n", {"init=10"}, 0, "10\n13\n12\n"},
    {"scan_inclusive_u32", "4294967295\n2\n", {NULL}, 0, "4294967295\n1\n"},
    {"scan_inclusive_f64", "0.1\n0.2\n", {NULL}, 0, "0.1\n0.30000000000000004\n"},
    {"select_less_f32", TABLE, {"column=low", "cut=0"}, 0, "-1.1\n-0.1\n"},
    {"select_less_f32", TABLE, {"column=2", "cut=-inf"}, 0, ""},
    {"select_flagged_f64", TABLE, {"column=low", "flags=wet"}, 0, "-1.1\n-0.1\n"},
    {"select_less_f32", TABLE, {"column=low"}, 2, "needs cut="},
    {"select_less_i32", "1\n", {"cut=0.5"}, 2, "not a whole number"},
    {"scan_exclusive_i64", "1\n", {"inti=1"}, 2, "did you mean init?"},
    {"scan_inclusive_i32", "2147483647\n1\n", {NULL}, 2, "more than i32 holds"},
    {"scan_inclusive_u32", "1\n-1\n", {NULL}, 2, "out of range"},
    {"scan_inclusive_u33", "1\n", {NULL}, 3, "did you mean"},
    {"scan_inclusive_u32", "1\n", {"n=5"}, 2, "cannot be set"},
};

/* On the emulator, and on a GPU where there is one. */
START_TEST(eval_prints_the_checked_result_or_nothing) {
  const size_t i = (size_t)_i / 2;
  const ran r = warpcheck("eval", _i % 2 ? "--backend=auto" : "--backend=emu", questions[i].entry,
                          scratch_file("data.csv", questions[i].file), questions[i].settings[0],
                          questions[i].settings[1]);
  assert_exit(r, questions[i].code);
  ck_assert_str_eq(r.out, r.code ? "" : questions[i].expected);
  if (r.code)
    assert_contains(r.err, questions[i].expected);
}
END_TEST

START_TEST(a_wrong_result_is_not_printed_and_a_subjects_noise_is_no_result) {
  wc_text ones = {0};
  for (int i = 0; i < 300; i++)
    wc_text_printf(&ones, "1\n");
  const char *file = scratch_file("ones.txt", ones.data);
  wc_text_free(&ones);
  ran r = warpcheck("eval", "scan_exclusive_u32", file, "subject=examples/scan_tile_bug.cu",
                    "--backend=emu", "--out", scratch_path("out"));
  assert_exit(r, 1);
  ck_assert_str_eq(r.out, "");
  assert_contains(r.err, "smallest case: n=257");
  r = warpcheck("eval", "scan_inclusive_u32_chatty", file, "subject=tests/cli/misbehaving.cu",
                "--backend=emu");
  assert_exit(r, 0);
  ck_assert(!strstr(r.out, "noise"));
  assert_contains(r.out, "\n300\n");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("eval", &tests);
  tcase_add_loop_test(tests, eval_prints_the_checked_result_or_nothing, 0, 2 * WC_COUNT(questions));
  tcase_add_test(tests, a_wrong_result_is_not_printed_and_a_subjects_noise_is_no_result);
  return suite;
}
