/* The pool's waiting, timing out and blaming, with workers that load no backend. */
#include "base/memory.h"
#include "pairs/pairs.h"
#include "tests/support/support.h"
#include "worker/pool.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
  wc_phase phase;
  int signal; /* 0 to hang */
  wc_verdict verdict;
  const char *message;
} ending;

static ending endings[] = {
    {WC_PHASE_SUBJECT, SIGSEGV, WC_FAILED, "the call crashed"},
    {WC_PHASE_SUBJECT, 0, WC_FAILED, "the call did not end within 0.1 s"},
    {WC_PHASE_SUBJECT, SIGKILL, WC_UNABLE, "killed from outside"},
    {WC_PHASE_PAIR, SIGSEGV, WC_PAIR_ERROR, "not the subject, crashed"},
    {WC_PHASE_STARTING, SIGSEGV, WC_UNABLE, "a worker, while starting, crashed"},
};

static void end_badly(void *context, wc_shared_state *shared_state) {
  const ending *how = context;
  wc_shared_state_enter(shared_state, how->phase);
  if (how->signal) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    raise(how->signal);
  }
  pause();
}

START_TEST(a_lost_worker_is_blamed_by_its_phase) {
  wc_entry entry = {.pair = wc_builtin_pairs[0]};
  const wc_plan plan = {.timeout = endings[_i].signal ? 60 : 0.1, .entries = {&entry, 1}};
  wc_worker worker = wc_worker_new(&plan, 0, 1, true);
  wc_worker_call(&worker, end_badly, &endings[_i]);
  wc_workers_finish(&worker, 1);
  const wc_outcome *outcome = &worker.channels->shared_state->outcome;
  ck_assert_int_eq(outcome->verdict, endings[_i].verdict);
  assert_contains(outcome->message, endings[_i].message);
  ck_assert_int_eq(worker.pid, 0);
  wc_worker_free(&worker);
}
END_TEST

static const struct {
  const char *script;
  double seconds;
  wc_process_result result;
  const char *output;
} tools[] = {
    {"echo out; echo err >&2; exit 86", 60, {WC_PROCESS_EXITED, 86}, "out\nerr\n"},
    {"exec no-such-tool 2>/dev/null", 60, {WC_PROCESS_MISSING, 127}, ""},
    {"exec sleep 60", 0.1, {WC_PROCESS_TIMED_OUT, 128 + SIGKILL}, ""},
};

/* The case is larger than a socket's buffer, and none of these tools reads it. */
START_TEST(a_tool_that_never_starts_its_worker_is_no_fault_of_the_case) {
  enum { BYTES = 8 << 20 };
  wc_entry entry = {.pair = wc_builtin_pairs[0], .skip_reason = "it is never run"};
  const wc_plan plan = {.entries = {&entry, 1}};
  wc_strings launcher = {0};
  wc_strings_add(&launcher, "sh");
  wc_strings_add(&launcher, "-c");
  wc_strings_add(&launcher, tools[_i].script);
  wc_case large = {0};
  wc_case_take_data(&large, "in", WC_U8, BYTES, wc_zalloc(BYTES, 1));
  wc_worker worker = wc_worker_new_exec(&plan, 0, &launcher, tools[_i].seconds);
  ck_assert_int_ne(wc_worker_run(&worker, 0, WC_MODE_EXACT, 0, &large)->outcome.verdict, WC_FAILED);
  wc_text output = {0};
  const wc_process_result result = wc_worker_close(&worker, &output);
  ck_assert_int_eq(result.end, tools[_i].result.end);
  ck_assert_int_eq(result.code, tools[_i].result.code);
  ck_assert_str_eq(wc_text_str(&output), tools[_i].output);
  wc_text_free(&output);
  wc_worker_free(&worker);
  wc_case_free(&large);
  wc_strings_free(&launcher);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("pool", &tests);
  tcase_add_loop_test(tests, a_lost_worker_is_blamed_by_its_phase, 0, WC_COUNT(endings));
  tcase_add_loop_test(tests, a_tool_that_never_starts_its_worker_is_no_fault_of_the_case, 0,
                      WC_COUNT(tools));
  return suite;
}
