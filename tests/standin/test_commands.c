/* bench and --sanitize, which need a GPU, against the stand-ins in this folder. */
#include "tests/support/program.h"
#include "tests/support/support.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCAN "scan_inclusive_u32"
#define ONLY_SCAN "--only=scan_inclusive_u32"
/* The emulator takes calls from one thread only. */
#define SHORT_RUN ONLY_SCAN, "--cases=6", "--jobs=1", "--seed=1", "concurrent-calls=0"

static void have_a_gpu(void) {
  const char *device = build_path("tests/standin/device.so");
  ck_assert(symlink(device, scratch_path("libcuda.so.1")) == 0 &&
            symlink(device, scratch_path("libwarpcheck-gpu.so")) == 0 &&
            symlink(build_path("lib/warpcheck/kernels-emu"), scratch_path("kernels-gpu")) == 0);
  char *folders = wc_format("%s:%s", scratch_path("."), build_path("lib/warpcheck"));
  setenv("LD_LIBRARY_PATH", folders, 1);
  free(folders);
  setenv("WARPCHECK_LIB", scratch_path("."), 1);
  setenv("COMPUTE_SANITIZER", "tests/standin/sanitizer.sh", 1);
}

static json_t *timing(size_t row) {
  json_t *rows = json_object_get(read_report(scratch_path("out")), "timings");
  ck_assert_uint_lt(row, json_array_size(rows));
  return json_array_get(rows, row);
}

static double real_at(json_t *row, const char *key) {
  ck_assert_msg(json_is_number(json_object_get(row, key)), "%s is no number", key);
  return json_number_value(json_object_get(row, key));
}

START_TEST(bench_sweeps_its_settings_and_reports_the_devices_clock) {
  const ran r = warpcheck("bench", "--only=scan_inclusive_u32*", "n=500..1000,7", "--repetitions=3",
                          "--out", scratch_path("out"));
  assert_exit(r, 0);
  assert_contains(r.out, "backend gpu: Stand-in (sm_90)");
  static const char *const sizes[] = {"500", "1000", "7"};
  for (size_t i = 0; i < 2 * WC_COUNT(sizes); i++) {
    json_t *row = timing(i);
    ck_assert_str_eq(text_at(row, "settings.n"), sizes[i / 2]);
    ck_assert_str_eq(text_at(row, "entry"), i % 2 ? SCAN "_rss" : SCAN);
    ck_assert_double_eq_tol(real_at(row, "median_ms"), 1, 1e-9);
  }
}
END_TEST

static const struct {
  const char *entry, *setting;
} timed[] = {
    {"select_less_f32", "selectivity=0.5"}, {"multiselect_f32", "k=9"}, {"topk_f32", "k=9"}};

START_TEST(each_call_is_checked_and_timed) {
  const ran r = warpcheck("bench", "--only", timed[_i].entry, timed[_i].setting, "n=2000",
                          "--warmup=0", "--repetitions=1", "--json");
  assert_exit(r, 0);
  json_t *row = json_loads(r.out, JSON_DISABLE_EOF_CHECK, NULL);
  ck_assert_str_eq(text_at(row, "entry"), timed[_i].entry);
  ck_assert_double_eq_tol(real_at(row, "median_ms"), 1, 1e-9);
  json_decref(row);
}
END_TEST

static const struct {
  const char *entry, *size;
} objects[] = {{"filter", "buckets=128"}, {"set", "n=2000"}};

/* At most 2,000 operations, in a millisecond. */
START_TEST(an_objects_operations_get_rates) {
  const ran r = warpcheck("bench", "--only", objects[_i].entry, objects[_i].size, "--warmup=0",
                          "--repetitions=1", "--out", scratch_path("out"));
  assert_exit(r, 0);
  const double rate = real_at(json_object_get(timing(0), "g_ops_per_s"), "insert");
  ck_assert_msg(rate > 0 && rate < 0.00201, "%g:\n%s", rate, r.out);
}
END_TEST

static const struct {
  const char *setting, *cause;
} bad_sweeps[] = {{"n=9..3", "is not a range"},
                  {"n=0..3", "is not a range"},
                  {"selectivty=0.5", "nothing called \"selectivty\""}};

START_TEST(a_bad_sweep_is_refused) {
  const ran r = warpcheck("bench", ONLY_SCAN, "n=5", bad_sweeps[_i].setting);
  assert_exit(r, 2);
  assert_contains(r.err, bad_sweeps[_i].cause);
}
END_TEST

static const struct {
  const char *does;
  int code;
  const char *words;
} sanitizers[] = {{"pass", 0, "pass  " SCAN},
                  {"race", 1, "Race reported between Write access at scan+0x20 in my.cu:81"},
                  {"overrun", 1, "Invalid __global__ write"},
                  {"refuse", 3, "racecheck did not run: ========= Error: Device not supported"},
                  {"silence", 3, "racecheck did not run"}};

START_TEST(only_a_sanitizer_that_ran_and_found_nothing_gives_a_pass) {
  setenv("SANITIZER_DOES", sanitizers[_i].does, 1);
  const ran r = warpcheck("run", SHORT_RUN, "--sanitize", "--out", scratch_path("out"));
  assert_exit(r, sanitizers[_i].code);
  assert_contains(r.out, sanitizers[_i].words);
  if (r.code != 1)
    return;
  const char *saved = case_file_of(scratch_path("out"), SCAN);
  const ran again = warpcheck("replay", saved);
  assert_exit(again, 1);
  setenv("SANITIZER_DOES", "pass", 1);
  const ran fixed = warpcheck("replay", saved);
  assert_exit(fixed, 0);
}
END_TEST

START_TEST(a_sanitizers_race_can_be_suppressed) {
  setenv("SANITIZER_DOES", "race", 1);
  const ran r = warpcheck("run", SHORT_RUN, "--sanitize", "--suppress",
                          scratch_file("known.txt", "race my.cu:81 harmless"));
  assert_exit(r, 0);
  assert_contains(r.out, "(harmless)");
}
END_TEST

START_TEST(a_missing_sanitizer_proves_nothing) {
  setenv("COMPUTE_SANITIZER", "no-such-sanitizer", 1);
  const ran r = warpcheck("run", SHORT_RUN, "--sanitize");
  assert_exit(r, 3);
  assert_contains(r.out, "it is not installed");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("stand-in GPU", &tests);
  tcase_add_checked_fixture(tests, have_a_gpu, NULL);
  tcase_add_test(tests, bench_sweeps_its_settings_and_reports_the_devices_clock);
  tcase_add_loop_test(tests, each_call_is_checked_and_timed, 0, WC_COUNT(timed));
  tcase_add_loop_test(tests, an_objects_operations_get_rates, 0, WC_COUNT(objects));
  tcase_add_loop_test(tests, a_bad_sweep_is_refused, 0, WC_COUNT(bad_sweeps));
  tcase_add_loop_test(tests, only_a_sanitizer_that_ran_and_found_nothing_gives_a_pass, 0,
                      WC_COUNT(sanitizers));
  tcase_add_test(tests, a_sanitizers_race_can_be_suppressed);
  tcase_add_test(tests, a_missing_sanitizer_proves_nothing);
  return suite;
}
