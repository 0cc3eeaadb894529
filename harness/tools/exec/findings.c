#include "tools/exec/findings.h"

#include "base/memory.h"
#include "report/describe.h"
#include "report/source.h"
#include "report/tree.h"
#include "subject/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char *file;    /* or for code without lines, its module; NULL if that is unknown too */
  uint32_t line; /* or 0 */
  char *name;    /* "scan.cu:12" or "tests+0x1f2e"; "" if it has no file */
} place;

/* `known` keeps each address's answer, since getting one takes a run of addr2line. */
static bool find_host_line(json_t *known, const emu_logged_address *address, place *found) {
  if (!address->module[0])
    return false;
  char *key = wc_format("%" PRIx64 " %s", address->offset, address->module);
  const json_t *answer = json_object_get(known, key);
  if (answer) {
    found->line = (uint32_t)wc_count_at(answer, "line");
    found->file = found->line ? wc_strdup(wc_text_at(answer, "file")) : NULL;
  } else if (wc_place_line(address->module, &(wc_place){.offset = address->offset}, &found->file,
                           &found->line))
    json_object_set_new_nocheck(known, key,
                                json_pack("{so so}", "file", json_string_nocheck(found->file),
                                          "line", wc_json_count(found->line)));
  else
    json_object_set_new_nocheck(known, key, json_null());
  free(key);
  return found->file != NULL;
}

static place locate(json_t *known, const emu_log_record *record, uint32_t index) {
  const wc_site *site = &record->finding.sites[index];
  const emu_logged_address *address = &record->addresses[index];
  place found = {0};
  if (!wc_place_line(NULL, &(wc_place){.site = *site}, &found.file, &found.line) &&
      !find_host_line(known, address, &found))
    for (uint32_t i = 0; index == 0 && i < EMU_LOG_CALLERS; i++)
      if (find_host_line(known, &record->callers[i], &found))
        break;
  if (found.file)
    found.name = wc_format("%s:%u", found.file, found.line);
  else if (address->module[0])
    found = (place){wc_strdup(address->module), 0,
                    wc_format("%s+0x%" PRIx64, basename(address->module), address->offset)};
  else
    found = (place){NULL, 0, wc_strdup("")};
  return found;
}

json_t *wc_new_failure(wc_fault_kind kind, const char *message, uint64_t seed) {
  return json_pack("{ss s[o] s[] s[] s[] so si}", "kind", wc_fault_name(kind), "message",
                   wc_json_text(message), "places", "sources", "needs", "seed",
                   wc_json_digits(seed), "count", 1);
}

static json_t *failure_of(const emu_log_record *record, const place *places) {
  const wc_finding *finding = &record->finding;
  json_t *failure = wc_new_failure(finding->kind, finding->message, record->seed);
  json_object_set_new(failure, "count", wc_json_count(record->count));
  for (uint32_t i = 0; i < WC_MAX_SITES && places[i].name; i++) {
    wc_text act = {0};
    wc_describe_site(&finding->sites[i], &act);
    char *line = wc_format("%s%s%s", places[i].name, *places[i].name ? ": " : "", act.data);
    json_array_append_new(json_object_get(failure, "places"), wc_json_text(line));
    if (places[i].line)
      wc_add_source(json_object_get(failure, "sources"), places[i].file, places[i].line, act.data);
    free(line);
    wc_text_free(&act);
  }
  return failure;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const place *)a)->name, ((const place *)b)->name);
}

/* A race is the same whichever of its sides came first. Without lines, the words have to tell. */
static char *identity_of(const wc_finding *finding, const place *places) {
  place sorted[WC_MAX_SITES];
  qsort(memcpy(sorted, places, sizeof sorted), finding->site_count, sizeof *sorted, by_name);
  wc_text text = {0};
  wc_text_printf(&text, "%s", wc_fault_name(finding->kind));
  for (uint32_t i = 0; i < finding->site_count; i++)
    if (!i || by_name(&sorted[i - 1], &sorted[i]))
      wc_text_printf(&text, "\n%s", sorted[i].name);
  if (!finding->site_count || finding->kind == WC_FAULT_CUDA_ERROR)
    wc_text_printf(&text, "\n%s", finding->message);
  return text.data;
}

static wc_counter *suppression_of(const wc_suppressions *all, const wc_finding *finding,
                                  const place *places) {
  wc_counter *counter = NULL;
  for (uint32_t i = 0; !counter && i < finding->site_count; i++)
    if (places[i].file)
      counter = wc_suppression_of(all, finding->kind, places[i].file, places[i].line);
  return counter ? counter : wc_suppression_of(all, finding->kind, "", 0);
}

static void add_lack(json_t *lacks, const wc_finding *finding, const place *where) {
  const bool placed = finding->site_count && *where->name;
  char *text = wc_format("%s%s%s", placed ? where->name : "", placed ? ": " : "", finding->message);
  wc_add_once(lacks, wc_json_text(text));
  free(text);
}

static void add_failure(wc_program_findings *all, json_t *listed, const emu_log_record *record,
                        const place *places) {
  char *identity = identity_of(&record->finding, places);
  json_t *failure = json_object_get(listed, identity);
  if (failure)
    json_object_set_new(failure, "count",
                        wc_json_count(wc_count_at(failure, "count") + record->count));
  else if (json_array_size(all->failures) < WC_LISTED_FINDINGS) {
    failure = failure_of(record, places);
    json_array_append(all->failures, failure);
    json_object_set_new_nocheck(listed, identity, failure);
  } else
    all->unlisted += record->count;
  free(identity);
}

wc_program_findings wc_read_findings(const emu_program_log *log,
                                     const wc_suppressions *suppressions) {
  wc_program_findings all = {json_array(), json_array(), json_array(), log->unrecorded};
  json_t *known = json_object(), *listed = json_object();
  for (size_t i = 0; i < EMU_LOG_RECORDS; i++) {
    const emu_log_record *record = &log->records[i];
    const wc_finding *finding = &record->finding;
    if (!log->signatures[i] || finding->site_count > WC_MAX_SITES)
      continue;
    place places[WC_MAX_SITES] = {0};
    for (uint32_t k = 0; k < finding->site_count; k++)
      places[k] = locate(known, record, k);
    wc_counter *suppressed = suppression_of(suppressions, finding, places);
    if (finding->unsupported)
      add_lack(all.lacks, finding, &places[0]);
    else if (suppressed)
      *suppressed += record->count;
    else if (finding->strict_only && !log->strict)
      wc_add_once(all.waived,
                  json_pack("{so so ss}", "file",
                            wc_json_text(places[0].file ? places[0].file : ""), "line",
                            wc_json_count(places[0].line), "kind", wc_fault_name(finding->kind)));
    else
      add_failure(&all, listed, record, places);
    for (uint32_t k = 0; k < WC_MAX_SITES; k++) {
      free(places[k].file);
      free(places[k].name);
    }
  }
  json_decref(known);
  json_decref(listed);
  return all;
}
