#include "tools/merge/merge.h"

#include "report/escape.h"
#include "report/merge/merge.h"
#include "report/report.h"
#include "report/suppressed.h"
#include "report/tree.h"
#include "session/steps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_same_folder(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/* Adds the shards' devices, messages and times to the report. A shard's own exit code 3 is ignored,
 * since a shard gets that just by holding only empty cases of an entry. */
static wc_exit add_runs(json_t *report, const wc_shards *shards) {
  json_t *devices = json_array(), *messages = json_array();
  wc_exit code = WC_EXIT_PASS;
  double seconds = 0;
  bool interrupted = false;
  json_object_del(report, "suppressions");
  for (const wc_shard *shard = shards->items; shard < shards->items + shards->count; shard++) {
    const wc_exit own = wc_totals_of(shard->report).code;
    if (own == WC_EXIT_USAGE || (shard->counts && wc_run_is_at_fault(shard->report)))
      code = wc_exit_worst(code, own);
    if (!shard->counts)
      continue;
    wc_add_once(devices, json_string(wc_text_at(shard->report, "device")));
    WC_EACH (message, json_object_get(shard->report, "messages"))
      wc_add_once(messages, json_incref(message));
    wc_add_suppressions(report, shard->report);
    seconds += wc_real_at(shard->report, "seconds");
    interrupted |= wc_flag_at(shard->report, "interrupted");
  }
  wc_text device = {0};
  wc_add_joined(&device, devices, ", ");
  json_object_update_new(
      report, json_pack("{ss so sb so}", "device", device.length ? device.data : "none", "seconds",
                        wc_json_real(seconds), "interrupted", interrupted, "messages", messages));
  wc_text_free(&device);
  json_decref(devices);
  return code;
}

/* It starts as a copy, so that fields which this release does not know are kept. */
static json_t *merge(const wc_session *session, wc_shards *shards) {
  json_t *report = shards->reference ? json_deep_copy(shards->reference->report)
                                     : json_pack("{si ss ss ss}", "format", WC_REPORT_FORMAT,
                                                 "version", WC_VERSION, "backend", "", "seed", "");
  json_object_del(report, "exit");
  if (wc_text_is(report, "command", "run") || wc_text_is(report, "command", ""))
    json_object_set_new(report, "command", json_string(session->config->command));
  json_object_update_new(report,
                         json_pack("{si si so so so}", "shard", 0, "shards", 1, "merged_shards",
                                   wc_json_count(shards->counted), "origin",
                                   wc_origin_json(&session->config->arguments), "results",
                                   wc_merge_results(shards, session->config->out)));
  wc_set_shard_problems(report, shards);
  wc_exit code = add_runs(report, shards);
  code = wc_exit_worst(code, wc_totals_of(report).code);
  if (json_array_size(json_object_get(report, "shard_problems")))
    code = wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
  json_object_set_new(report, "exit", json_integer(code));
  return report;
}

static void announce(const wc_session *session, const json_t *report, const wc_shards *shards) {
  WC_EACH (result, json_object_get(report, "results"))
    wc_session_send(session, (wc_session_event){
                                 WC_SESSION_RESULT,
                                 wc_text_at(json_object_get(result, "failure"), "replay"), result});
  const wc_totals totals = wc_totals_of(report);
  if (shards->reference) /* or neither the number of shards nor their backend is known */
    wc_session_note(session, "%s in %zu of %zu shards, on %s", totals.text, (size_t)shards->counted,
                    (size_t)shards->expected,
                    wc_text_is(report, "backend", "gpu") ? "the GPU" : "the emulator");
  if (json_is_null(json_object_get(report, "cases")))
    wc_session_note(session, "Each shard ran until its --time ended, so the cases have gaps; with "
                             "--cases, merge checks that none is left out.");
  wc_strings problems = {0};
  wc_tell_problems(report, &problems);
  for (size_t i = 0; i < problems.count; i++) {
    wc_text line = {0};
    wc_add_visible(&line, problems.items[i]);
    wc_warn("%s", wc_text_str(&line));
    wc_text_free(&line);
  }
  wc_strings_free(&problems);
}

wc_exit wc_merge(wc_session *session, const wc_strings *folders) {
  if (folders->count == 0)
    return wc_warn("merge takes the --out folders of a campaign's shards"), WC_EXIT_USAGE;
  for (size_t i = 0; session->config->out && i < folders->count; i++)
    if (is_same_folder(folders->items[i], session->config->out))
      return wc_warn("--out: %s is among the shards, whose reports must stay",
                     session->config->out),
             WC_EXIT_USAGE;
  wc_exit code = wc_session_prepare_out(session);
  if (code)
    return code;
  wc_shards shards = wc_shards_open(folders->items, folders->count);
  json_t *report = merge(session, &shards);
  announce(session, report, &shards);
  code = wc_totals_of(report).code;
  code = wc_exit_worst(code, wc_session_publish(session, report));
  wc_shards_free(&shards);
  return code;
}
