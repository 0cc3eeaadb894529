#include "report/merge/shard.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/mix.h"
#include "report/folder.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_REPORT = 256 << 20 };

void wc_shard_blame(wc_shard *shard, char *trouble) {
  if (shard->trouble)
    free(trouble);
  else
    shard->trouble = trouble;
}

static uint64_t shards_of(const json_t *report) { return wc_max(1, wc_count_at(report, "shards")); }

static bool check_result(json_t *result, wc_error *error) {
  const char *subject = NULL, *entry = NULL, *status = NULL, *kind = NULL;
  json_int_t cases = 0, skipped = 0;
  json_error_t problem;
  if (json_unpack_ex(result, &problem, 0, "{ss ss ss sI sI}", "subject", &subject, "entry", &entry,
                     "status", &status, "cases", &cases, "skipped", &skipped) ||
      (!strcmp(status, "fail") &&
       json_unpack_ex(result, &problem, 0, "{s{ss}}", "failure", "kind", &kind)))
    return wc_refuse(error, "%s", problem.text);
  const bool passed = !strcmp(status, "pass");
  const bool known =
      kind || ((passed || !strcmp(status, "not-run")) && !json_object_get(result, "failure"));
  return (known && cases >= passed && skipped >= 0) ||
         wc_refuse(error, "the status or the counts of %s are impossible", entry);
}

static bool check_report(json_t *report, wc_error *error) {
  const char *backend = NULL, *seed = NULL;
  json_int_t format = 0, shard = 0, shards = 1;
  json_t *results = NULL;
  json_error_t problem;
  if (json_unpack_ex(report, &problem, 0, "{sI ss ss so s?I s?I}", "format", &format, "backend",
                     &backend, "seed", &seed, "results", &results, "shard", &shard, "shards",
                     &shards))
    return wc_refuse(error, "%s", problem.text);
  if (format < 1 || !json_is_array(results) || shard < 0 || shard >= shards || shards > UINT32_MAX)
    return wc_refuse(error, "its format, results or shard are impossible");
  WC_EACH (result, results)
    if (!check_result(result, error))
      return false;
  return true;
}

static void read_report(wc_shard *shard, const char *path) {
  wc_text text = {0};
  wc_error error;
  json_error_t problem;
  json_t *report = NULL;
  if (!wc_read_file(path, LARGEST_REPORT, &text, &error))
    wc_shard_blame(shard, wc_format("is unreadable: %s", error.text));
  else if (!(report = json_loadb(text.data, text.length, JSON_REJECT_DUPLICATES, &problem)))
    wc_shard_blame(shard, wc_format("is corrupt: line %d: %s", problem.line, problem.text));
  else if (wc_count_at(report, "format") > WC_REPORT_FORMAT)
    wc_shard_blame(shard, wc_format("has format %zu, and this warpcheck reads up to %d: upgrade it",
                                    (size_t)wc_count_at(report, "format"), WC_REPORT_FORMAT));
  else if (!check_report(report, &error))
    wc_shard_blame(shard, wc_format("is corrupt: %s", error.text));
  else
    shard->report = json_incref(report);
  json_decref(report);
  wc_text_free(&text);
}

static wc_shard open_shard(const char *folder) {
  wc_shard shard = {.folder = folder, .index = WC_UNKNOWN_SHARD};
  char *mark = wc_format("%s/" WC_UNFINISHED_FILE, folder);
  char *path = wc_format("%s/" WC_REPORT_FILE, folder);
  struct stat status;
  if (stat(folder, &status) != 0)
    shard.trouble = wc_strdup("is missing: there is no such folder");
  else if (access(mark, F_OK) == 0) {
    shard.trouble = wc_strdup("did not finish: it was killed, it could not write its report, or it "
                              "is still running");
    read_report(&shard, mark);
  } else if (access(path, F_OK) != 0) {
    shard.trouble = wc_strdup("is missing: there is no " WC_REPORT_FILE);
    shard.foreign = true;
  } else
    read_report(&shard, path);
  if (!shard.trouble && json_array_size(json_object_get(shard.report, "results")) == 0)
    shard.trouble =
        wc_format("could not run: %s",
                  wc_text_of(json_array_get(json_object_get(shard.report, "messages"), 0)));
  shard.counts = !shard.trouble;
  free(mark);
  free(path);
  return shard;
}

static const char *differing_entries(const json_t *a, const json_t *b) {
  if (json_array_size(a) != json_array_size(b))
    return "entries";
  WC_EACH (result, a) {
    const json_t *other = json_array_get(b, result_at);
    const json_t *traits = json_object_get(result, "traits");
    if (!wc_text_is(other, "entry", wc_text_at(result, "entry")) ||
        !wc_text_is(other, "subject", wc_text_at(result, "subject")))
      return "entries";
    if (traits && !json_equal(traits, json_object_get(other, "traits")))
      return "traits";
    if (json_object_get(result, "frontend") && json_object_get(other, "frontend") &&
        !wc_text_is(other, "frontend", wc_text_at(result, "frontend")))
      return "the front ends of its entries";
  }
  return NULL;
}

/* A report that names none is from a GPU, or from a release that had only the source front end. */
static const char *frontend_of(const json_t *report) {
  return *wc_text_at(report, "frontend") ? wc_text_at(report, "frontend") : "source";
}

/* The name of a field that decides the cases or their verdicts, and differs; or NULL. Reports of
 * earlier releases lack some. */
static const char *difference(const json_t *a, const json_t *b) {
  static const char *const fields[] = {
      "version",     "command",         "backend",       "seed",   "tier",
      "cases",       "shards",          "settings",      "strict", "sanitize",
      "build_flags", "subject_digests", "headers_digest"};
  for (size_t i = 0; i < WC_COUNT(fields); i++) {
    const json_t *first = json_object_get(a, fields[i]), *second = json_object_get(b, fields[i]);
    if (first && second && !json_equal(first, second))
      return fields[i];
  }
  if (json_array_size(json_object_get(a, "results")) &&
      json_array_size(json_object_get(b, "results")) && strcmp(frontend_of(a), frontend_of(b)) != 0)
    return "frontend";
  return differing_entries(json_object_get(a, "results"), json_object_get(b, "results"));
}

/* Finds a shard with the majority's settings by Boyer and Moore's vote, so that the odd one out is
 * blamed and not all the rest. */
static const wc_shard *choose_reference(const wc_shards *shards) {
  const wc_shard *reference = NULL;
  size_t lead = 0;
  for (const wc_shard *shard = shards->items; shard < shards->items + shards->count; shard++) {
    if (shard->report && lead == 0 && (shard->counts || !reference))
      reference = shard;
    if (shard->counts && reference)
      lead = difference(reference->report, shard->report) ? lead - 1 : lead + 1;
  }
  return reference;
}

static void compare_settings(wc_shard *shard, const wc_shard *reference) {
  const char *field = difference(reference->report, shard->report);
  if (!field)
    return;
  shard->counts = false;
  if (wc_flag_at(shard->report, "interrupted")) { /* before it knew all of its entries */
    shard->trouble = wc_strdup("was interrupted");
    return;
  }
  char *own = json_dumps(json_object_get(shard->report, field), JSON_ENCODE_ANY);
  char *usual = json_dumps(json_object_get(reference->report, field), JSON_ENCODE_ANY);
  if (strcmp(field, "subject_digests") == 0)
    shard->trouble =
        wc_format("has settings that differ from those of %s: a subject's content, or a pair's",
                  reference->folder);
  else if (strcmp(field, "headers_digest") == 0)
    shard->trouble = wc_format("was built from other headers than %s", reference->folder);
  else
    shard->trouble = wc_format("has settings that differ from those of %s: %s%s%s%s%s",
                               reference->folder, field, own ? " " : "", own ? own : "",
                               own && usual ? ", not " : "", own && usual ? usual : "");
  free(own);
  free(usual);
}

/* Ranks the copies of one shard. A copy that found a fault is never dropped for one that passed. */
static int worth(const wc_shard *shard) {
  const wc_totals totals = wc_totals_of(shard->report);
  return 2 * (totals.failed > 0) + (totals.not_run == 0);
}

static int by_index(const void *a, const void *b) {
  const wc_shard *first = a, *second = b;
  if (first->index != second->index)
    return first->index < second->index ? -1 : 1;
  if (first->counts != second->counts)
    return first->counts ? -1 : 1;
  const int better = worth(second) - worth(first);
  return better ? better : strcmp(first->folder, second->folder);
}

wc_shards wc_shards_open(char *const *folders, size_t count) {
  wc_shards shards = {.items = wc_zalloc(count, sizeof(wc_shard)), .count = count};
  wc_shard *const items = shards.items;
  for (size_t i = 0; i < count; i++)
    items[i] = open_shard(folders[i]);
  const wc_shard *reference = choose_reference(&shards);
  if (!reference)
    return shards;
  const json_t *chosen = reference->report;
  shards.expected = shards_of(chosen);
  for (wc_shard *shard = items; shard < items + count; shard++) {
    if (shard->counts)
      compare_settings(shard, reference);
    if (shard->report && shards_of(shard->report) == shards.expected)
      shard->index = wc_count_at(shard->report, "shard");
    else if (shard->report)
      shard->foreign = true;
  }
  qsort(items, count, sizeof *items, by_index);
  for (size_t i = 0; i < count; i++) {
    items[i].counts &= i == 0 || items[i - 1].index != items[i].index;
    shards.counted += items[i].counts;
    shards.reference = items[i].report == chosen ? &items[i] : shards.reference;
  }
  return shards;
}

void wc_shards_free(wc_shards *shards) {
  for (size_t i = 0; i < shards->count; i++) {
    json_decref(shards->items[i].report);
    free(shards->items[i].trouble);
  }
  free(shards->items);
}
