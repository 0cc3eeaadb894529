#include "report/report.h"

#include "base/json.h"
#include "base/scalar.h"
#include "report/caveats.h"
#include "report/describe.h"
#include "report/escape.h"
#include "report/source.h"
#include "report/tried.h"
#include "subject/traits.h"
#include "subject/user_pairs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { REPLAY_HEAD = 3 }; /* the program, "replay" and the file */

static json_t *command_json(char *const *words, size_t first, size_t end) {
  wc_text command = {0};
  for (size_t i = first; i < end; i++)
    wc_add_word(&command, words[i]);
  json_t *value = json_string(wc_text_str(&command));
  wc_text_free(&command);
  return value;
}

static json_t *differences_json(const wc_diff *diff) {
  json_t *items = json_array();
  for (const wc_difference *item = diff->items; item < diff->items + diff->kept; item++) {
    const wc_number_text expected = wc_scalar_format(diff->type, item->expected);
    const wc_number_text actual = wc_scalar_format(diff->type, item->got);
    json_array_append_new(items, json_pack("{so ss ss ss so}", "index", wc_json_count(item->index),
                                           "subscripts",
                                           wc_shape_subscripts(&diff->shape, item->index).text,
                                           "expected", expected.text, "actual", actual.text,
                                           "tolerance", wc_json_real(item->tolerance)));
  }
  return json_pack("{so so so so}", "array", wc_json_text(diff->array), "length",
                   wc_json_count(diff->length), "count", wc_json_count(diff->count), "items",
                   items);
}

static json_t *failure_json(const wc_plan *plan, const wc_result *result) {
  const wc_failure *failure = result->failure;
  const wc_strings *replay = &result->replay;
  wc_description words = wc_describe(plan, failure);
  json_t *object = json_pack(
      "{ss so so so so so so so so si si so sb sO}", "kind", wc_fault_name(failure->kind), "n",
      wc_json_count(failure->record.size), "case_file",
      result->case_file ? wc_json_text(result->case_file) : json_null(), "case_index",
      wc_json_count(failure->index), "first_n", wc_json_count(failure->first_size), "message",
      wc_json_texts(&words.what), "places", wc_json_texts(&words.places), "case",
      wc_json_text(words.smallest), "needs", wc_json_texts(&words.needs), "failed_runs",
      (int)failure->seen, "runs", (int)failure->tries, "shrink_runs", wc_json_count(failure->runs),
      "shrunk", failure->context_is_least, "sources", words.sources);
  if (words.call_log.count)
    json_object_set_new(object, "history", wc_json_texts(&words.call_log));
  if (failure->tool[0])
    json_object_set_new(object, "sanitizer", json_string(failure->tool));
  if (failure->outcome.diff.count)
    json_object_set_new(object, "differences", differences_json(&failure->outcome.diff));
  if (replay->count) {
    json_object_set_new(object, "replay", command_json(replay->items, 0, replay->count));
    json_object_set_new(object, "replay_arguments",
                        command_json(replay->items, REPLAY_HEAD, replay->count));
  }
  wc_description_free(&words);
  return object;
}

static json_t *frontend_json(wc_frontend frontend) {
  return frontend == WC_FRONTEND_AUTO ? json_null() : json_string(wc_frontend_name(frontend));
}

/* "mixed" if the entries differ. */
static json_t *common_frontend_json(const wc_entries *entries) {
  wc_frontend common = WC_FRONTEND_AUTO;
  for (size_t i = 0; i < entries->count; i++) {
    const wc_frontend own = entries->items[i].frontend;
    if (own != WC_FRONTEND_AUTO && common != WC_FRONTEND_AUTO && own != common)
      return json_string("mixed");
    common = own == WC_FRONTEND_AUTO ? common : own;
  }
  return frontend_json(common);
}

json_t *wc_result_json(const wc_plan *plan, size_t index, const wc_result *result) {
  const wc_entry *entry = &plan->entries.items[index];
  const wc_status status = wc_result_status(result);
  wc_strings traits = {0};
  wc_traits_list(&entry->traits, &traits);
  json_t *object = json_pack(
      "{so ss ss so so so so so sf}", "subject", wc_json_text(entry->subject), "entry", entry->name,
      "status", wc_status_name(status), "cases", wc_json_count(result->tally.checked), "skipped",
      wc_json_count(result->tally.skipped), "largest_n", wc_json_count(result->tally.largest),
      "sanitized", wc_json_count(result->sanitized), "traits", wc_json_texts(&traits), "seconds",
      result->seconds);
  wc_strings_free(&traits);
  json_object_set_new(object, "frontend", frontend_json(entry->frontend));
  if (status == WC_STATUS_FAIL)
    json_object_set_new(object, "failure", failure_json(plan, result));
  if (status == WC_STATUS_NOT_RUN)
    json_object_set_new(object, "reason", wc_json_text(wc_result_reason(result)));
  wc_set_caveats(object, &result->tally, entry->library);
  if (result->cut_short && status != WC_STATUS_FAIL)
    json_object_set_new(object, "cut_short", json_true());
  json_object_set_new(object, "tried", wc_tried_json(&result->tally));
  return object;
}

json_t *wc_settings_json(const wc_case *c) {
  json_t *settings = json_object();
  for (size_t i = 0; i < c->setting_count; i++)
    json_object_set_new(settings, c->settings[i].name, wc_json_text(c->settings[i].text));
  return settings;
}

json_t *wc_messages_json(const char *warnings) {
  json_t *lines = json_array();
  for (const char *at = warnings; *at; at += *at == '\n') {
    char *line = wc_format("%.*s", (int)strcspn(at, "\n"), at);
    json_array_append_new(lines, wc_json_text(line));
    at += strlen(line);
    free(line);
  }
  return lines;
}

json_t *wc_origin_json(const wc_strings *words) {
  char host[256] = "", finished[32] = "", *folder = getcwd(NULL, 0);
  gethostname(host, sizeof host - 1);
  struct tm now;
  if (gmtime_r(&(time_t){time(NULL)}, &now))
    strftime(finished, sizeof finished, "%FT%TZ", &now);
  json_t *origin =
      json_pack("{so so so so ss sb}", "program", command_json(&program_invocation_name, 0, 1),
                "arguments", command_json(words->items, 0, words->count), "folder",
                command_json(&folder, 0, folder != NULL), "host", wc_json_text(host), "finished",
                finished, "slurm_array", getenv("SLURM_ARRAY_TASK_ID") != NULL);
  free(folder);
  return origin;
}

json_t *wc_report_json(const wc_report *report) {
  const wc_plan *plan = report->plan;
  json_t *digests = json_array();
  const size_t result_count = json_array_size(report->results);
  for (size_t i = 0; i < result_count; i++) {
    const wc_entry *entry = &plan->entries.items[i];
    if (i == 0 || strcmp(entry->subject, entry[-1].subject) != 0)
      json_array_append_new(digests, wc_source_digest(entry->subject));
  }
  for (size_t i = 0; result_count && wc_pair_file_at(i); i++)
    json_array_append_new(digests, wc_source_digest(wc_pair_file_at(i)->source));
  json_t *tree =
      json_pack("{si ss ss si ss so so ss so so so so sb sb so so sf sb so so sO}", "format",
                WC_REPORT_FORMAT, "version", WC_VERSION, "command", report->command, "exit",
                (int)report->code, "backend", wc_backend_name(plan->backend), "device",
                wc_json_text(report->device), "seed", wc_json_digits(plan->seed), "tier",
                wc_tier_name(plan->tier), "cases",
                plan->cases == UINT64_MAX ? json_null() : wc_json_count(plan->cases), "shard",
                wc_json_count(plan->shard), "shards", wc_json_count(plan->shards), "settings",
                wc_settings_json(&plan->settings), "strict", plan->strict, "sanitize",
                report->sanitize, "build_flags", wc_json_texts(&report->build->preprocessor),
                "subject_digests", digests, "seconds", report->seconds, "interrupted",
                report->interrupted, "origin", wc_origin_json(report->words), "messages",
                wc_messages_json(report->warnings), "results", report->results);
  json_t *nvcc_flags = wc_json_texts(&report->build->nvcc_flags);
  json_array_extend(json_object_get(tree, "build_flags"), nvcc_flags);
  json_decref(nvcc_flags);
  json_object_set_new(tree, "frontend", common_frontend_json(&plan->entries));
  if (report->only)
    json_object_set_new(tree, "only", wc_json_text(report->only));
  if (report->timings)
    json_object_set(tree, "timings", report->timings);
  return tree;
}
