#include "trial/call/stopwatch.h"

#include "trial/call/invoke.h"
#include "trial/call/measure.h"
#include "trial/call/state.h"

#include <string.h>

enum { CEILING_BYTES = 512 << 20, CEILING_ACCESSES = 1 << 26, CEILING_RUNS = 5 };

typedef struct {
  double seconds;
  uint64_t operations;
} lap;

typedef struct wc_stopwatch {
  uint32_t begun; /* repetitions, warm-ups included */
  lap laps[][WC_MAX_TIMINGS];
} wc_stopwatch;

bool wc_is_timed(const wc_test *t) { return t->setup->mode.purpose == WC_PURPOSE_TIME_CALL; }

static uint32_t runs(const wc_test *t) {
  return wc_is_timed(t) ? t->setup->plan->warmups + t->setup->plan->repetitions : 1;
}

bool wc_next_repetition(wc_test *t) {
  wc_refuse_call_in_chunk(t);
  if (!t->call->stopwatch)
    t->call->stopwatch =
        wc_alloc(t, 1, sizeof(wc_stopwatch) + runs(t) * sizeof *t->call->stopwatch->laps);
  if (t->call->stopwatch->begun == runs(t))
    return false;
  t->call->stopwatch->begun++;
  return true;
}

static uint32_t find_or_add(wc_test *t, wc_figure_value *values, uint32_t *count, uint32_t most,
                            const char *name) {
  uint32_t at = 0;
  while (at < *count && strcmp(values[at].name, name) != 0)
    at++;
  if (at == most || strlen(name) >= sizeof values->name)
    wc_end(t, WC_PAIR_ERROR, "\"%s\": at most %u timings or figures, with names under %zu bytes",
           name, most, sizeof values->name);
  stpcpy(values[at].name, name);
  *count += at == *count;
  return at;
}

void wc_figure(wc_test *t, const char *name, double value) {
  wc_rates *all = &t->outcome->rates;
  all->figures[find_or_add(t, all->figures, &all->figure_count, WC_MAX_FIGURES, name)].value =
      value;
}

wc_cuda_error wc_issue_timed(wc_test *t, const wc_call_spec *spec) {
  if (!t->call->stopwatch)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is timed outside a loop of repetitions", spec->timing);
  wc_rates *all = &t->outcome->rates;
  const uint32_t at = find_or_add(t, all->rates, &all->rate_count, WC_MAX_TIMINGS, spec->timing);
  double seconds = 0;
  const wc_cuda_error error = wc_time_issue(t, spec, &seconds);
  lap *current = &t->call->stopwatch->laps[t->call->stopwatch->begun - 1][at];
  current->seconds += seconds;
  current->operations += spec->operations;
  return error;
}

typedef struct {
  const wc_slot *slot;
  wc_region region;
  bool swap;
} access_job;

static wc_cuda_error access_once(void *argument) {
  const access_job *job = argument;
  return job->slot->backend->random_access(job->slot->stream, &job->region, CEILING_ACCESSES,
                                           job->swap);
}

static double access_rate(wc_test *t, bool swap) {
  static _Thread_local double rates[2];
  if (rates[swap] > 0)
    return rates[swap];
  const wc_backend *backend = t->slot->backend;
  access_job job = {.slot = t->slot, .swap = swap};
  double seconds[CEILING_RUNS];
  wc_cuda_error error = backend->map(&job.region, CEILING_BYTES);
  for (size_t i = 0; !error && i < CEILING_RUNS; i++)
    error = backend->time(t->slot->stream, access_once, &job, &seconds[i]);
  wc_device_check(t, error, "measuring the random-access ceiling");
  wc_device_check(t, wc_region_release(backend, &job.region), "freeing memory");
  wc_timing timing;
  wc_summarize_times(seconds, CEILING_RUNS, &timing);
  return rates[swap] = CEILING_ACCESSES / timing.seconds;
}

void wc_stopwatch_finish(wc_test *t) {
  const wc_plan *plan = t->setup->plan;
  wc_rates *all = &t->outcome->rates;
  if (all->rate_count == 0)
    return;
  double *each = wc_alloc(t, plan->repetitions, sizeof *each);
  for (uint32_t at = 0; at < all->rate_count; at++) {
    for (uint32_t i = 0; i < plan->repetitions; i++) {
      const lap one = t->call->stopwatch->laps[plan->warmups + i][at];
      each[i] = one.operations ? one.seconds / (double)one.operations : 0;
    }
    wc_timing timing;
    wc_summarize_times(each, plan->repetitions, &timing);
    all->rates[at].value = timing.seconds > 0 ? 1 / timing.seconds : 0;
    all->rates[at].spread = timing.spread;
  }
  all->random_reads = access_rate(t, false);
  all->random_swaps = access_rate(t, true);
}
