/* The report in --out belongs to the latest command and has its exit code, whatever went wrong. */
#include "tests/report/reading.h"

#include <sys/stat.h>
#include <unistd.h>

#define QUICK_RUN MISBEHAVING, "--only=*_right", "--backend=emu", "--cases=2", "n=2000"

static json_int_t reported_exit(void) {
  return number_at(read_report(scratch_path("out")), "exit");
}

static int close_output(void) { return close(STDOUT_FILENO); }

static int close_all(void) {
  return close(STDIN_FILENO) | close(STDOUT_FILENO) | close(STDERR_FILENO);
}

static int lose_reader(void) {
  int ends[2];
  return pipe(ends) || dup2(ends[1], STDOUT_FILENO) < 0 || close(ends[0]);
}

static int leave_alone(void) { return 0; }

typedef struct {
  int (*arrange)(void);
  int code;
} streams;

static const streams arrangements[] = {
    {close_output, 3}, {close_all, 3}, {lose_reader, 0}, {leave_alone, 0}};

typedef struct {
  const streams *streams;
  const char *const *argv;
} command;

static int run_with(const void *argument) {
  const command *c = argument;
  if (c->streams->arrange() != 0)
    return 99;
  wc_exec((char *const *)c->argv);
}

START_TEST(lost_output_neither_stalls_a_run_nor_loses_its_report) {
  const char *argv[] = {build_path("bin/warpcheck"), "run", QUICK_RUN, "--out",
                        scratch_path("out"),         NULL};
  wc_text output = {0};
  const wc_process_result result =
      wc_run_function(run_with, &(command){&arrangements[_i], argv}, 100, &output, &output);
  wc_text_free(&output);
  ck_assert_int_eq(result.end, WC_PROCESS_EXITED);
  ck_assert_int_eq(result.code, arrangements[_i].code);
  ck_assert_int_eq(reported_exit(), result.code);
  json_t *right = result_of(read_report(scratch_path("out")), "scan_inclusive_u32_right");
  ck_assert_str_eq(text_at(right, "status"), "pass");
}
END_TEST

static const char *const failing[][2] = {{"replay", "absent.case"},
                                         {"replay", "README.md"},
                                         {"eval", "no_file_given"},
                                         {"cover", "--backend=gpu"}};

START_TEST(a_command_that_fails_early_replaces_the_earlier_report) {
  ran r = warpcheck("run", QUICK_RUN, "--out", scratch_path("out"));
  assert_exit(r, 0);
  r = warpcheck(failing[_i][0], failing[_i][1], "--out", scratch_path("out"));
  assert_exit(r, 2);
  ck_assert_int_eq(reported_exit(), 2);
  assert_lacks(file_in(scratch_path("out"), "junit.xml"), "errors=\"0\"");
}
END_TEST

START_TEST(a_cover_that_fails_after_its_cases_says_so_in_its_report) {
  ran r = warpcheck("cover", QUICK_RUN, "--out", scratch_path("out"));
  assert_exit(r, 0);
  ck_assert_int_eq(reported_exit(), 0);
  ck_assert_int_eq(unlink(scratch_path("out/coverage.info")), 0);
  ck_assert_int_eq(mkdir(scratch_path("out/coverage.info"), 0700), 0);
  r = warpcheck("cover", QUICK_RUN, "--out", scratch_path("out"));
  assert_exit(r, 2);
  ck_assert_int_eq(reported_exit(), 2);
  assert_contains(file_in(scratch_path("out"), "report.json"), "coverage.info");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("exit codes", &tests);
  tcase_add_loop_test(tests, lost_output_neither_stalls_a_run_nor_loses_its_report, 0,
                      WC_COUNT(arrangements));
  tcase_add_loop_test(tests, a_command_that_fails_early_replaces_the_earlier_report, 0,
                      WC_COUNT(failing));
  tcase_add_test(tests, a_cover_that_fails_after_its_cases_says_so_in_its_report);
  return suite;
}
