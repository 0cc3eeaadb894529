#include "tools/mutate/mutation.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/process.h"
#include "report/terminal.h"
#include "tools/mutate/pool.h"
#include "tools/mutate/score.h"
#include "worker/pool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* A mutant that is listed as equivalent gets these, as a check on the list. */
enum { CASES_FOR_LISTED = 36 };

static const double save_period = 5;

typedef struct {
  uint64_t rank;
  wc_item *item;
} ticket;

typedef struct {
  wc_ledger *ledger;
  const wc_mutation_options *options;
  const char *saved;
  double saved_at;
  ticket *tickets;
  size_t ticket_count;
  size_t started, finished; /* entries, and later tickets */
  size_t claimed;           /* places in the sample, by mutants that count or are running */
  wc_progress progress;
  wc_exit code;
} run;

/* ---- The unchanged entries ---- */

/* Whether a mutant that is still to be tried lies in a file of the entry's subject. */
static bool is_needed(const run *r, size_t entry) {
  const wc_lab *lab = r->ledger->lab;
  size_t s = 0;
  while (entry - lab->subjects[s].first_entry >= lab->subjects[s].entry_count)
    s++;
  for (size_t i = 0; i < r->ticket_count; i++) {
    const wc_item *item = r->tickets[i].item;
    if (item->fate == WC_FATE_UNTRIED && lab->sources.items[item->mutant->source].spellings[s])
      return true;
  }
  return false;
}

static bool next_entry(void *context, size_t *task) {
  run *r = context;
  for (; r->started < r->ledger->lab->plan->entries.count; r->finished++)
    if (is_needed(r, *task = r->started++))
      return true;
  return false;
}

static void try_entry(void *context, size_t task, wc_trial *trial) {
  wc_try_original(((const run *)context)->ledger->lab, task, trial);
}

static bool entry_done(void *context, size_t task, const wc_trial *trial) {
  run *r = context;
  const wc_lab *lab = r->ledger->lab;
  lab->paces[task] = trial->pace;
  r->finished++;
  if (trial->fate == WC_FATE_SURVIVED)
    return true;
  wc_progress_clear(&r->progress);
  wc_warn("%s must pass unchanged, and does not: %s\n`warpcheck run` with --seed %" PRIu64
          " tells more",
          lab->plan->entries.items[task].subject, trial->cause, lab->plan->seed);
  r->code = trial->fate == WC_FATE_KILLED ? WC_EXIT_FAULT : WC_EXIT_NOT_PROVEN;
  return false;
}

static void show_entries(void *context) {
  run *r = context;
  wc_progress_print(&r->progress, "checking the unchanged source: %zu of %zu entries done",
                    r->finished, r->ledger->lab->plan->entries.count);
}

/* ---- The mutants ---- */

static bool is_candidate(const wc_lab *lab, const wc_mutation_options *options,
                         const wc_mutant *mutant) {
  if (!wc_mutant_matches(mutant, options->keys))
    return false;
  for (size_t s = 0; s < lab->subject_count; s++)
    if (lab->subjects[s].entry_count && lab->sources.items[mutant->source].spellings[s])
      return true;
  return false;
}

static int by_rank(const void *a, const void *b) {
  const uint64_t one = ((const ticket *)a)->rank, other = ((const ticket *)b)->rank;
  return (one > other) - (one < other);
}

/* A rank depends on the seed and the key alone, so an edit elsewhere leaves most of a sample. */
static void draw_tickets(run *r) {
  const wc_ledger *ledger = r->ledger;
  r->tickets = wc_zalloc(ledger->mutants.count, sizeof(ticket));
  for (wc_item *item = ledger->items; item < ledger->items + ledger->mutants.count; item++) {
    const char *key = item->mutant->key;
    if (is_candidate(ledger->lab, r->options, item->mutant))
      r->tickets[r->ticket_count++] =
          (ticket){XXH64(key, strlen(key), ledger->lab->plan->seed), item};
  }
  qsort(r->tickets, r->ticket_count, sizeof(ticket), by_rank);
}

static void take(run *r, wc_item *item) {
  item->taken = true;
  r->finished++;
  r->claimed -= item->fate >= WC_FATE_NOT_COMPILED;
}

/* None starts unless the sample is sure to need it, so the sample does not depend on --jobs. */
static bool next_mutant(void *context, size_t *task) {
  run *r = context;
  while (r->started < r->ticket_count && (!r->options->sample || r->claimed < r->options->sample)) {
    *task = r->started++;
    r->claimed++;
    if (r->tickets[*task].item->fate == WC_FATE_UNTRIED)
      return true;
    take(r, r->tickets[*task].item);
  }
  return false;
}

static void try_mutant(void *context, size_t task, wc_trial *trial) {
  const run *r = context;
  const wc_item *item = r->tickets[task].item;
  const uint64_t cases = r->ledger->lab->plan->cases;
  wc_try_mutant(r->ledger->lab, item->mutant,
                item->reason ? wc_min(cases, CASES_FOR_LISTED) : cases, trial);
}

static bool save(run *r, bool complete) {
  wc_error error;
  r->saved_at = wc_now();
  if (!r->saved || wc_ledger_save(r->ledger, complete, r->saved, &error))
    return true;
  wc_progress_clear(&r->progress);
  wc_warn("%s", error.text);
  r->code = WC_EXIT_USAGE;
  r->saved = NULL;
  return false;
}

static bool mutant_done(void *context, size_t task, const wc_trial *trial) {
  run *r = context;
  wc_item *item = r->tickets[task].item;
  if (trial->fate == WC_FATE_TROUBLE) {
    wc_progress_clear(&r->progress);
    wc_warn("cannot try %s: %s", item->mutant->key, trial->cause);
    r->code = WC_EXIT_NOT_PROVEN;
    return false;
  }
  item->fate = trial->fate == WC_FATE_SURVIVED && item->reason ? WC_FATE_EQUIVALENT : trial->fate;
  item->cause = wc_strdup(trial->cause);
  take(r, item);
  return wc_now() - r->saved_at < save_period || save(r, false);
}

static void show_mutants(void *context) {
  run *r = context;
  const wc_fate_counts counts = wc_ledger_count(r->ledger);
  const size_t killed = counts.of[WC_FATE_KILLED], survived = counts.of[WC_FATE_SURVIVED];
  const size_t uncounted = r->finished - killed - survived - counts.of[WC_FATE_EQUIVALENT];
  const uint64_t sample = r->options->sample ? r->options->sample + uncounted : UINT64_MAX;
  wc_progress_print(&r->progress, "mutating: %zu of %" PRIu64 " done, %zu killed, %zu survived",
                    r->finished, wc_min(sample, r->ticket_count), killed, survived);
}

static wc_exit run_mutants(run *r, uint32_t jobs) {
  r->started = r->finished = 0;
  wc_pool_run(&(wc_tasks){next_mutant, try_mutant, mutant_done, show_mutants, r}, jobs);
  wc_progress_clear(&r->progress);
  const bool complete = !r->code && !wc_interrupted();
  save(r, complete);
  return wc_exit_worst(r->code, wc_print_score(r->ledger, complete, r->options->least_score));
}

wc_exit wc_mutation_run(wc_ledger *ledger, const wc_mutation_options *options, const char *saved) {
  const wc_plan *plan = ledger->lab->plan;
  const uint32_t jobs = plan->jobs ? plan->jobs : (uint32_t)wc_min(wc_core_count(), 32);
  run r = {.ledger = ledger, .options = options, .saved = saved};
  r.progress.start = r.progress.shown = wc_now();
  draw_tickets(&r);
  printf("seed %" PRIu64 ", %zu mutants, up to %" PRIu64 " cases for each entry\n", plan->seed,
         r.ticket_count, plan->cases);
  wc_pool_run(&(wc_tasks){next_entry, try_entry, entry_done, show_entries, &r}, jobs);
  if (!r.code && !wc_interrupted())
    r.code = run_mutants(&r, jobs);
  wc_progress_clear(&r.progress);
  free(r.tickets);
  return r.code;
}
