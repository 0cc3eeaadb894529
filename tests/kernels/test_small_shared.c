/* The shipped kernels within 64 KiB of shared memory, at sizes for which they would take more. */
#include "base/text.h"
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const struct {
  const char *file, *entry, *size, *others[3];
} calls[] = {
    {"select/select.cu", "select_less_u64", "n=2^21", {"selectivity=0.5", "values=keys", "cut=9"}},
    {"multiselect/multiselect.cu",
     "multiselect_f64",
     "n=8192",
     {"k-range=any", "k=9", "spacing=even"}},
    {"topk/topk.cu", "topk_f32", "n=20000", {"k-range=any", "k=2000", "seed=1"}},
    {"topk/topk.cu", "topk_f32", "n=20000", {"k-range=any", "k=6000", "seed=1"}},
    {"topk/topk.cu", "topk_f64", "n=100000", {"k-range=any", "k=2000", "seed=1"}}};

START_TEST(a_kernel_keeps_within_the_limit) {
  char *kernels = wc_format("-DKERNELS=\"../../gpu/%s\"", calls[_i].file);
  const ran r = warpcheck("run", "tests/kernels/small_shared.cu", kernels, "--backend=emu",
                          "--cases=1", "--seed=1", "--only", calls[_i].entry, "pattern=uniform",
                          calls[_i].size, calls[_i].others[0], calls[_i].others[1],
                          calls[_i].others[2], "--out", scratch_path("out"));
  assert_exit(r, 0);
  free(kernels);
}
END_TEST

/* The shipped filter partitions only tables of 32 MiB, so its tiles and the limit shrink alike. */
START_TEST(the_filter_does_without_room_for_a_segment) {
  assert_exit(warpcheck("run", "tests/kernels/small_shared.cu",
                        "-DKERNELS=\"../../gpu/filter/filter.cu\"", "-DWCK_SMALL_TILES",
                        "-DSHARED_LIMIT=1024", "--backend=emu", "--cases=1", "--seed=1", "--only",
                        "filter", "scenario=fill", "n=2000", "--out", scratch_path("out")),
              0);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("small shared memory", &tests);
  tcase_add_loop_test(tests, a_kernel_keeps_within_the_limit, 0, WC_COUNT(calls));
  tcase_add_test(tests, the_filter_does_without_room_for_a_segment);
  return suite;
}
