#include "base/process.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "trial/draw/reach.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define run(entry, ...)                                                                            \
  warpcheck("run", "tests/verdicts/subjects.cu", "tests/verdicts/pairs.c", "--backend=emu",        \
            "--seed=1", "--out", scratch_path("out"), "--only", entry, __VA_ARGS__)

static json_t *result(const char *entry) {
  return result_of(read_report(scratch_path("out")), entry);
}

/* `words` are in the report of a run that shrinks for that long. */
static const struct {
  const char *entry, *shrink, *words;
} faults[] = {
    {"row_opts_in_late", "--shrink=5", "n=12,289"},
    {"row_sets_up_if_small", "--shrink=5", "n=200"},
    {"row_raises_limit_if_small", "--shrink=0", "cudaErrorUnknown"},
    {"row_caps_grid", "--shrink=0", "out[1048576]"},
    {"batch_rows_in_y", "--shrink=0", "rows=65,536"},
    {"batch_planes_in_z", "--shrink=0", "planes=65,536"},
    {"row_has_room_for_128_multiprocessors", "--shrink=2", "multiprocessors=132"},
    {"row_leaves_empty_grid", "--shrink=0", "returned success, but left cudaErrorInvalid"},
};

START_TEST(a_quick_run_finds_the_fault_and_its_case_replays) {
  const ran r = run(faults[_i].entry, faults[_i].shrink, "--jobs=1");
  assert_exit(r, 1);
  assert_contains(r.out, faults[_i].words);
  assert_exit(
      warpcheck("replay", case_file_of(scratch_path("out"), faults[_i].entry), "--backend=emu"), 1);
}
END_TEST

START_TEST(the_correct_twins_pass) {
  const ran r = run("*_@(right|once|failed_allocation)", "--shrink=0");
  assert_exit(r, 0);
  assert_contains(r.out, "7 passed");
  ck_assert_int_gt(number_at(result("row_right"), "largest_n"), 1 << 20);
}
END_TEST

START_TEST(a_case_file_without_a_count_has_four_multiprocessors) {
  const char *file = scratch_file(
      "old.case", "{\"format\": 1, \"entry\": \"row_has_four_multiprocessors\", \"values\": "
                  "{\"n\": \"1\"}, \"pairs\": [\"tests/verdicts/pairs.c\"]}");
  assert_exit(warpcheck("replay", file, "tests/verdicts/subjects.cu", "--backend=emu"), 0);
  assert_exit(run("row_has_four_multiprocessors", "--cases=5", "multiprocessors=5"), 1);
}
END_TEST

/* Such a worker runs out of room for copies of the subject, and another goes on with its job. */
START_TEST(every_case_can_be_fresh) {
  assert_exit(
      run("row_works_one_time", "--cases=300", "--jobs=1", "n=1", "fresh=yes", "earlier-calls=0"),
      0);
  ck_assert_int_eq(number_at(result("row_works_one_time"), "cases"), 300);
  assert_exit(
      run("row_works_one_time", "--cases=300", "--jobs=1", "n=1", "fresh=no", "earlier-calls=0"),
      1);
}
END_TEST

START_TEST(only_a_few_entries_on_a_gpu_get_a_call_past_2_to_31) {
  static const struct {
    size_t entries;
    uint64_t power;
  } runs[] = {{4, 31}, {5, 24}};
  const wc_plan plan = {.backend = WC_BACKEND_GPU, .entries = {.count = runs[_i].entries}};
  ck_assert_uint_eq(wc_reach_of(plan.backend, wc_default_cases(&plan) - 1)->size >> runs[_i].power,
                    1);
}
END_TEST

START_TEST(a_call_that_is_checked_for_guards_only_proves_no_result) {
  const ran r = run("row_right", "--cases=3", "n=100", "guards-only=yes");
  assert_exit(r, 3);
  ck_assert_int_eq(number_at(result("row_right"), "guarded_n"), 100);
  assert_exit(run("row_writes_past_end", "--cases=3", "n=100", "guards-only=yes"), 1);
}
END_TEST

static const struct {
  const char *setting, *words;
} comparisons[] = {{"compared=whole", NULL},
                   {"compared=half-twice", " some of the output copy was not compared\n"},
                   {"compared=nothing", "  the output copy was not compared\n"},
                   {"compared=scratch", NULL},
                   {"compared=unspecified", NULL}};

START_TEST(a_verdict_names_an_output_that_was_not_compared) {
  const ran r = run("copy_right", "--cases=30", comparisons[_i].setting);
  assert_exit(r, 0);
  if (comparisons[_i].words)
    assert_contains(r.out, comparisons[_i].words);
  else
    assert_lacks(r.out, "not compared");
}
END_TEST

START_TEST(skipping_every_large_case_is_no_pass) {
  const ran r = run("row_declines_large", "--cases=50");
  assert_exit(r, 3);
  assert_contains(r.out, "max-n");
  assert_exit(run("row_declines_large", "--cases=50", "--traits=max-n=4"), 0);
  assert_exit(run("row_right", "--cases=5"), 0);
}
END_TEST

START_TEST(a_verdict_says_that_most_cases_were_skipped) {
  const ran r = run("row_declines_most", "--cases=80");
  assert_exit(r, 0);
  assert_contains(r.out, "over half of the cases were skipped");
  assert_lacks(run("row_right", "--cases=80").out, "over half");
}
END_TEST

START_TEST(time_that_ends_before_a_large_case_is_no_pass) {
  const ran r = run("row_naps", "--time=1", "--jobs=1");
  assert_exit(r, 3);
  assert_contains(r.out, "before --time ended");
  assert_exit(run("row_naps", "--time=1", "--jobs=1", "n=10"), 0);
}
END_TEST

START_TEST(a_case_that_outlasts_the_time_gets_its_timeout) {
  const ran r = run("row_loops_on_host", "--time=0.5", "--timeout=1.2", "--shrink=0", "--jobs=1");
  assert_exit(r, 1);
  assert_contains(r.out, "hang");
}
END_TEST

static const char *const endless[] = {"row_loops_on_host", "row_launches_for_ever",
                                      "row_counts_for_ever", "row_spins_in_registers"};

START_TEST(a_call_that_never_ends_is_a_hang) {
  assert_exit(run(endless[_i], "--cases=1", "n=2001", "--timeout=0.5", "--shrink=0"), 1);
  ck_assert_str_eq(text_at(result(endless[_i]), "failure.kind"), "hang");
}
END_TEST

START_TEST(a_shrunk_hang_states_the_users_timeout) {
  const ran r = run("row_loops_on_host", "--cases=1", "n=2001", "--timeout=1.25", "--shrink=0.5");
  assert_exit(r, 1);
  assert_contains(r.out, "within 1.25 s");
}
END_TEST

START_TEST(a_call_whose_threads_keep_ending_is_too_slow) {
  const ran r = run("row_has_many_blocks", "--cases=60", "--timeout=0.5");
  assert_exit(r, 0);
  assert_contains(r.out, "skipped as too slow");
  assert_exit(run("row_has_many_blocks", "--cases=2", "--timeout=0.5", "n=2001"), 3);
}
END_TEST

/* The shard's one case is the first that reaches, on 132 multiprocessors. */
START_TEST(an_ordinary_case_replaces_one_that_reaches_too_slowly) {
  static const char entry[] = "row_has_many_blocks_for_many_multiprocessors";
  run(entry, "--cases=401", "--shard=400/401", "--timeout=0.5");
  ck_assert_int_eq(number_at(result(entry), "too_slow"), 1);
  ck_assert_int_eq(number_at(result(entry), "cases"), 1);
}
END_TEST

START_TEST(a_thread_with_steps_left_is_no_hang) {
  const ran r = run("row_has_one_busy_thread", "--cases=1", "n=2001", "--timeout=0.15");
  ck_assert_msg(r.code == 0 || strstr(r.out, "too slow"), "%s", r.out);
}
END_TEST

START_TEST(a_call_that_smaller_ones_show_to_be_slow_is_no_hang) {
  const ran r =
      run("row_computes_on_host", "--cases=60", "--traits=max-n=2049", "--timeout=0.7", "--jobs=1");
  assert_exit(r, 0);
  assert_contains(r.out, "skipped as too slow");
}
END_TEST

/* The call computes for 0.4 s, and gets a fifth of a core. */
START_TEST(waiting_for_a_core_is_no_hang) {
  run("row_right", "--cases=2"); /* so that the build is cached */
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET((size_t)sched_getcpu(), &core);
  ck_assert_int_eq(sched_setaffinity(0, sizeof core, &core), 0);
  pid_t rivals[4];
  for (size_t i = 0; i < WC_COUNT(rivals); i++)
    if ((rivals[i] = wc_fork()) == 0)
      for (;;)
        getppid();
  const ran r = run("row_computes_on_host", "--cases=1", "n=2048", "--timeout=0.7");
  for (size_t i = 0; i < WC_COUNT(rivals); i++)
    wc_reap(rivals[i]);
  assert_exit(r, 0);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("verdicts", &tests);
  tcase_add_loop_test(tests, a_quick_run_finds_the_fault_and_its_case_replays, 0, WC_COUNT(faults));
  tcase_add_test(tests, the_correct_twins_pass);
  tcase_add_test(tests, a_case_file_without_a_count_has_four_multiprocessors);
  tcase_add_test(tests, every_case_can_be_fresh);
  tcase_add_loop_test(tests, only_a_few_entries_on_a_gpu_get_a_call_past_2_to_31, 0, 2);
  tcase_add_test(tests, a_call_that_is_checked_for_guards_only_proves_no_result);
  tcase_add_loop_test(tests, a_verdict_names_an_output_that_was_not_compared, 0,
                      WC_COUNT(comparisons));
  tcase_add_test(tests, skipping_every_large_case_is_no_pass);
  tcase_add_test(tests, a_verdict_says_that_most_cases_were_skipped);
  tcase_add_test(tests, time_that_ends_before_a_large_case_is_no_pass);
  tcase_add_test(tests, a_case_that_outlasts_the_time_gets_its_timeout);
  tcase_add_loop_test(tests, a_call_that_never_ends_is_a_hang, 0, WC_COUNT(endless));
  tcase_add_test(tests, a_shrunk_hang_states_the_users_timeout);
  tcase_add_test(tests, a_call_whose_threads_keep_ending_is_too_slow);
  tcase_add_test(tests, an_ordinary_case_replaces_one_that_reaches_too_slowly);
  tcase_add_test(tests, a_thread_with_steps_left_is_no_hang);
  tcase_add_test(tests, a_call_that_smaller_ones_show_to_be_slow_is_no_hang);
  tcase_add_test(tests, waiting_for_a_core_is_no_hang);
  return suite;
}
