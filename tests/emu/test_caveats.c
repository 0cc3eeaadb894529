/* What a verdict says of the emulator's leniency and of its limits. */
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <string.h>

#define run(...)                                                                                   \
  warpcheck("run", "tests/emu/handover.cu", "tests/emu/handover_pair.c", "--backend=emu",          \
            "--seed=1", "--shrink=0", "--out", scratch_path("out"), "--only", __VA_ARGS__)

START_TEST(a_pass_counts_the_places_that_strict_checks_report) {
  const ran lenient = run("handover_no_acquire", "--cases=20");
  assert_exit(lenient, 0);
  assert_contains(lenient.out, "--strict would report 2 places");
  json_t *places = json_object_get(
      result_of(read_report(scratch_path("out")), "handover_no_acquire"), "strict_only");
  assert_contains(text_at(json_array_get(places, 0), "file"), "handover.cu");
  ck_assert_int_eq(number_at(json_array_get(places, 0), "line") + 1,
                   number_at(json_array_get(places, 1), "line"));
  const ran strict = run("handover_no_acquire", "--cases=20", "--strict");
  assert_exit(strict, 1);
  assert_contains(strict.out, "missing-fence");
}
END_TEST

START_TEST(an_exact_pass_has_no_caveat) {
  const ran r = run("handover_fenced", "--cases=20");
  assert_exit(r, 0);
  ck_assert(!strstr(r.out, "--strict") && !strstr(r.out, "exactly"));
}
END_TEST

START_TEST(past_the_clocks_limit_a_pass_says_so_and_a_missing_fence_still_shows) {
  const ran right = run("handover_busy", "--cases=1", "--strict");
  assert_exit(right, 0);
  assert_contains(right.out, "too much to follow exactly");
  const ran wrong = run("handover_busy_no_release", "--cases=1");
  assert_exit(wrong, 1);
  assert_contains(wrong.out, "missing-fence");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("emulator caveats", &tests);
  tcase_add_test(tests, a_pass_counts_the_places_that_strict_checks_report);
  tcase_add_test(tests, an_exact_pass_has_no_caveat);
  tcase_add_test(tests, past_the_clocks_limit_a_pass_says_so_and_a_missing_fence_still_shows);
  return suite;
}
