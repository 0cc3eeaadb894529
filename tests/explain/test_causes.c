/* What a report says about a failure's cause, and what it must not say. */
#include "tests/report/reading.h"

#define COPIES "tests/explain/copies.cu"
#define ON_EMULATOR                                                                                \
  "--backend=emu", "--frontend=source", "--seed=1", "--jobs=1", "--out", scratch_path("out")
#define run_copy(variant, ...)                                                                     \
  warpcheck("run", "tests/explain/pair.c", COPIES, ON_EMULATOR,                                    \
            kept(wc_format("--only=copy_%s", variant)), __VA_ARGS__)

static const struct {
  const char *variant, *setting, *kind, *says, *never;
} faults[] = {
    {"absent_lane", "--cases=100", "wrong-mask", "takes no part in it, and the result", "zeros"},
    {"wrong_beside_shuffle", "--cases=100", "wrong-result", "got 7", "takes no part"},
    {"skips_one", "--cases=100", "wrong-result", "out[5] was never written", "zeros"},
    {"writes_nothing", "--cases=100", "wrong-result", "out was never written", "zeros"},
    {"accumulates", "--cases=100", "dirty-memory", "does not start as zeros", "never written"},
    {"pairs", "--cases=100", "misaligned", "the trait align=8 would", "never written"},
    {"quads", "in.place=+1", "misaligned", "the trait align=16 would", "never written"},
    {"quads", "in.place=page-end", "misaligned", "the trait align=16 would", "never written"},
    {"drops_nan", "--cases=200", "wrong-result", "the trait no-nan would", "never written"},
    {"clamps", "--cases=200", "wrong-result", "in = [-1e+21]", "the trait"}};

START_TEST(a_fault_gets_its_own_explanation_and_no_other) {
  const ran r = run_copy(faults[_i].variant, faults[_i].setting);
  assert_exit(r, 1);
  assert_contains(r.out, faults[_i].says);
  assert_lacks(r.out, faults[_i].never);
  const char *entry = kept(wc_format("copy_%s", faults[_i].variant));
  ck_assert_str_eq(text_at(result_of(read_report(scratch_path("out")), entry), "failure.kind"),
                   faults[_i].kind);
}
END_TEST

START_TEST(the_correct_twins_pass) {
  const ran r = run_copy("@(harmless_shuffle|checked_quads)", "--cases=60", "--traits=max-n=2000");
  assert_exit(r, 0);
}
END_TEST

START_TEST(only_the_shuffle_that_matters_is_blamed_and_a_replay_agrees) {
  const char *source = content_of(COPIES);
  const char *head = kept(wc_format("%.*s", (int)(strstr(source, "// guilty") - source), source));
  const char *place = kept(wc_format("copies.cu:%d", occurrences(head, "\n") + 1));
  ran r = run_copy("absent_lane", "--cases=100");
  assert_contains(r.out, place);
  ck_assert_int_eq(occurrences(r.out, "shuffles with mask"), 1);
  r = warpcheck("replay", case_file_of(scratch_path("out"), "copy_absent_lane"), "--backend=emu");
  assert_exit(r, 1);
  assert_contains(r.out, place);
  ck_assert_str_eq(r.err, "");
}
END_TEST

static const char *copy_case(const char *variant, const char *values, const char *arrays) {
  return scratch_file(
      "cases/one.case",
      kept(wc_format("{\"format\": 1, \"subject\": \"" COPIES "\", \"entry\": \"copy_%s\", "
                     "\"pairs\": [\"tests/explain/pair.c\"], \"values\": {%s}, \"arrays\": {%s}}",
                     variant, values, arrays)));
}

static void make_case_folder(void) {
  wc_error error;
  ck_assert(wc_make_folder(scratch_path("cases"), &error));
}

START_TEST(a_trait_is_not_advised_if_the_case_would_still_fail) {
  const ran r = run_copy("quads_and_wrong", "n=8", "in.place=+1");
  assert_exit(r, 1);
  assert_contains(r.out, "a misaligned pointer");
  assert_lacks(r.out, "the trait");
}
END_TEST

START_TEST(a_float_keeps_only_the_digits_that_it_needs) {
  make_case_folder();
  copy_case("wrong_in_a_band", "\"n\": \"1\"",
            "\"in\": {\"type\": \"f32\", \"n\": 1, \"values\": [\"1271.8281\"]}");
  const ran r = run_copy("wrong_in_a_band", "--regressions", scratch_path("cases"));
  assert_exit(r, 1);
  assert_contains(r.out, "in = [1270]");
}
END_TEST

START_TEST(a_name_that_nothing_draws_gets_a_warning) {
  make_case_folder();
  ran r = warpcheck("replay", "--backend=emu",
                    copy_case("pairs", "\"n\": \"4\", \"in.plaec\": \"+1\"",
                              "\"inn\": {\"type\": \"f32\", \"n\": 1, \"values\": [\"1\"]}"));
  assert_exit(r, 0);
  assert_contains(r.err, "value \"in.plaec\" has no effect");
  assert_contains(r.err, "did you mean in.place?");
  assert_contains(r.err, "array \"inn\" has no effect");
  r = warpcheck("replay", "--backend=emu",
                copy_case("pairs", "\"n\": \"4\", \"place\": \"+2\", \"graph\": \"no\"", ""));
  assert_exit(r, 0);
  ck_assert_str_eq(r.err, "");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("causes", &tests);
  tcase_add_loop_test(tests, a_fault_gets_its_own_explanation_and_no_other, 0, WC_COUNT(faults));
  tcase_add_test(tests, the_correct_twins_pass);
  tcase_add_test(tests, only_the_shuffle_that_matters_is_blamed_and_a_replay_agrees);
  tcase_add_test(tests, a_trait_is_not_advised_if_the_case_would_still_fail);
  tcase_add_test(tests, a_float_keeps_only_the_digits_that_it_needs);
  tcase_add_test(tests, a_name_that_nothing_draws_gets_a_warning);
  return suite;
}
