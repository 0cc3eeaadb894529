/* What pair.h gives a user's pair, and whom it blames. */
#include "case/bits.h"
#include "tests/pairs/rows.h"
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <warpcheck/pair.h>

#include <math.h>
#include <string.h>

#define run(...)                                                                                   \
  warpcheck("run", "--backend=emu", "--seed=1", "--out", scratch_path("out"), __VA_ARGS__)
#define COPY "tests/pairs/mistakes.c", "tests/pairs/verdicts.c", "tests/pairs/copy.cu"

static json_t *result(const char *entry) {
  return result_of(read_report(scratch_path("out")), entry);
}

#define MISTAKE(name, words) {"mistake_" #name, words},
static const struct { const char *entry, *words; } mistakes[] = {MISTAKES(MISTAKE)};

START_TEST(a_mistake_in_a_pair_is_never_the_subjects_fault) {
  assert_exit(run(COPY, "--only=mistake_*", "--cases=20", "--timeout=3"), 2);
  for (size_t i = 0; i < WC_COUNT(mistakes); i++) {
    json_t *got = result(mistakes[i].entry);
    ck_assert_msg(strcmp(text_at(got, "status"), mistakes[i].words ? "not-run" : "pass") == 0,
                  "%s: %s, %s", mistakes[i].entry, text_at(got, "status"), text_at(got, "reason"));
    if (mistakes[i].words)
      assert_contains(text_at(got, "reason"), mistakes[i].words);
  }
  ck_assert_int_gt(number_at(result("mistake_skips_some"), "skipped"), 0);
}
END_TEST

#define VERDICT(name, passes, ...) {"verdict_" #name, passes},
static const struct {
  const char *entry;
  bool passes;
} verdicts[] = {VERDICTS(VERDICT)};

START_TEST(tolerances_hold_at_their_edges_and_never_pass_a_nan) {
  const ran r = run(COPY, "--only=verdict_*", "--cases=1", "--shrink=0");
  assert_exit(r, 1);
  assert_contains(r.out, "out[1]: expected 1e+03 within 0.5, got 1001");
  for (size_t i = 0; i < WC_COUNT(verdicts); i++) {
    const char *status = text_at(result(verdicts[i].entry), "status");
    ck_assert_msg(strcmp(status, verdicts[i].passes ? "pass" : "fail") == 0, "%s: %s",
                  verdicts[i].entry, status);
  }
}
END_TEST

START_TEST(a_large_output_can_be_read_in_any_pieces) {
  const ran r = run("tests/pairs/pieces.c", "tests/pairs/pieces.cu", "--cases=1", "--shrink=0",
                    "pattern=uniform");
  assert_exit(r, 1);
  ck_assert_str_eq(text_at(result("pieces"), "status"), "pass");
  assert_contains(r.out, "out[700001]: expected");
  assert_contains(r.out, "(1 of 8,389,608 differ)");
}
END_TEST

START_TEST(short_rows_still_add_up_to_the_tiers_sizes) {
  const char *pair =
      scratch_file("short.c", "#include \"copy.h\"\n"
                              "static void test(wc_test *t) {\n"
                              "  const uint64_t cols = wc_size(t, \"cols\", 128, 300);\n"
                              "  const uint64_t n = cols * wc_extent(t, \"rows\", 0, 2048, cols);\n"
                              "  const copy c = {n, wc_input(t, \"in\", WC_U8, n, NULL),\n"
                              "                  wc_output(t, \"out\", WC_U8, n)};\n"
                              "  wc_call(t, &(wc_call_spec){.launch = launch_copy, .args = &c});\n"
                              "  wc_expect(t, c.out, 0, n, wc_before(t, c.in, 0, n));\n"
                              "}\n"
                              "WC_PAIR(pieces, .test = test);\n");
  assert_exit(run(pair, "tests/pairs/pieces.cu", "-Itests/pairs", "--only=pieces", "--cases=200"),
              0);
  const char *sizes = text_at(result("pieces"), "tried.sizes");
  ck_assert_msg(!strstr(sizes + strlen(sizes) / 2, " 0"), "a size is never tried: %s", sizes);
}
END_TEST

START_TEST(a_users_history_shrinks_to_the_steps_that_matter) {
  const ran r = run("tests/pairs/tally.c", "tests/pairs/tally.cu", "--cases=100");
  assert_exit(r, 1);
  ck_assert_str_eq(text_at(result("tally"), "status"), "pass");
  ck_assert_str_eq(text_at(result("tally_forgetful"), "failure.kind"), "wrong-result");
  const char *cleared = strstr(r.out, " clear\n");
  ck_assert_msg(cleared && !strstr(cleared + 1, " clear\n"), "%s", r.out);
  assert_contains(cleared, "add nothing\n");
  assert_exit(
      warpcheck("replay", case_file_of(scratch_path("out"), "tally_forgetful"), "--backend=emu"),
      1);
}
END_TEST

static double real(wc_type type, uint64_t bits) { return wc_to_real(type, (wc_scalar){bits}); }

START_TEST(every_16_bit_float_is_the_nearest_to_all_around_it) {
  const wc_type type = (wc_type)_i;
  ck_assert(real(WC_F16, 0x8001) == -0x1p-24 && real(WC_F16, 0x7bff) == 65504);
  ck_assert(real(WC_BF16, 0x4049) == 3.140625 && real(WC_I8, 0x80) == -128);
  for (uint64_t bits = 0; bits < wc_infinity(type); bits++) {
    const double x = real(type, bits), middle = x + wc_ulp(type, x) / 2;
    if (wc_from_real(type, -x).bits != (bits | 0x8000) ||
        wc_from_real(type, nextafter(middle, 0)).bits != bits ||
        wc_from_real(type, middle).bits != bits + bits % 2 ||
        wc_from_real(type, nextafter(middle, INFINITY)).bits != bits + 1)
      ck_abort_msg("%g is rounded wrongly", x);
  }
  ck_assert(wc_from_real(type, 1e300).bits == wc_infinity(type) &&
            isinf(real(type, wc_infinity(type))));
  ck_assert(isnan(real(type, wc_from_real(type, NAN).bits)));
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("the header for pairs", &tests);
  tcase_add_test(tests, a_mistake_in_a_pair_is_never_the_subjects_fault);
  tcase_add_test(tests, tolerances_hold_at_their_edges_and_never_pass_a_nan);
  tcase_add_test(tests, a_large_output_can_be_read_in_any_pieces);
  tcase_add_test(tests, short_rows_still_add_up_to_the_tiers_sizes);
  tcase_add_test(tests, a_users_history_shrinks_to_the_steps_that_matter);
  tcase_add_loop_test(tests, every_16_bit_float_is_the_nearest_to_all_around_it, WC_F16,
                      WC_BF16 + 1);
  return suite;
}
