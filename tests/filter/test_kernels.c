#include "tests/emu/driver.h"

static const char *const fixtures[] = {"impossible_geometries", "overlapping_lookups",
                                       "held_keys_make_way", "two_buckets_of_copies", "hot_keys"};

START_TEST(the_filter_keeps_its_own_promises) {
  assert_passes((trial){.file = "../filter/calls.cu", .name = fixtures[_i], .schedules = 8});
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("filter kernels", &tests);
  tcase_add_loop_test(tests, the_filter_keeps_its_own_promises, 0, WC_COUNT(fixtures));
  return suite;
}
