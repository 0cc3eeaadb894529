#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "tests/support/session.h"
#include "tools/bench/measure.h"

#include <stdlib.h>

#define SUBJECT "tests/cli/devices.cu"
#define ENTRY(variant) "scan_inclusive_u32_" variant
#define run(only, ...)                                                                             \
  warpcheck("run", SUBJECT, "--backend=emu", "--seed=7", "--cases=200", "--out",                   \
            scratch_path("out"), "--only", only, __VA_ARGS__)

static void have_two_devices(void) {
  setenv("WARPCHECK_EMU_DEVICES", "2", 1);
  setenv("DEVICES_LOG", scratch_path("log"), 1);
}

static const char *devices_used(void) { return content_of(scratch_path("log")); }

static json_t *result(const char *entry) {
  return result_of(read_report(scratch_path("out")), entry);
}

static const char *const both[] = {"--device=0,1", "--device=all"};

START_TEST(a_campaign_is_spread_over_the_devices) {
  have_two_devices();
  assert_exit(run("*_right", both[_i], "--jobs=1"), 0);
  ck_assert_int_eq(number_at(result(ENTRY("right")), "cases"), 200);
  const char *log = devices_used();
  ck_assert(strchr(log, '0') && strchr(log, '1'));
}
END_TEST

START_TEST(only_the_named_device_is_used) {
  have_two_devices();
  assert_exit(run("*_right", "--device=1"), 0);
  const char *log = devices_used();
  ck_assert(!strchr(log, '0') && strchr(log, '1'));
}
END_TEST

START_TEST(a_launch_on_another_device_than_the_memory_is_a_fault) {
  have_two_devices();
  assert_exit(run("*_always_on_first", "--device=0"), 0);
  const ran r = run("*_always_on_first", "--device=0,1");
  assert_exit(r, 1);
  assert_contains(r.out, "launched on device 0, but the call's memory is on device 1");
}
END_TEST

START_TEST(a_failure_is_shrunk_and_replayed_on_its_own_device) {
  have_two_devices();
  const ran r = run("*_wrong_on_second", "--device=0,1");
  assert_exit(r, 1);
  assert_contains(r.out, "--device 1");
  ck_assert_int_eq(number_at(result(ENTRY("wrong_on_second")), "failure.n"), 1);
  const char *saved = case_file_of(scratch_path("out"), ENTRY("wrong_on_second"));
  assert_exit(warpcheck("replay", saved, "--backend=emu", "--device=1"), 1);
  assert_exit(warpcheck("replay", saved, "--backend=emu"), 0);
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  assert_exit(warpcheck("replay", saved, "--device=1"), 1);
}
END_TEST

START_TEST(a_device_that_is_not_there_proves_nothing) {
  const ran r = run("*_right", "--device=0,1");
  assert_exit(r, 3);
  assert_contains(r.err, "no emulated device 1");
  setenv("WARPCHECK_EMU_DEVICES", "none", 1);
  assert_exit(run("*_right", "--device=0"), 2);
}
END_TEST

static void list_point(void *list, const wc_timings *timings) {
  wc_text_printf(list, "%s ", wc_case_setting(timings->point, "n"));
}

/* The emulator has no clock, so this gets as far as the check that comes before each timing. */
START_TEST(a_bench_gives_its_points_to_the_devices_in_turn) {
  have_two_devices();
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  wc_config config = emulator_config();
  config.all_devices = true;
  config.only = "*_wrong_on_second";
  config.settings = (wc_strings){(char *[]){"n=5,6,7", NULL}, 1};
  config.out = scratch_path("out");
  wc_session *session = loaded_session(&config, (const char *[]){SUBJECT, NULL});
  wc_text points = {0};
  wc_session_start(session);
  wc_measure_points(session, &(wc_bench_options){.measured = list_point, .context = &points});
  ck_assert_int_eq(session->code, WC_EXIT_FAULT);
  const wc_result *found = session->results;
  ck_assert_int_eq(found->failure->device, 1);
  ck_assert_uint_eq(found->failure->first_size, 6);
  ck_assert_uint_eq(found->tally.largest, 5);
  ck_assert_str_eq(points.data, "5 6 7 ");
  wc_text_free(&points);
  wc_session_close(session);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("devices", &tests);
  tcase_add_loop_test(tests, a_campaign_is_spread_over_the_devices, 0, WC_COUNT(both));
  tcase_add_test(tests, only_the_named_device_is_used);
  tcase_add_test(tests, a_launch_on_another_device_than_the_memory_is_a_fault);
  tcase_add_test(tests, a_failure_is_shrunk_and_replayed_on_its_own_device);
  tcase_add_test(tests, a_device_that_is_not_there_proves_nothing);
  tcase_add_test(tests, a_bench_gives_its_points_to_the_devices_in_turn);
  return suite;
}
