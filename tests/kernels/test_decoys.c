/* Decoys mislead the shipped kernels' samples. The pairs have their own copy of where those look,
 * so this fails when a kernel's sample moves. */
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <string.h>

#define NO_EXACT_CUT "not reached: const auto cut = find_exact_cut("
#define NO_SORT "not reached: job = job_for("

static const struct {
  const char *file, *entry, *without_fallback, *settings[2];
} calls[] = {
    {"gpu/topk/topk.cu", "topk_f32", NO_EXACT_CUT, {"n=131072"}},
    {"gpu/topk/topk.cu", "topk_i64", NO_EXACT_CUT, {"n=262147"}},
    {"gpu/multiselect/multiselect.cu", "multiselect_f64", NO_SORT, {"n=524291", "spacing=even"}}};

static bool falls_back(int row, const char *decoys) {
  const ran r = warpcheck("cover", calls[row].file, "--frontend=source", "--cases=1", "--seed=1",
                          "--timeout=100", "--only", calls[row].entry, "pattern=uniform", decoys,
                          "k-range=any", "k=10", calls[row].settings[0], calls[row].settings[1]);
  assert_exit(r, 0);
  return !strstr(r.out, calls[row].without_fallback);
}

START_TEST(only_decoys_make_a_kernel_fall_back) {
  ck_assert(!falls_back(_i, "decoys=no"));
  ck_assert(falls_back(_i, "decoys=yes"));
}
END_TEST

START_TEST(a_short_input_does_not_pass_for_one_with_decoys) {
  const ran r = warpcheck("run", "--backend=emu", "--only", "topk_f32", "n=131071", "decoys=yes",
                          "--cases=1", "--out", scratch_path("out"));
  assert_exit(r, 2);
  assert_contains(r.out, "decoys need n of at least 131072");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("decoys", &tests);
  tcase_add_loop_test(tests, only_decoys_make_a_kernel_fall_back, 0, WC_COUNT(calls));
  tcase_add_test(tests, a_short_input_does_not_pass_for_one_with_decoys);
  return suite;
}
