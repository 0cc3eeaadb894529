/* The default tolerance passes right kernels, and catches each planted fault in every type.
 * `make tolerance` runs many more cases. */
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <string.h>

#define run(...)                                                                                   \
  warpcheck("run", "tests/tolerance/kernels.cu", "tests/tolerance/models.c", "--backend=emu",      \
            "--frontend=source", "--seed=1", "--shrink=0", "--out", scratch_path("out"),           \
            __VA_ARGS__)

START_TEST(right_kernels_pass) {
  ran r = run("--cases=200");
  assert_exit(r, 0);
  r = run("--cases=100", "-DREAL=float");
  assert_exit(r, 0);
  r = run("--cases=100", "-DELEMENT=double", "types=f64", "--only=!(cut_*|multiply_add_*)");
  assert_exit(r, 0);
}
END_TEST

static const struct {
  const char *fault, *only, *summary;
} faults[] = {{"fault=1", "--only=sum_*|dot_*|product_*|prefix_sum_*", "0 passed, 12 failed"},
              {"fault=2", "--only=!(gelu_*|multiply_add_*)", "0 passed, 22 failed"},
              {"fault=3", "--only=layer_norm_*", "0 passed, 3 failed"},
              {"fault=4", "--only=softmax_*", "0 passed, 3 failed"},
              {"precision=f32", "--only=multiply_add_*", "0 passed, 2 failed"},
              {"types=f32", "--only=cut_product_*", "0 passed, 1 failed"}};

START_TEST(a_quick_run_catches_each_fault) {
  const ran r = run(faults[_i].fault, faults[_i].only);
  assert_exit(r, 1);
  assert_contains(r.out, faults[_i].summary);
  assert_contains(r.out, "wrong-result");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("tolerance", &tests);
  tcase_add_test(tests, right_kernels_pass);
  tcase_add_loop_test(tests, a_quick_run_catches_each_fault, 0, (int)WC_COUNT(faults));
  return suite;
}
