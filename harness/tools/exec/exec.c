#include "tools/exec/exec.h"

#include "base/clock.h"
#include "base/process.h"
#include "report/caveats.h"
#include "report/report.h"
#include "report/terminal.h"
#include "report/tree.h"
#include "session/steps.h"
#include "tools/exec/results.h"

#include <inttypes.h>
#include <string.h>

static void print_summary(FILE *stream, const json_t *report) {
  const wc_totals totals = wc_totals_of(report);
  const wc_number_text launches = wc_count_text_at(report, "launches");
  fprintf(stream, "warpcheck: ");
  if (totals.failed)
    fprintf(stream, "%zu finding%s", totals.failed, totals.failed == 1 ? "" : "s");
  else
    fprintf(stream, totals.code ? "not proven" : "clean");
  fprintf(stream,
          ": %s launch%s, %" PRIu64 " schedule%s from seed %s, %.1f s on the emulator (%s)\n",
          launches.text, wc_count_at(report, "launches") == 1 ? "" : "es", totals.cases,
          totals.cases == 1 ? "" : "s", wc_text_at(report, "seed"), wc_real_at(report, "seconds"),
          wc_text_at(report, "frontend"));
  wc_strings caveats = {0};
  wc_tell_caveats(json_array_get(json_object_get(report, "results"), 0), &caveats);
  for (size_t i = 0; i < caveats.count; i++)
    wc_print_line(stream, "warpcheck: ", caveats.items[i]);
  wc_strings_free(&caveats);
}

/* Takes over the results. */
static json_t *report_of(const wc_session *session, const wc_program *program, json_t *results,
                         wc_exit code) {
  const wc_config *config = session->config;
  WC_EACH (result, results)
    if (!wc_text_is(result, "status", "pass"))
      code = wc_exit_worst(code, wc_text_is(result, "status", "fail") ? WC_EXIT_FAULT
                                                                      : WC_EXIT_NOT_PROVEN);
  json_t *none = json_array();
  json_t *report = wc_report_json(&(wc_report){.results = none,
                                               .seconds = wc_now() - session->start,
                                               .code = code,
                                               .plan = &session->plan,
                                               .build = &session->load.build,
                                               .command = config->command,
                                               .device = session->device,
                                               .warnings = session->warnings,
                                               .words = &config->arguments,
                                               .interrupted = wc_interrupted()});
  json_decref(none);
  json_object_set_new(report, "results", results);
  json_object_set_new(report, "frontend", json_string(wc_frontend_name(program->choice.frontend)));
  return report;
}

static json_t *check(wc_session *session, const wc_program *program,
                     const wc_exec_options *options) {
  session->start = wc_now();
  wc_runs runs = wc_run_schedules(program, session->config, options);
  const int failure = runs.ending.exec_error;
  if (failure)
    wc_warn("cannot run %s: %s", program->name, strerror(failure));
  json_t *report = report_of(session, program,
                             failure ? json_array() : wc_program_results(session, program, &runs),
                             failure ? WC_EXIT_USAGE : WC_EXIT_PASS);
  json_object_set_new(report, "launches", wc_json_count(runs.log->work.launches));
  wc_runs_free(&runs);
  return report;
}

wc_exit wc_exec_program(wc_session *session, const wc_exec_options *options) {
  if (session->backend == WC_USE_GPU)
    return wc_warn("exec runs on the emulator only"), WC_EXIT_USAGE;
  session->backend = WC_USE_EMU;
  const wc_exit prepared = wc_session_prepare(session);
  if (prepared)
    return prepared;
  wc_program program;
  wc_error error;
  session->start = wc_now();
  const wc_build_status status =
      wc_program_open(&program, options->files, &session->load.build, &error);
  if (status == WC_BUILD_FAILED)
    wc_warn("%s", error.text);
  json_t *report =
      status == WC_BUILD_OK ? check(session, &program, options)
      : status == WC_BUILD_FAILED
          ? report_of(session, &program, json_array(), WC_EXIT_USAGE)
          : report_of(session, &program, wc_unstarted_results(&program, error.text), WC_EXIT_PASS);
  wc_program_close(&program);
  WC_EACH (result, json_object_get(report, "results"))
    if (!wc_text_is(result, "status", "pass"))
      wc_print_result(options->stream, result,
                      wc_text_at(json_object_get(result, "failure"), "replay"));
  const wc_exit code = wc_totals_of(report).code, published = wc_session_publish(session, report);
  if (status == WC_BUILD_OK && code != WC_EXIT_USAGE)
    print_summary(options->stream, report);
  return wc_exit_worst(code, published);
}
