#include "tests/emu/driver.h"

static const char *const fixtures[] = {"wrong_arguments", "appended_keys_make_a_balanced_list",
                                       "clustered_keys_get_ranks_of_their_own"};

START_TEST(the_set_keeps_its_own_promises) {
  assert_passes((trial){.file = "../set/calls.cu", .name = fixtures[_i], .schedules = 4});
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("set kernels", &tests);
  tcase_add_loop_test(tests, the_set_keeps_its_own_promises, 0, WC_COUNT(fixtures));
  return suite;
}
