#include "tools/mutate/trial.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/process.h"
#include "campaign/result.h"
#include "tools/mutate/copy.h"
#include "worker/pool.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The first round has the edge sizes. */
enum { FIRST_ROUND = 12, ROUND_GROWTH = 3 };
/* A mutant's case hangs once it has used this much CPU time, which a busy machine does not inflate.
 */
enum { SPARE_SECONDS = 2, SLOWDOWN = 20 };
/* The wall-clock limit is this many times longer, so it ends only a mutant that sleeps. */
enum { WAIT_FOR_CPU_SECOND = 30 };

static uint64_t round_start(uint32_t round, uint64_t cases) {
  uint64_t start = round ? FIRST_ROUND : 0;
  for (uint32_t i = 1; i < round; i++)
    start *= ROUND_GROWTH;
  return round < WC_MAX_ROUNDS ? wc_min(start, cases) : cases;
}

/* Returns the CPU time that it took. The outcome is on the worker's shared state. */
static double run_case(wc_worker *worker, size_t entry, uint64_t index, double limit) {
  wc_channel *channel = &worker->channels[0];
  const double before = wc_process_seconds(worker->pid);
  wc_worker_send(worker, 0, &(wc_job){entry, WC_MODE_RANDOM, index, 1, 1}, &worker->plan->settings);
  while (!wc_workers_wait(worker, 1).worker) {
    if (!wc_interrupted() && wc_process_seconds(worker->pid) - before <= limit)
      continue;
    wc_worker_stop(worker);
    wc_outcome *outcome = &channel->shared_state->outcome;
    *outcome = (wc_outcome){.verdict = WC_FAILED, .kind = WC_FAULT_HANG};
    snprintf(outcome->message, sizeof outcome->message, "still running after %.1f s", limit);
    break;
  }
  channel->busy = false;
  return wc_process_seconds(worker->pid) - before;
}

static void note_failure(const wc_worker *worker, size_t entry, uint64_t index,
                         wc_mutant_result *trial) {
  const wc_outcome *outcome = &worker->channels[0].shared_state->outcome;
  const bool failed = outcome->verdict == WC_FAILED;
  trial->status = failed ? WC_MUTANT_KILLED : WC_MUTANT_NOT_EMULATED;
  snprintf(trial->cause, sizeof trial->cause, "%s, case %" PRIu64 ": %s%s%s",
           worker->plan->entries.items[entry].name, index,
           failed ? wc_fault_name(outcome->kind) : "", failed && outcome->message[0] ? ": " : "",
           outcome->message);
}

/* `usual` has the original's times, or is NULL while they are measured. Returns false once the
 * mutant's status is known. */
static bool run_round(wc_worker *worker, size_t entry, uint32_t round, uint64_t cases,
                      const wc_round_times *usual, wc_tally *tally, wc_mutant_result *trial) {
  double limit = INFINITY;
  if (usual && worker->plan->timeout <= 0) {
    limit = SPARE_SECONDS + SLOWDOWN * usual->slowest[round];
    worker->timeout = WAIT_FOR_CPU_SECOND * limit;
  }
  const wc_shared_state *shared_state = worker->channels[0].shared_state;
  for (uint64_t i = round_start(round, cases); i < round_start(round + 1, cases); i++) {
    const double seconds = run_case(worker, entry, i, limit);
    if (wc_interrupted())
      return trial->status = WC_MUTANT_UNTRIED, false;
    if (shared_state->outcome.verdict != WC_PASSED && shared_state->outcome.verdict != WC_SKIPPED)
      return note_failure(worker, entry, i, trial), false;
    trial->times.slowest[round] = fmax(trial->times.slowest[round], seconds);
    wc_tally_add(tally, &shared_state->tally);
  }
  return true;
}

void wc_try_original(const wc_mutation_context *mutation, size_t entry, wc_mutant_result *trial) {
  wc_worker worker = wc_worker_new(mutation->plan, 0, 1, true);
  wc_result result = {0};
  bool passing = true;
  for (uint32_t round = 0; passing && round < WC_MAX_ROUNDS; round++)
    passing = run_round(&worker, entry, round, mutation->plan->cases, NULL, &result.tally, trial);
  wc_worker_free(&worker);
  if (!passing)
    return;
  trial->status =
      wc_result_status(&result) == WC_STATUS_PASS ? WC_MUTANT_SURVIVED : WC_MUTANT_NOT_EMULATED;
  if (trial->status != WC_MUTANT_SURVIVED)
    snprintf(trial->cause, sizeof trial->cause, "%s: %s", mutation->plan->entries.items[entry].name,
             wc_result_reason(&result));
}

/* One subject with the edit in it. */
typedef struct {
  size_t subject;
  off_t original_bytes;
  wc_copy *copy;
  char *library; /* NULL unless it compiled to other code than the original */
  wc_plan plan;
  wc_worker worker;
} mutant_build;

static const char *original_library(const wc_mutation_context *mutation, size_t subject) {
  return mutation->plan->entries.items[mutation->subjects[subject].first_entry].library;
}

static int smallest_first(const void *a, const void *b) {
  const mutant_build *one = a, *other = b;
  if (one->original_bytes != other->original_bytes)
    return one->original_bytes < other->original_bytes ? -1 : 1;
  return (one->subject > other->subject) - (one->subject < other->subject);
}

/* Compiling is most of the cost, and the first subject mostly kills the mutant, so the smallest
 * goes first. */
static size_t choose_builds(const wc_mutation_context *mutation, const wc_mutant *mutant,
                            mutant_build *chosen) {
  size_t count = 0;
  for (size_t s = 0; s < mutation->subject_count; s++) {
    struct stat status = {0};
    if (!mutation->sources.items[mutant->source].spellings[s] || !mutation->subjects[s].entry_count)
      continue;
    stat(original_library(mutation, s), &status);
    chosen[count++] = (mutant_build){.subject = s, .original_bytes = status.st_size};
  }
  qsort(chosen, count, sizeof *chosen, smallest_first);
  return count;
}

/* Returns false if it does not build, and then sets the mutant's status. */
static bool build(const wc_mutation_context *mutation, const wc_mutant *mutant, mutant_build *s,
                  wc_mutant_result *trial) {
  const wc_subject_span *span = &mutation->subjects[s->subject];
  wc_error error;
  s->copy = wc_copy_open(span->path, mutation->build, &error);
  const wc_build_status status =
      s->copy ? wc_copy_build(s->copy, &mutation->sources, s->subject, mutant, &s->library, &error)
              : WC_BUILD_NOT_RUN;
  if (status != WC_BUILD_OK) {
    trial->status = status == WC_BUILD_FAILED ? WC_MUTANT_NOT_COMPILED : WC_MUTANT_TROUBLE;
    snprintf(trial->cause, sizeof trial->cause, "%.700s", error.text);
    return false;
  }
  if (wc_copy_same_code(s->copy, s->library, original_library(mutation, s->subject))) {
    free(s->library);
    s->library = NULL;
    return true;
  }
  s->plan = *mutation->plan;
  s->plan.entries = (wc_entries){wc_zalloc(span->entry_count, sizeof(wc_entry)), span->entry_count};
  for (size_t i = 0; i < span->entry_count; i++) {
    s->plan.entries.items[i] = mutation->plan->entries.items[span->first_entry + i];
    s->plan.entries.items[i].library = s->library;
  }
  s->worker = wc_worker_new(&s->plan, 0, 1, true);
  trial->status = WC_MUTANT_SURVIVED;
  return true;
}

void wc_try_mutant(const wc_mutation_context *mutation, const wc_mutant *mutant, uint64_t cases,
                   wc_mutant_result *trial) {
  mutant_build *builds = wc_zalloc(mutation->subject_count, sizeof *builds);
  const size_t count = choose_builds(mutation, mutant, builds);
  wc_tally tally = {0};
  bool open = true;
  trial->status = WC_MUTANT_SAME_CODE;
  for (uint32_t round = 0; open && round < WC_MAX_ROUNDS; round++)
    for (mutant_build *s = builds; open && s < builds + count; s++) {
      open = round > 0 || build(mutation, mutant, s, trial);
      const wc_round_times *original_times =
          mutation->original_times + mutation->subjects[s->subject].first_entry;
      for (size_t i = 0; open && i < s->plan.entries.count; i++)
        open = run_round(&s->worker, i, round, cases, &original_times[i], &tally, trial);
    }
  for (mutant_build *s = builds; s < builds + count; s++) {
    if (s->library)
      wc_worker_free(&s->worker);
    free(s->plan.entries.items);
    free(s->library);
    wc_copy_close(s->copy);
  }
  free(builds);
}
