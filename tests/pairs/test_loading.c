/* From a .c operand to a running pair, in each command. */
#include "pairs/pairs.h"
#include "tests/support/program.h"
#include "tests/support/session.h"
#include "tests/support/support.h"
#include "worker/exec.h"
#include "worker/pool.h"

#include <stdlib.h>
#include <string.h>

#define PAIR "examples/histogram/pair.c"
#define RIGHT "examples/histogram/right.cu"
#define WRONG "examples/histogram/wrong.cu"
#define HEADER "#include <warpcheck/pair.h>\n#include <stdlib.h>\n"
#define TEST HEADER "static void test(wc_test *t) {}\n"

static const struct {
  const char *source, *words;
} bad_files[] = {
    {HEADER "void f(void) { wc_nonsense(); }", "does not compile"},
    {HEADER "void f(wc_test *t, float *x) { wc_expect_ulps(t, 0, 0, 1, x, 1); }", "incompatible"},
    {"int model(void) { return 1; }", "it has no WC_PAIR"},
    {HEADER "void model(wc_test *t);\nWC_PAIR(a, .test = model);", "model is used but not defined"},
    {HEADER "WC_PAIR(a, .bench = \"n=1\");", "WC_PAIR(a): it has no .test"},
    {TEST "WC_PAIR(Big, .test = test);", "\"Big\" does not match"},
    {TEST "WC_PAIR(a, .test = test, .types = WC_TYPES({\"f32\", 99}));", "has no wc_type"},
    {TEST "WC_PAIR(a, .test = test, .bench = \"n=1 big\");", "\"big\", which is not NAME=VALUE"},
    {TEST "WC_PAIR(a, .test = test, .eval = (wc_eval_input[]){{\"in\"}, {0}});", "no size"},
    {TEST "WC_PAIR(a, .test = test, .types = (wc_suffix *)8);",
     "crashed or exited as it was loaded"},
    {TEST "__attribute__((constructor)) void f(void) { abort(); }", "crashed or exited"},
    {TEST "__attribute__((constructor)) void f(void) { exit(0); }", "crashed or exited"},
    {TEST "#undef WC_PAIR_VERSION\n#define WC_PAIR_VERSION 99\nWC_PAIR(a, .test = test);",
     "includes version 99 of pair.h"},
    {TEST "WC_PAIR(histogram, .test = test);", "has a pair called histogram too"},
};

START_TEST(a_bad_pair_is_the_users_error) {
  const char *path = scratch_file("bad.c", bad_files[_i].source);
  const ran r = warpcheck("run", PAIR, path, RIGHT, "--backend=emu");
  assert_exit(r, 2);
  assert_contains(r.err, path);
  assert_contains(r.err, bad_files[_i].words);
}
END_TEST

START_TEST(a_pair_that_checks_nothing_does_not_pass) {
  ran r = warpcheck("run", PAIR, "--backend=emu");
  assert_exit(r, 2);
  assert_contains(r.err, "name the subject");
  r = warpcheck("list", PAIR, "builtin", "--backend=emu");
  assert_exit(r, 3);
  assert_contains(r.err, "no subject has an entry point for the pair " PAIR);
  setenv("CC", scratch_path("absent"), 1);
  r = warpcheck("run", PAIR, RIGHT, "--backend=emu");
  assert_exit(r, 3);
  assert_contains(r.err, "which CC names");
}
END_TEST

START_TEST(an_edit_to_an_included_file_is_seen) {
  const char *path = scratch_file("my pair.c", TEST "#include \"name.h\"\n");
  scratch_file("name.h", "WC_PAIR(histogram, .test = test);");
  ran r = warpcheck("list", path, RIGHT, "--backend=emu");
  assert_exit(r, 0);
  ck_assert_str_eq(r.out, "histogram\n");
  scratch_file("name.h", "WC_PAIR(histograms, .test = test);");
  r = warpcheck("list", path, RIGHT, "--backend=emu");
  assert_exit(r, 2);
  assert_contains(r.err, "did you mean wck_histograms?");
}
END_TEST

START_TEST(a_case_file_names_its_pair_and_traits_apply) {
  const char *out = scratch_path("out");
  assert_exit(warpcheck("run", WRONG, PAIR, "--backend=emu", "--seed=1", "--out", out), 1);
  const char *saved = case_file_of(out, "histogram");
  assert_exit(warpcheck("replay", saved, "--backend=emu"), 1);
  assert_exit(warpcheck("replay", saved, PAIR, RIGHT, "--backend=emu"), 0);
  assert_exit(warpcheck("replay", saved, RIGHT, WRONG, "--backend=emu"), 2);
  assert_exit(warpcheck("run", PAIR, WRONG, "--backend=emu", "--traits=max-n=255", "--cases=50"),
              0);
}
END_TEST

START_TEST(eval_takes_a_pair) {
  const ran r = warpcheck("eval", "histogram", scratch_file("bytes.txt", "2\n0\n2\n"),
                          "pair=examples/histogram/pair.c", "subject=examples/histogram/right.cu",
                          "--backend=emu");
  assert_exit(r, 0);
  ck_assert_ptr_eq(strstr(r.out, "1\n0\n2\n0\n"), r.out);
}
END_TEST

/* A worker that starts by exec is this program, started again. */
__attribute__((constructor)) static void serve_if_asked(int argc, char **argv) {
  if (argc == 3 && strcmp(argv[1], WC_WORKER_COMMAND) == 0)
    wc_serve_after_exec(argv[2], wc_builtin_pairs);
}

START_TEST(a_worker_started_by_exec_finds_the_pair) {
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  const wc_config config = emulator_config();
  wc_session *session = loaded_session(&config, (const char *[]){PAIR, RIGHT, WRONG, NULL});
  wc_case_set(&session->plan.settings, "pattern", "zeros");
  for (size_t entry = 0; entry < 2; entry++) {
    const wc_job job = {entry, WC_MODE_RANDOM, 0, 12, 1};
    const wc_strings no_launcher = {0};
    wc_worker worker = wc_worker_new_exec(&session->plan, 0, &no_launcher, 0);
    wc_worker_send(&worker, 0, &job, &session->plan.settings);
    wc_workers_finish(&worker, 1);
    const wc_shared_state *shared_state = worker.channels->shared_state;
    ck_assert_msg(shared_state->outcome.verdict == (entry ? WC_FAILED : WC_PASSED) &&
                      shared_state->done == (entry ? 7 : 12),
                  "%s", shared_state->outcome.message);
    wc_worker_free(&worker);
  }
  wc_session_close(session);
}
END_TEST

START_TEST(a_worker_started_by_exec_gets_the_model_with_its_overrides) {
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  wc_config config = emulator_config();
  config.only = "axpy_f16";
  config.frontend = WC_FRONTEND_SOURCE;
  wc_strings_add(&config.settings, "N=77");
  wc_session *session = loaded_session(
      &config, (const char *[]){"tests/c_models/kernels.cu", "tests/c_models/models.c", NULL});
  wc_worker worker = wc_worker_new_exec(&session->plan, 0, &(wc_strings){0}, 0);
  wc_worker_send(&worker, 0, &(wc_job){0, WC_MODE_RANDOM, 0, 12, 1}, &session->plan.settings);
  wc_workers_finish(&worker, 1);
  const wc_shared_state *shared_state = worker.channels->shared_state;
  ck_assert_msg(shared_state->done == 12, "%s", shared_state->outcome.message);
  ck_assert_uint_eq(shared_state->record.size, 77);
  wc_worker_free(&worker);
  wc_session_close(session);
  wc_strings_free(&config.settings);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("loading pairs", &tests);
  tcase_add_loop_test(tests, a_bad_pair_is_the_users_error, 0, WC_COUNT(bad_files));
  tcase_add_test(tests, a_pair_that_checks_nothing_does_not_pass);
  tcase_add_test(tests, an_edit_to_an_included_file_is_seen);
  tcase_add_test(tests, a_case_file_names_its_pair_and_traits_apply);
  tcase_add_test(tests, eval_takes_a_pair);
  tcase_add_test(tests, a_worker_started_by_exec_finds_the_pair);
  tcase_add_test(tests, a_worker_started_by_exec_gets_the_model_with_its_overrides);
  return suite;
}
