/* A campaign through libwarpcheck, with no command line. */
#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "tests/support/session.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define ONE(word) ((wc_strings){(char *[]){word, NULL}, 1})
#define TILE_BUG "examples/scan_tile_bug.cu"

typedef struct {
  char kinds[128]; /* the name of each event but progress, in order */
  size_t progress;
  const json_t *result;
  const char *replay, *warning;
} event_log;

static void log_event(void *context, const wc_session *session, const wc_session_event *event) {
  static const char *const names[] = {
      [WC_SESSION_WARNING] = "warning", [WC_SESSION_NOTE] = "note",
      [WC_SESSION_BACKEND] = "backend", [WC_SESSION_STARTED] = "started",
      [WC_SESSION_RESULT] = "result",   [WC_SESSION_SUMMARY] = "summary",
      [WC_SESSION_REPORT] = "report",   [WC_SESSION_FRONTEND] = "frontend"};
  event_log *log = context;
  if (event->kind == WC_SESSION_PROGRESS) {
    log->progress++;
    return;
  }
  const size_t used = strlen(log->kinds);
  snprintf(log->kinds + used, sizeof log->kinds - used, "%s%s", used ? " " : "",
           names[event->kind]);
  const char *text = event->text ? kept(wc_format("%s", event->text)) : NULL;
  if (event->kind == WC_SESSION_RESULT) {
    log->result = event->json;
    log->replay = text;
  } else if (event->kind == WC_SESSION_WARNING)
    log->warning = text;
  else if (event->kind == WC_SESSION_REPORT)
    ck_assert_ptr_eq(event->json, session->report);
}

/* Runs a campaign, and checks its exit code and that nothing was printed. */
static wc_session *run(const wc_config *config, event_log *log, wc_exit expected) {
  const char *printed = scratch_file("printed", "");
  const int file = open(printed, O_WRONLY), out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
  wc_error error;
  wc_session *session = wc_session_open(config, log_event, log, &error);
  ck_assert_msg(session, "%s", error.text);
  ck_assert(file >= 0 && out >= 0 && err >= 0);
  fflush(NULL);
  ck_assert(dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0);
  const wc_exit code = wc_session_run(session);
  fflush(NULL);
  ck_assert(dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0);
  ck_assert(!close(file) && !close(out) && !close(err));
  ck_assert_msg(code == expected, "exit %d: %.3000s", code, session->warnings);
  ck_assert_str_eq(content_of(printed), "");
  return session;
}

START_TEST(a_correct_kernel_passes) {
  wc_config config = emulator_config();
  config.only = "scan_exclusive_u32";
  config.cases = 40;
  event_log log = {0};
  wc_session *session = run(&config, &log, WC_EXIT_PASS);
  ck_assert_str_eq(log.kinds, "backend frontend started note result summary report");
  ck_assert_uint_gt(log.progress, 0);
  ck_assert_uint_eq(session->plan.entries.count, 1);
  ck_assert_int_eq(wc_result_status(session->results), WC_STATUS_PASS);
  ck_assert_uint_eq(session->results->tally.checked, 40);
  ck_assert_str_eq(text_at(session->report, "device"), "CPU emulator");
  ck_assert_ptr_null(log.replay);
  wc_session_close(session);
}
END_TEST

START_TEST(a_planted_fault_is_found_shrunk_and_saved) {
  wc_config config = emulator_config();
  config.paths = ONE(TILE_BUG);
  config.out = scratch_path("out");
  event_log log = {0};
  wc_session *session = run(&config, &log, WC_EXIT_FAULT);
  ck_assert_str_eq(log.kinds, "backend frontend started note result summary report");
  ck_assert_uint_eq(session->results->failure->record.size, 257);
  json_t *result = result_of(session->report, "scan_exclusive_u32");
  ck_assert_ptr_eq(result, log.result); /* the event and the report share one tree */
  ck_assert_str_eq(text_at(result, "failure.kind"), "wrong-result");
  ck_assert_int_eq(number_at(read_report(config.out), "exit"), WC_EXIT_FAULT);
  const char *saved = path_in(config.out, session->results->case_file);
  assert_contains(log.replay, saved);
  wc_session_close(session);

  wc_error error;
  config = emulator_config();
  session = wc_session_open(&config, NULL, NULL, &error);
  ck_assert_msg(session, "%s", error.text);
  ck_assert_int_eq(wc_session_replay(session, saved), WC_EXIT_FAULT);
  wc_session_close(session);
}
END_TEST

START_TEST(an_error_is_a_warning_of_its_own_session) {
  wc_config config = emulator_config();
  config.paths = ONE("absent.cu");
  for (int i = 0; i < 2; i++) {
    event_log log = {0};
    wc_session *session = run(&config, &log, WC_EXIT_USAGE);
    ck_assert_str_eq(log.kinds, "backend warning started report");
    assert_contains(log.warning, "absent.cu");
    ck_assert_uint_eq(json_array_size(json_object_get(session->report, "messages")), 1);
    wc_session_close(session);
  }
}
END_TEST

START_TEST(a_bad_config_opens_no_session) {
  static const char *const causes[] = {"shard", "devices", "nonsense", "quote"};
  wc_config bad[] = {emulator_config(), emulator_config(), emulator_config(), emulator_config()};
  bad[0].shards = 0;
  bad[1].device_count = WC_MAX_DEVICES + 1;
  bad[2].traits = "nonsense";
  bad[3].nvcc_flags = "'-O2";
  for (size_t i = 0; i < WC_COUNT(bad); i++) {
    wc_error error;
    ck_assert_ptr_null(wc_session_open(&bad[i], NULL, NULL, &error));
    assert_contains(error.text, causes[i]);
  }
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("session", &tests);
  tcase_add_test(tests, a_correct_kernel_passes);
  tcase_add_test(tests, a_planted_fault_is_found_shrunk_and_saved);
  tcase_add_test(tests, an_error_is_a_warning_of_its_own_session);
  tcase_add_test(tests, a_bad_config_opens_no_session);
  return suite;
}
