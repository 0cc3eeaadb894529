#include "tools/mutate/ledger.h"

#include "base/files.h"
#include "base/json.h"
#include "base/memory.h"
#include "subject/cache.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, LARGEST_LIST = 16 << 20 };

#define STATUS_NAME(id, name) name,
static const char *const status_names[] = {WC_MUTANT_STATUSES(STATUS_NAME)};

bool wc_mutant_ledger_open(wc_mutant_ledger *ledger, const wc_mutation_context *mutation,
                           wc_error *error) {
  *ledger = (wc_mutant_ledger){.mutation = mutation};
  const bool ok = wc_mutants_find(&mutation->sources, &ledger->mutants, error);
  ledger->items = wc_zalloc(ledger->mutants.count, sizeof(wc_mutant_record));
  for (size_t i = 0; i < ledger->mutants.count; i++)
    ledger->items[i].mutant = &ledger->mutants.items[i];
  return ok;
}

void wc_mutant_ledger_free(wc_mutant_ledger *ledger) {
  for (size_t i = 0; i < ledger->mutants.count; i++) {
    free(ledger->items[i].cause);
    free(ledger->items[i].reason);
  }
  free(ledger->items);
  wc_mutants_free(&ledger->mutants);
}

static wc_mutant_record *find(const wc_mutant_ledger *ledger, const char *key) {
  for (size_t i = 0; i < ledger->mutants.count; i++)
    if (strcmp(ledger->mutants.items[i].key, key) == 0)
      return &ledger->items[i];
  return NULL;
}

static const char *list_equivalent(wc_mutant_ledger *ledger, const char *key, const char *reason) {
  wc_mutant_record *item = find(ledger, key);
  if (!item)
    return "names no mutant; if its line has changed, judge it again under its new key";
  if (item->reason || !*reason)
    return item->reason ? "is listed twice" : "needs a reason after it";
  item->reason = wc_strdup(reason);
  return NULL;
}

bool wc_mutant_ledger_read_equivalents(wc_mutant_ledger *ledger, const char *path,
                                       wc_error *error) {
  wc_text text = {0}, complaints = {0};
  bool ok = wc_read_file(path, LARGEST_LIST, &text, error);
  char *rest = ok ? text.data : NULL;
  for (size_t number = 1; rest; number++) {
    char *line = strsep(&rest, "\n");
    line[strcspn(line, "\r")] = '\0';
    line += strspn(line, " \t");
    const char *key = strsep(&line, " \t");
    if (!*key || *key == '#')
      continue;
    const char *fault = list_equivalent(ledger, key, line ? line + strspn(line, " \t") : "");
    if (fault)
      wc_text_printf(&complaints, "%s%s:%zu: %.200s %s", complaints.length ? "\n" : "", path,
                     number, key, fault);
  }
  if (complaints.length)
    ok = wc_refuse(error, "%s", complaints.data);
  wc_text_free(&text);
  wc_text_free(&complaints);
  return ok;
}

wc_mutant_counts wc_mutant_ledger_count(const wc_mutant_ledger *ledger) {
  wc_mutant_counts counts = {0};
  for (size_t i = 0; i < ledger->mutants.count; i++)
    counts.of[ledger->items[i].status] += ledger->items[i].taken;
  return counts;
}

/* What a status depends on, apart from the pairs and the number of cases. */
static json_t *fingerprint(const wc_mutation_context *mutation) {
  wc_cache_key key = {0};
  for (size_t i = 0; i < mutation->sources.count; i++)
    wc_key_add(&key, mutation->sources.items[i].text.data, mutation->sources.items[i].text.length);
  for (size_t i = 0; i < mutation->plan->entries.count; i++) {
    const char *name = mutation->plan->entries.items[i].name;
    wc_key_add(&key, name, strlen(name));
  }
  wc_key_add_arguments(&key, &mutation->build->preprocessor);
  wc_key_add_arguments(&key, &mutation->build->nvcc_flags);
  wc_key_add(&key, &mutation->plan->seed, sizeof mutation->plan->seed);
  wc_key_add(&key, &mutation->plan->strict, sizeof mutation->plan->strict);
  if (mutation->build->frontend == WC_FRONTEND_PTX)
    wc_key_add(&key, "ptx", strlen("ptx"));
  return wc_json_digits(key.low);
}

static json_t *item_json(const wc_mutant_ledger *ledger, const wc_mutant_record *item) {
  const wc_mutant *mutant = item->mutant;
  wc_text diff = {0};
  wc_mutant_diff(mutant, &ledger->mutation->sources, &diff);
  json_t *value = json_pack(
      "{so so sI ss ss so* so* so}", "key", wc_json_text(mutant->key), "file",
      wc_json_text(ledger->mutation->sources.items[mutant->source].shown), "line",
      (json_int_t)mutant->line, "change", mutant->change, "fate", status_names[item->status],
      "cause", item->cause && *item->cause ? wc_json_text(item->cause) : NULL, "reason",
      item->reason ? wc_json_text(item->reason) : NULL, "diff", wc_json_text(diff.data));
  wc_text_free(&diff);
  return value;
}

bool wc_mutant_ledger_save(const wc_mutant_ledger *ledger, bool complete, const char *path,
                           wc_error *error) {
  const wc_plan *plan = ledger->mutation->plan;
  const wc_mutant_counts counts = wc_mutant_ledger_count(ledger);
  json_t *totals = json_object(), *items = json_array();
  for (size_t status = WC_MUTANT_KILLED; status < WC_MUTANT_TROUBLE; status++)
    json_object_set_new(totals, status_names[status], wc_json_count(counts.of[status]));
  for (size_t i = 0; i < ledger->mutants.count; i++)
    if (ledger->items[i].status != WC_MUTANT_UNTRIED)
      json_array_append_new(items, item_json(ledger, &ledger->items[i]));
  return wc_json_save(json_pack("{si ss so so so sb so so}", "format", FORMAT, "version",
                                WC_VERSION, "seed", wc_json_digits(plan->seed), "cases",
                                wc_json_count(plan->cases), "fingerprint",
                                fingerprint(ledger->mutation), "complete", complete, "totals",
                                totals, "mutants", items),
                      path, error);
}

static void resume_item(wc_mutant_ledger *ledger, json_t *saved) {
  const char *key = NULL, *name = NULL, *cause = "";
  if (json_unpack(saved, "{ss ss s?s}", "key", &key, "fate", &name, "cause", &cause) != 0)
    return;
  wc_mutant_record *item = find(ledger, key);
  for (wc_mutant_status status = WC_MUTANT_KILLED;
       item && !item->cause && status < WC_MUTANT_TROUBLE; status++) {
    const bool alive = status == WC_MUTANT_SURVIVED || status == WC_MUTANT_EQUIVALENT;
    if (strcmp(name, status_names[status]) != 0 || (alive && !item->reason))
      continue;
    item->status = alive ? WC_MUTANT_EQUIVALENT : status;
    item->cause = wc_strdup(cause);
  }
}

bool wc_mutant_ledger_resume(wc_mutant_ledger *ledger, const char *path, wc_error *error) {
  json_error_t trouble;
  json_t *saved = json_load_file(path, 0, &trouble);
  if (!saved)
    return wc_refuse(error, "cannot resume from %s: %s", path, trouble.text);
  json_t *own = fingerprint(ledger->mutation), *items = json_object_get(saved, "mutants");
  const bool same = json_equal(own, json_object_get(saved, "fingerprint"));
  for (size_t i = 0; same && i < json_array_size(items); i++)
    resume_item(ledger, json_array_get(items, i));
  json_decref(own);
  json_decref(saved);
  return same ||
         wc_refuse(error, "cannot resume from %s: it is of other sources, entries, flags or seed",
                   path);
}
