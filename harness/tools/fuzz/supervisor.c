#include "tools/fuzz/supervisor.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/process.h"
#include "shrink/triage.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_USUAL_JOBS = 32 };

typedef struct {
  const wc_plan *plan;
  const wc_fuzzer *fuzzer;
  const wc_watch *watch;
  wc_result *results;
  double start;
  uint64_t starts;
  size_t worker_count, running;
  wc_worker *workers;
  wc_fuzz_slot *slots;
  wc_fuzz_slot *starting; /* that of the worker which is being forked */
  wc_fuzzed_entry *entries;
} supervisor;

static void run_fuzzer(void *context, wc_shared_state *shared_state) {
  const supervisor *s = context;
  const uint32_t seed = (uint32_t)wc_mix(wc_mix(s->plan->seed) + s->starts);
  wc_fuzz_serve(s->plan, s->fuzzer, seed, shared_state, s->starting, s->entries);
}

static void start(supervisor *s, wc_worker *worker) {
  s->starting = &s->slots[worker - s->workers];
  s->starting->entry = SIZE_MAX;
  wc_worker_call(worker, run_fuzzer, s);
  s->starts++;
  s->running++;
}

static void read_tally(supervisor *s, size_t index) {
  if (s->entries[index].closed)
    return;
  s->results[index].tally = (wc_tally){0};
  for (size_t i = 0; i < s->worker_count; i++)
    wc_tally_add(&s->results[index].tally, &s->slots[i].tallies[index]);
}

static void triage(supervisor *s, wc_result *result) {
  s->watch->progress(s->watch->watcher, "shrinking");
  /* The values that the fuzzer put in are in the record alone. */
  wc_case_freeze(&result->failure->c, &result->failure->record);
  wc_worker solo = wc_worker_new(s->plan, 0, 1, true);
  wc_triage(result->failure, &solo, &(wc_recent_cases){0}, s->plan->shrink_seconds);
  wc_worker_free(&solo);
  result->tally.checked++;
}

/* `shared_state` holds the case that ends the entry, and is NULL if no case did. */
static void close_entry(supervisor *s, size_t index, const wc_shared_state *shared_state) {
  wc_result *result = &s->results[index];
  read_tally(s, index);
  if (atomic_exchange(&s->entries[index].closed, true))
    return;
  if (shared_state && shared_state->outcome.verdict == WC_FAILED) {
    result->failure = wc_failure_new(index, shared_state, &s->plan->settings);
    triage(s, result);
  } else if (shared_state)
    wc_result_give_up_at(result, &s->plan->entries.items[index], &shared_state->outcome);
  else if (wc_interrupted())
    wc_result_give_up(result, &(wc_outcome){.message = "interrupted"});
  result->seconds = wc_now() - s->start;
  s->watch->finished(s->watch->watcher, index);
}

/* Handles a worker's end. Returns whether another worker should take its place. */
static bool reap(supervisor *s, wc_worker *worker) {
  wc_shared_state *shared_state = worker->channels[0].shared_state;
  const wc_fuzz_slot *slot = &s->slots[worker - s->workers];
  worker->channels[0].busy = false;
  s->running--;
  if (slot->finished)
    return false;
  const bool in_case = shared_state->outcome.verdict != WC_ABANDONED;
  if (in_case && slot->entry != SIZE_MAX) {
    close_entry(s, slot->entry, shared_state);
    return true;
  }
  if (!in_case)
    shared_state->outcome = (wc_outcome){
        .verdict = WC_UNABLE, .message = "libFuzzer stopped with an error between two cases"};
  for (size_t i = 0; i < s->plan->entries.count; i++)
    close_entry(s, i, shared_state);
  return false;
}

/* Stops the workers, but keeps a failure that one reported just before the deadline. */
static void shut_down(supervisor *s) {
  for (size_t i = 0; i < s->worker_count; i++)
    wc_worker_stop(&s->workers[i]);
  for (size_t i = 0; i < s->worker_count; i++) {
    if (s->workers[i].channels[0].busy && s->workers[i].channels[0].shared_state->reported)
      reap(s, &s->workers[i]);
    wc_worker_free(&s->workers[i]);
  }
  for (size_t i = 0; i < s->plan->entries.count; i++)
    close_entry(s, i, NULL);
}

/* Fuzzers never pause for one another, so one that is late is timed alone. */
static wc_event next_event(supervisor *s) {
  for (size_t i = 0; i < s->worker_count; i++)
    if (wc_workers_are_late(&s->workers[i], 1))
      return wc_workers_wait(&s->workers[i], 1);
  return wc_workers_wait(s->workers, s->worker_count);
}

static bool any_open(supervisor *s) {
  bool open = false;
  for (size_t i = 0; i < s->plan->entries.count; i++) {
    read_tally(s, i);
    open |= !s->entries[i].closed;
  }
  return open;
}

void wc_fuzz(const wc_plan *plan, const wc_fuzzer *fuzzer, wc_result *results,
             const wc_watch *watch) {
  const size_t count = plan->entries.count;
  const size_t jobs = plan->jobs ? plan->jobs : wc_min(wc_core_count(), MOST_USUAL_JOBS);
  supervisor s = {.plan = plan,
                  .fuzzer = fuzzer,
                  .watch = watch,
                  .results = results,
                  .start = wc_now(),
                  .worker_count = jobs,
                  .workers = wc_zalloc(jobs, sizeof(wc_worker)),
                  .slots = wc_share(jobs, sizeof(wc_fuzz_slot)),
                  .entries = wc_share(count, sizeof(wc_fuzzed_entry))};
  wc_tally *tallies = wc_share(jobs * count, sizeof *tallies);
  for (size_t i = 0; i < jobs; i++)
    s.slots[i].tallies = tallies + i * count;
  for (size_t i = 0; i < count; i++)
    if (plan->entries.items[i].skip_reason) {
      results[i].reason = wc_strdup(plan->entries.items[i].skip_reason);
      close_entry(&s, i, NULL);
    }
  for (size_t i = 0; i < jobs; i++) {
    s.workers[i] = wc_worker_new(plan, 0, 1, false);
    if (any_open(&s))
      start(&s, &s.workers[i]);
  }
  const double deadline = plan->seconds > 0 ? s.start + plan->seconds : INFINITY;
  while (s.running && any_open(&s) && !wc_interrupted() && wc_now() < deadline) {
    const wc_event event = next_event(&s);
    if (event.worker && reap(&s, event.worker) && any_open(&s))
      start(&s, event.worker);
    watch->progress(watch->watcher, "fuzzing");
  }
  shut_down(&s);
  munmap(tallies, jobs * count * sizeof *tallies);
  munmap(s.entries, count * sizeof *s.entries);
  munmap(s.slots, jobs * sizeof *s.slots);
  free(s.workers);
}
