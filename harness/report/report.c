#include "report/report.h"

#include "report/describe.h"
#include "report/json.h"
#include "subject/traits.h"

#include <stdlib.h>

static json_t *failure_json(const wc_plan *plan, const wc_result *result) {
  const wc_failure *failure = result->failure;
  wc_description words = wc_describe(plan, failure);
  json_t *object = json_pack(
      "{ss so so so so so so so so si si so}", "kind", wc_fault_name(failure->kind), "n",
      wc_json_count(failure->record.size), "case_file",
      result->case_file ? wc_json_text(result->case_file) : json_null(), "case_index",
      wc_json_count(failure->index), "first_n", wc_json_count(failure->first_size), "message",
      wc_json_texts(&words.what), "places", wc_json_texts(&words.places), "case",
      wc_json_text(words.smallest), "needs", wc_json_texts(&words.needs), "failed_runs",
      (int)failure->seen, "runs", (int)failure->tries, "shrink_runs", wc_json_count(failure->runs));
  if (words.story.count)
    json_object_set_new(object, "history", wc_json_texts(&words.story));
  if (failure->tool[0])
    json_object_set_new(object, "sanitizer", json_string(failure->tool));
  wc_description_free(&words);
  return object;
}

static json_t *result_json(const wc_plan *plan, const wc_entry *entry, const wc_result *result) {
  const wc_status status = wc_result_status(result);
  wc_strings traits = {0};
  wc_traits_list(&entry->traits, &traits);
  json_t *object = json_pack(
      "{so ss ss so so so so so}", "subject", wc_json_text(entry->subject), "entry", entry->name,
      "status", wc_status_name(status), "cases", wc_json_count(result->tally.checked), "skipped",
      wc_json_count(result->tally.skipped), "largest_n", wc_json_count(result->tally.largest),
      "sanitized", wc_json_count(result->sanitized), "traits", wc_json_texts(&traits));
  wc_strings_free(&traits);
  json_object_set_new(object, "seconds", json_real(result->seconds));
  if (status == WC_STATUS_FAIL)
    json_object_set_new(object, "failure", failure_json(plan, result));
  if (status == WC_STATUS_NOT_RUN)
    json_object_set_new(object, "reason", wc_json_text(wc_result_reason(result)));
  return object;
}

bool wc_report_save(const wc_report *report, const char *folder, wc_error *error) {
  const wc_plan *plan = report->plan;
  json_t *results = json_array(), *settings = json_object();
  for (size_t i = 0; i < plan->entries.count; i++)
    json_array_append_new(results, result_json(plan, &plan->entries.items[i], &report->results[i]));
  for (size_t i = 0; i < plan->settings.setting_count; i++)
    json_object_set_new(settings, plan->settings.settings[i].name,
                        wc_json_text(plan->settings.settings[i].text));
  json_t *file = json_pack(
      "{si ss ss so so ss so so so so sb sf sb so}", "format", WC_REPORT_FORMAT, "version",
      WC_VERSION, "backend", wc_backend_name(plan->backend), "device", wc_json_text(report->device),
      "seed", wc_json_digits(plan->seed), "tier", wc_tier_name(plan->tier), "cases",
      plan->cases == UINT64_MAX ? json_null() : wc_json_count(plan->cases), "shard",
      wc_json_count(plan->shard), "shards", wc_json_count(plan->shards), "settings", settings,
      "strict", plan->strict, "seconds", report->seconds, "interrupted", report->interrupted,
      "results", results);
  char *path = wc_format("%s/report.json", folder);
  const bool saved = wc_json_save(file, path, error);
  free(path);
  return saved;
}
