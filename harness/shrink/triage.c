#include "shrink/triage.h"

#include "base/mix.h"
#include "base/process.h"
#include "shrink/cause.h"
#include "shrink/explain.h"
#include "shrink/shrink.h"

#include <math.h>
#include <string.h>

enum { STEADY_RUNS = 6, FRESH_RUNS = 20, FLAKY_RUNS = 100, MOST_REPEATS = 48 };

static const double rate_seconds = 0.6, fresh_seconds = 5, quick_timeout = 1;

void wc_recent_cases_add(wc_recent_cases *recent, size_t entry, uint64_t index) {
  if (recent->count == WC_MAX_BEFORE)
    memmove(recent->cases, recent->cases + 1, --recent->count * sizeof *recent->cases);
  recent->cases[recent->count].entry = entry;
  recent->cases[recent->count++].index = index;
}

typedef struct {
  uint32_t seen, tries;
  bool first;       /* it failed in a new process */
  bool mixed;       /* it passed after it had failed */
  bool needs_fresh; /* the rate is that on fresh subjects; on a used one the results vary */
} rate;

static bool always(rate r) { return r.seen > 0 && r.seen == r.tries; }

/* Results may vary because the subject keeps state between calls, and not by luck. The case then
 * fails every time on a freshly loaded subject. */
static bool fails_whenever_fresh(wc_failure *failure, wc_worker *worker, const wc_case *c) {
  const double deadline = wc_now() + fresh_seconds;
  for (uint32_t i = 0; i < FRESH_RUNS; i++) {
    wc_worker_refresh(worker);
    if (wc_now() > deadline ||
        wc_failure_run(failure, worker, WC_MODE_SHRINK, c)->outcome.verdict != WC_FAILED)
      return false;
  }
  return true;
}

/* Runs the case in a new process, then a few times more, and many times if the results vary. */
static rate measure(wc_failure *failure, wc_worker *worker, const wc_case *c) {
  rate result = {0};
  wc_worker_refresh(worker);
  double start = 0;
  while (!wc_interrupted()) {
    const wc_shared_state *shared_state = wc_failure_run(failure, worker, WC_MODE_SHRINK, c);
    const bool failed = shared_state->outcome.verdict == WC_FAILED;
    result.first |= failed && result.tries == 0;
    result.mixed |= !failed && result.seen > 0;
    result.seen += failed;
    start = result.tries++ ? start : wc_now();
    const bool steady = result.seen == result.tries;
    if (result.tries >= (steady ? STEADY_RUNS : FLAKY_RUNS) ||
        (steady && shared_state->outcome.fatal) || wc_now() - start > rate_seconds)
      break;
  }
  if (result.first && !always(result) && fails_whenever_fresh(failure, worker, c))
    return (rate){.seen = FRESH_RUNS, .tries = FRESH_RUNS, .first = true, .needs_fresh = true};
  return result;
}

/* Harsher conditions may turn a matter of luck into a certainty. */
static rate provoke(wc_failure *failure, wc_worker *worker, rate best) {
  static const wc_setting harsher[] = {
      {"stream", "busy"}, {"concurrent-calls", "2"}, {"shared.poison", "0xa5"}, {"repeats", "3"}};
  for (size_t i = 0; !always(best) && i < WC_COUNT(harsher); i++) {
    const char *now = wc_case_setting(&failure->c, harsher[i].name);
    if (!now || strcmp(now, harsher[i].text) == 0)
      continue;
    wc_case candidate = wc_case_copy(&failure->c);
    wc_case_set(&candidate, harsher[i].name, harsher[i].text);
    const rate r = measure(failure, worker, &candidate);
    if (r.seen > 0 && (uint64_t)r.seen * best.tries > (uint64_t)best.seen * r.tries) {
      best = r;
      wc_case_set(&failure->c, harsher[i].name, harsher[i].text);
    }
    wc_case_free(&candidate);
  }
  return best;
}

static bool fails_after(wc_failure *failure, wc_worker *worker, const wc_before_case *cases,
                        size_t count) {
  memcpy(failure->before, cases, count * sizeof *cases); /* borrowed */
  failure->before_count = count;
  wc_worker_refresh(worker);
  const bool fails =
      wc_failure_run(failure, worker, WC_MODE_SHRINK, &failure->c)->outcome.verdict == WC_FAILED;
  failure->before_count = 0;
  return fails;
}

/* Looks for the fewest of the worker's earlier cases that leave the subject in the bad state. */
static void find_earlier_cases(wc_failure *failure, wc_worker *worker,
                               const wc_recent_cases *recent) {
  wc_before_case all[WC_MAX_BEFORE];
  const size_t count = recent->count;
  for (size_t i = 0; i < count; i++) {
    const wc_case *overrides = &worker->plan->settings;
    const wc_shared_state *shared_state = wc_worker_run(
        worker, recent->cases[i].entry, WC_MODE_RANDOM, recent->cases[i].index, overrides);
    all[i] = (wc_before_case){recent->cases[i].entry,
                              wc_case_of_record(&shared_state->record, overrides)};
    wc_case_freeze(&all[i].c, &shared_state->record);
  }
  size_t first = 0, kept = 0;
  if (count && fails_after(failure, worker, all, count)) {
    for (size_t passing = count, next = count - 1; next > first; next = (first + passing) / 2)
      *(fails_after(failure, worker, all + next, count - next) ? &first : &passing) = next;
    kept = first + 1 == count || fails_after(failure, worker, all + first, 1) ? 1 : count - first;
    if (!fails_after(failure, worker, all + first, kept)) /* it was luck after all */
      kept = 0;
  }
  for (size_t i = 0; i < count; i++)
    if (i >= first && i < first + kept)
      failure->before[failure->before_count++] = all[i];
    else
      wc_case_free(&all[i].c);
}

/* Reruns a case whose settings were changed until it fails, so that the failure's record and
 * outcome match those settings. */
static rate adopt_again(wc_failure *failure, wc_worker *worker, rate r) {
  for (uint32_t i = 0; r.seen && i < FLAKY_RUNS && !wc_interrupted(); i++) {
    const wc_shared_state *shared_state =
        wc_failure_run(failure, worker, WC_MODE_SHRINK, &failure->c);
    if (shared_state->outcome.verdict == WC_FAILED) {
      wc_failure_adopt(failure, shared_state, &failure->c);
      break;
    }
  }
  return r;
}

static rate reproduce(wc_failure *failure, wc_worker *worker, const wc_recent_cases *recent) {
  /* Work launched on the wrong stream fails reliably only while the right one is busy. */
  const char *stream = wc_case_setting(&failure->c, "stream");
  if (worker->plan->backend == WC_BACKEND_GPU && !failure->outcome.fatal && stream &&
      strcmp(stream, "own") == 0) {
    wc_case_set(&failure->c, "stream", "busy");
    const rate busy = measure(failure, worker, &failure->c);
    if (always(busy))
      return adopt_again(failure, worker, busy);
    wc_case_set(&failure->c, "stream", "own");
  }
  const rate alone = measure(failure, worker, &failure->c);
  if (always(alone))
    return alone;
  if (!alone.first && !alone.mixed) {
    find_earlier_cases(failure, worker, recent);
    if (failure->before_count)
      return (rate){.seen = 1, .tries = 1, .first = true};
  }
  return adopt_again(failure, worker, provoke(failure, worker, alone));
}

static void restore(wc_failure *failure, const wc_failure *earlier) {
  wc_case_free(&failure->c);
  failure->c = wc_case_copy(&earlier->c);
  failure->record = earlier->record;
  failure->outcome = earlier->outcome;
  failure->context_is_least = failure->data_is_least = false;
}

static rate shrink(wc_failure *failure, wc_worker *worker, rate before, double seconds) {
  wc_failure original = *failure;
  original.c = wc_case_copy(&failure->c);
  const uint32_t repeats = (uint32_t)wc_min(MOST_REPEATS, 6 * before.tries / before.seen);
  wc_shrinker s = {.failure = failure, .worker = worker, .repeats = always(before) ? 1 : repeats};
  rate after = {0};
  /* A shrunk case may fail only through what earlier runs left in the process. The second pass then
   * starts over, with a fresh subject for each run. */
  for (uint32_t pass = 0; pass < 1U + always(before) && after.seen == 0; pass++) {
    s.fresh = pass == 1 || before.needs_fresh;
    s.deadline = wc_now() + seconds;
    if (failure->outcome.kind == WC_FAULT_HANG && pass == 0)
      worker->timeout = worker->timeout > 0 ? fmin(worker->timeout, quick_timeout) : quick_timeout;
    wc_shrink(&s);
    worker->timeout = worker->plan->timeout;
    after = measure(failure, worker, &failure->c);
    if (wc_interrupted())
      after = (rate){.seen = 1, .tries = 1};
    else if (after.seen == 0 || (always(before) && !after.first && !after.mixed)) {
      after.seen = 0;
      restore(failure, &original);
    }
  }
  wc_case_free(&original.c);
  return after.seen ? after : before;
}

void wc_triage(wc_failure *failure, wc_worker *worker, const wc_recent_cases *recent,
               double seconds) {
  wc_worker_move(worker, failure->device);
  rate r = seconds > 0 ? reproduce(failure, worker, recent) : (rate){.seen = 1, .tries = 1};
  if (r.seen && seconds > 0)
    r = shrink(failure, worker, r, seconds);
  wc_worker_refresh(worker);
  failure->seen = r.seen;
  failure->tries = r.tries;
  wc_case_freeze(&failure->c, &failure->record);
  if (seconds > 0)
    wc_explain(failure, worker);
  else
    wc_name_cause(failure);
}
