/* A session's report, and the folder that it goes to. */
#include "session/steps.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "report/folder.h"
#include "report/not_checked.h"
#include "report/report.h"
#include "report/suppressed.h"
#include "report/tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *report_json(const wc_session *session, const char *device, wc_exit code,
                           bool interrupted) {
  const wc_config *config = session->config;
  json_t *results = json_array();
  for (size_t i = 0; session->results && i < session->plan.entries.count; i++)
    json_array_append(results, session->result_trees[i]);
  json_t *report =
      wc_report_json(&(wc_report){.results = results,
                                  .seconds = session->results ? wc_now() - session->start : 0,
                                  .code = code,
                                  .timings = session->timings,
                                  .plan = &session->plan,
                                  .build = &session->load.build,
                                  .command = config->command,
                                  .device = device,
                                  .warnings = session->warnings,
                                  .only = config->only,
                                  .words = &config->arguments,
                                  .sanitize = config->sanitize,
                                  .interrupted = interrupted});
  json_decref(results);
  if (session->results)
    json_object_set_new(report, "headers_digest",
                        json_sprintf("%016" PRIx64, session->headers_digest));
  return report;
}

/* It writes a file, because a test of permissions passes for root and on a full disk. */
wc_exit wc_session_prepare_out(const wc_session *session) {
  const wc_config *config = session->config;
  if (!config->out)
    return WC_EXIT_PASS;
  const bool is_campaign = strcmp(config->command, "run") == 0;
  json_t *unfinished = is_campaign ? report_json(session, "", WC_EXIT_NOT_PROVEN, false) : NULL;
  wc_error error;
  const bool ok =
      wc_make_folder(config->out, &error) && wc_folder_begin(config->out, unfinished, &error);
  json_decref(unfinished);
  if (!ok)
    wc_warn("--out: %s", error.text);
  return ok ? WC_EXIT_PASS : WC_EXIT_USAGE;
}

wc_exit wc_session_prepare(wc_session *session) {
  wc_exit code = wc_session_prepare_out(session);
  if (code || !(code = wc_session_choose_backend(session)))
    return code;
  snprintf(session->device, sizeof session->device, "none");
  return wc_session_finish(session, code);
}

wc_exit wc_session_publish(wc_session *session, json_t *report) {
  const char *out = session->config->out;
  wc_error error;
  wc_set_suppressions(report, &session->suppressions);
  wc_set_not_checked(report);
  const bool saved = !out || wc_folder_save(out, report, &error);
  if (!saved) {
    wc_warn("%s; any report in that folder is from an earlier run", error.text);
    json_array_append_new(json_object_get(report, "messages"), wc_json_text(error.text));
    json_object_set_new(report, "exit",
                        json_integer(wc_exit_worst(wc_totals_of(report).code, WC_EXIT_USAGE)));
  }
  session->report = report;
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_REPORT, .json = report});
  return saved ? WC_EXIT_PASS : WC_EXIT_USAGE;
}

wc_exit wc_session_finish(wc_session *session, wc_exit code) {
  code = wc_exit_worst(code, session->code);
  for (size_t i = 0; session->results && i < session->plan.entries.count; i++)
    wc_session_result_tree(session, i);
  const bool interrupted = wc_interrupted();
  const wc_exit reported = interrupted && code != WC_EXIT_FAULT ? WC_EXIT_NOT_PROVEN : code;
  json_t *report = report_json(session, session->device, reported, interrupted);
  return session->code = wc_exit_worst(code, wc_session_publish(session, report));
}

static bool holds_report(const char *folder) {
  char *path = wc_format("%s/" WC_REPORT_FILE, folder);
  const bool holds = access(path, F_OK) == 0 && access(folder, W_OK) == 0;
  free(path);
  return holds;
}

wc_exit wc_session_conclude(wc_session *session, wc_exit code) {
  const char *out = session->config->out;
  json_t *report = session->report;
  if (!report)
    return code && out && holds_report(out) ? wc_session_finish(session, code) : code;
  const wc_exit reported = wc_totals_of(report).code;
  if (wc_exit_worst(reported, code) == reported || wc_interrupted())
    return code;
  json_object_set_new(report, "exit", json_integer(code));
  json_t *messages = wc_messages_json(session->warnings);
  WC_EACH (message, messages)
    wc_add_once(json_object_get(report, "messages"), json_incref(message));
  json_decref(messages);
  return wc_exit_worst(code, wc_session_publish(session, report));
}
