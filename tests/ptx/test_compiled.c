/* What nvcc makes of compiled.cu, with its optimiser and without. */
#include "base/files.h"
#include "tests/ptx/driver.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

static ptx_module *compiled(int debug) {
  return load_file(build_path(debug ? "tests/ptx/compiled-debug.ptx" : "tests/ptx/compiled.ptx"));
}

static uint32_t one(uint32_t t) { return t < 64; }
static uint32_t own_index(uint32_t t) { return t; }
static uint32_t fibonacci(uint32_t t) {
  static const uint32_t numbers[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55};
  return numbers[t % 11];
}
static uint32_t through_pointers(uint32_t t) { return (t % 3 ? 2 : 3) * t + 1 + t % 2 + 101; }
static uint32_t neighbour(uint32_t t) { return (t ^ 1) + t % 2 * 1000; }

START_TEST(an_added_load_races_only_if_its_value_is_used) {
  static const char *const kernels[] = {"speculated", "speculated_early", "hoisted", "widened"};
  ptx_module *module = compiled(false);
  for (int strict = 0; strict < 2; strict++)
    expect_words(module, (launch){kernels[_i], .n = 32, .strict = strict}, one, 64);
  /* The checker keeps two readers of a word, so here every thread of the second warp uses it. */
  expect_finding(module, (launch){kernels[_i], .n = _i < 3 ? 64 : 33}, WC_FAULT_RACE, "__shared__");
  if (_i == 0)
    ck_assert_uint_gt(run_kernel(module, (launch){kernels[_i], .n = 33})->findings, 0);
}
END_TEST

START_TEST(calls_give_their_results) {
  ptx_module *module = compiled(_i);
  expect_words(module, (launch){.kernel = "recursion"}, fibonacci, 64);
  expect_words(module, (launch){"pointers", .n = 9}, through_pointers, 64);
  expect_words(module, (launch){.kernel = "shuffle_in_two_calls"}, neighbour, 64);
}
END_TEST

START_TEST(printf_prints_and_assert_stops) {
  ptx_module *module = compiled(_i);
  ck_assert_ptr_nonnull(freopen(scratch_path("out"), "w", stdout));
  ck_assert_uint_eq(run_kernel(module, (launch){"prints", .n = 12})->words[0], 6);
  fflush(stdout);
  wc_text printed = {0};
  wc_error error;
  ck_assert(wc_read_file(scratch_path("out"), 1000, &printed, &error));
  ck_assert_str_eq(wc_text_str(&printed), "-12|   ab|1.50  |10000000000|z|007|%\n");
  wc_text_free(&printed);
  ck_assert_uint_eq(run_kernel(module, (launch){"asserts", .n = 64})->findings, 0);
  expect_finding(module, (launch){"asserts", .n = 63}, WC_FAULT_CRASH, "threadIdx.x < n");
}
END_TEST

static uint32_t line_with(const char *comment) {
  wc_text source = {0};
  wc_error error;
  ck_assert(wc_read_file("tests/ptx/compiled.cu", 1 << 20, &source, &error));
  uint32_t line = 1;
  for (const char *at = strstr(source.data, comment); at > source.data; at--)
    line += *at == '\n';
  wc_text_free(&source);
  return line;
}

START_TEST(a_finding_names_the_users_line_and_then_the_chain) {
  const outcome *ran = run_kernel(compiled(_i), (launch){"overruns_in_a_helper", .n = WORDS});
  const wc_site *site = &ran->first.sites[0];
  assert_contains(site->file, "tests/ptx/compiled.cu");
  ck_assert_uint_eq(site->line, line_with("the line of the fault"));
  char *caller = wc_format("from compiled.cu:%u", line_with("the line of the call"));
  assert_contains(site->chain, "device_atomic_functions.hpp:");
  assert_contains(site->chain, caller);
  free(caller);
}
END_TEST

START_TEST(blocks_wait_for_each_other_unless_the_load_is_hoisted) {
  expect_words(compiled(_i), (launch){"chain", .blocks = 40}, own_index, 40);
  expect_finding(compiled(_i), (launch){.kernel = "plain_spin"}, WC_FAULT_HANG, "livelock");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("PTX from nvcc", &tests);
  tcase_add_loop_test(tests, an_added_load_races_only_if_its_value_is_used, 0, 4);
  tcase_add_loop_test(tests, calls_give_their_results, 0, 2);
  tcase_add_loop_test(tests, printf_prints_and_assert_stops, 0, 2);
  tcase_add_loop_test(tests, a_finding_names_the_users_line_and_then_the_chain, 0, 2);
  tcase_add_loop_test(tests, blocks_wait_for_each_other_unless_the_load_is_hoisted, 0, 2);
  return suite;
}
