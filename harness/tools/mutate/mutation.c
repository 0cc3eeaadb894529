#include "tools/mutate/mutation.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/process.h"
#include "report/terminal.h"
#include "tools/mutate/score.h"
#include "tools/mutate/tasks.h"
#include "worker/pool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* A mutant that is listed as equivalent gets only this many cases, as a check on the list. */
enum { CASES_FOR_LISTED = 36 };

static const double save_period = 5;

typedef struct {
  uint64_t rank;
  wc_mutant_record *item;
} sample_rank;

typedef struct {
  wc_mutant_ledger *ledger;
  const wc_mutation_options *options;
  const char *saved;
  double saved_at;
  sample_rank *ranks;
  size_t rank_count;
  size_t started, finished; /* count the unchanged entries first, and then the mutants */
  size_t claimed;           /* how much of the sample is filled by scored or running mutants */
  wc_progress progress;
  wc_exit code;
} run;

/* ---- The unchanged entries ---- */

/* Whether a mutant that is still to be tried lies in a file of the entry's subject. */
static bool is_needed(const run *r, size_t entry) {
  const wc_mutation_context *mutation = r->ledger->mutation;
  size_t s = 0;
  while (entry - mutation->subjects[s].first_entry >= mutation->subjects[s].entry_count)
    s++;
  for (size_t i = 0; i < r->rank_count; i++) {
    const wc_mutant_record *item = r->ranks[i].item;
    if (item->status == WC_MUTANT_UNTRIED &&
        mutation->sources.items[item->mutant->source].spellings[s])
      return true;
  }
  return false;
}

static bool next_entry(void *context, size_t *task) {
  run *r = context;
  for (; r->started < r->ledger->mutation->plan->entries.count; r->finished++)
    if (is_needed(r, *task = r->started++))
      return true;
  return false;
}

static void try_entry(void *context, size_t task, wc_mutant_result *trial) {
  wc_try_original(((const run *)context)->ledger->mutation, task, trial);
}

static bool entry_done(void *context, size_t task, const wc_mutant_result *trial) {
  run *r = context;
  const wc_mutation_context *mutation = r->ledger->mutation;
  mutation->original_times[task] = trial->times;
  r->finished++;
  if (trial->status == WC_MUTANT_SURVIVED)
    return true;
  wc_progress_clear(&r->progress);
  wc_warn("%s must pass unchanged, and does not: %s\n`warpcheck run` with --seed %" PRIu64
          " tells more",
          mutation->plan->entries.items[task].subject, trial->cause, mutation->plan->seed);
  r->code = trial->status == WC_MUTANT_KILLED ? WC_EXIT_FAULT : WC_EXIT_NOT_PROVEN;
  return false;
}

static void show_entries(void *context) {
  run *r = context;
  wc_progress_print(&r->progress, "checking the unchanged source: %zu of %zu entries done",
                    r->finished, r->ledger->mutation->plan->entries.count);
}

/* ---- The mutants ---- */

static bool is_candidate(const wc_mutation_context *mutation, const wc_mutation_options *options,
                         const wc_mutant *mutant) {
  if (!wc_mutant_matches(mutant, options->keys))
    return false;
  for (size_t s = 0; s < mutation->subject_count; s++)
    if (mutation->subjects[s].entry_count && mutation->sources.items[mutant->source].spellings[s])
      return true;
  return false;
}

static int by_rank(const void *a, const void *b) {
  const uint64_t one = ((const sample_rank *)a)->rank, other = ((const sample_rank *)b)->rank;
  return (one > other) - (one < other);
}

/* A rank depends on the seed and the key alone, so an edit elsewhere leaves most of a sample. */
static void rank_mutants(run *r) {
  const wc_mutant_ledger *ledger = r->ledger;
  r->ranks = wc_zalloc(ledger->mutants.count, sizeof(sample_rank));
  for (wc_mutant_record *item = ledger->items; item < ledger->items + ledger->mutants.count;
       item++) {
    const char *key = item->mutant->key;
    if (is_candidate(ledger->mutation, r->options, item->mutant))
      r->ranks[r->rank_count++] =
          (sample_rank){XXH64(key, strlen(key), ledger->mutation->plan->seed), item};
  }
  qsort(r->ranks, r->rank_count, sizeof(sample_rank), by_rank);
}

static void take(run *r, wc_mutant_record *item) {
  item->taken = true;
  r->finished++;
  r->claimed -= item->status >= WC_MUTANT_NOT_COMPILED;
}

/* None starts unless the sample is sure to need it, so the sample does not depend on --jobs. */
static bool next_mutant(void *context, size_t *task) {
  run *r = context;
  while (r->started < r->rank_count && (!r->options->sample || r->claimed < r->options->sample)) {
    *task = r->started++;
    r->claimed++;
    if (r->ranks[*task].item->status == WC_MUTANT_UNTRIED)
      return true;
    take(r, r->ranks[*task].item);
  }
  return false;
}

static void try_mutant(void *context, size_t task, wc_mutant_result *trial) {
  const run *r = context;
  const wc_mutant_record *item = r->ranks[task].item;
  const uint64_t cases = r->ledger->mutation->plan->cases;
  wc_try_mutant(r->ledger->mutation, item->mutant,
                item->reason ? wc_min(cases, CASES_FOR_LISTED) : cases, trial);
}

static bool save(run *r, bool complete) {
  wc_error error;
  r->saved_at = wc_now();
  if (!r->saved || wc_mutant_ledger_save(r->ledger, complete, r->saved, &error))
    return true;
  wc_progress_clear(&r->progress);
  wc_warn("%s", error.text);
  r->code = WC_EXIT_USAGE;
  r->saved = NULL;
  return false;
}

static bool mutant_done(void *context, size_t task, const wc_mutant_result *trial) {
  run *r = context;
  wc_mutant_record *item = r->ranks[task].item;
  if (trial->status == WC_MUTANT_TROUBLE) {
    wc_progress_clear(&r->progress);
    wc_warn("cannot try %s: %s", item->mutant->key, trial->cause);
    r->code = WC_EXIT_NOT_PROVEN;
    return false;
  }
  item->status =
      trial->status == WC_MUTANT_SURVIVED && item->reason ? WC_MUTANT_EQUIVALENT : trial->status;
  item->cause = wc_strdup(trial->cause);
  take(r, item);
  return wc_now() - r->saved_at < save_period || save(r, false);
}

static void show_mutants(void *context) {
  run *r = context;
  const wc_mutant_counts counts = wc_mutant_ledger_count(r->ledger);
  const size_t killed = counts.of[WC_MUTANT_KILLED], survived = counts.of[WC_MUTANT_SURVIVED];
  const size_t uncounted = r->finished - killed - survived - counts.of[WC_MUTANT_EQUIVALENT];
  const uint64_t sample = r->options->sample ? r->options->sample + uncounted : UINT64_MAX;
  wc_progress_print(&r->progress, "mutating: %zu of %" PRIu64 " done, %zu killed, %zu survived",
                    r->finished, wc_min(sample, r->rank_count), killed, survived);
}

static wc_exit run_mutants(run *r, uint32_t jobs) {
  r->started = r->finished = 0;
  wc_run_mutant_tasks(&(wc_mutant_tasks){next_mutant, try_mutant, mutant_done, show_mutants, r},
                      r->ledger->mutation->plan, jobs);
  wc_progress_clear(&r->progress);
  const bool complete = !r->code && !wc_interrupted();
  save(r, complete);
  return wc_exit_worst(r->code, wc_print_score(r->ledger, complete, r->options->least_score));
}

wc_exit wc_mutation_run(wc_mutant_ledger *ledger, const wc_mutation_options *options,
                        const char *saved) {
  const wc_plan *plan = ledger->mutation->plan;
  const uint32_t jobs = plan->jobs ? plan->jobs : (uint32_t)wc_min(wc_core_count(), 32);
  run r = {.ledger = ledger, .options = options, .saved = saved};
  r.progress.start = r.progress.shown = wc_now();
  rank_mutants(&r);
  printf("seed %" PRIu64 ", %zu mutants, up to %" PRIu64 " cases for each entry\n", plan->seed,
         r.rank_count, plan->cases);
  wc_run_mutant_tasks(&(wc_mutant_tasks){next_entry, try_entry, entry_done, show_entries, &r}, plan,
                      jobs);
  if (!r.code && !wc_interrupted())
    r.code = run_mutants(&r, jobs);
  wc_progress_clear(&r.progress);
  free(r.ranks);
  return r.code;
}
