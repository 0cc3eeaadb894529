#include "trial/call/measure.h"

#include "trial/call/invoke.h"
#include "trial/frame/frame.h"

#include <stdlib.h>

enum { CEILING_BYTES = 512 << 20, CEILING_RUNS = 9 };

static int by_value(const void *a, const void *b) {
  const double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

void wc_summarize_times(double *seconds, size_t count, wc_timing *timing) {
  qsort(seconds, count, sizeof *seconds, by_value);
  timing->seconds = (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
  const double range = seconds[count - 1 - count / 4] - seconds[count / 4];
  timing->spread = timing->seconds > 0 ? range / timing->seconds : 0;
}

typedef struct {
  const wc_slot *slot;
  wc_region to, from;
} copy_job;

static wc_cuda_error copy_once(void *argument) {
  const copy_job *job = argument;
  return job->slot->backend->device_copy(job->slot->stream, job->to.base, job->from.base,
                                         CEILING_BYTES);
}

static double copy_rate(wc_test *t) {
  static _Thread_local double rate;
  if (rate > 0)
    return rate;
  const wc_backend *backend = t->slot->backend;
  copy_job job = {.slot = t->slot};
  double seconds[CEILING_RUNS];
  wc_cuda_error error = backend->map(&job.to, CEILING_BYTES);
  if (!error)
    error = backend->map(&job.from, CEILING_BYTES);
  for (size_t i = 0; !error && i < CEILING_RUNS; i++)
    error = backend->time(t->slot->stream, copy_once, &job, &seconds[i]);
  wc_device_check(t, error, "measuring the copy ceiling");
  wc_device_check(t, wc_region_release(backend, &job.to), "freeing memory");
  wc_device_check(t, wc_region_release(backend, &job.from), "freeing memory");
  wc_timing timing;
  wc_summarize_times(seconds, CEILING_RUNS, &timing);
  return rate = 2.0 * CEILING_BYTES / timing.seconds;
}

static bool consumes_input(const wc_test *t) {
  const wc_frame *frame = wc_latest_frame(t);
  bool consumes = t->setup->entry->traits.clobbers_input;
  for (size_t i = 0; i < frame->count; i++)
    consumes |= frame->arrays[i]->sharing != NULL;
  return consumes;
}

void wc_time_call(wc_test *t, const wc_call_spec *spec) {
  const wc_plan *plan = t->setup->plan;
  const size_t runs = (size_t)plan->warmups + plan->repetitions;
  double *seconds = wc_alloc(t, runs, sizeof *seconds);
  for (size_t i = 0; i < runs; i++) {
    wc_shared_state_enter(t->setup->shared_state, WC_PHASE_SUBJECT);
    if (i == 0 || consumes_input(t))
      wc_frame_fill(wc_latest_frame(t), WC_REAL_VALUES, false);
    wc_subject_check(t, wc_time_issue(t, spec, &seconds[i]), "the call");
  }
  wc_summarize_times(seconds + plan->warmups, plan->repetitions, &t->outcome->timing);
  t->outcome->timing.copy_rate = copy_rate(t);
  wc_end_now(t);
}

void wc_traffic(wc_test *t, uint64_t bytes) { t->outcome->timing.traffic = bytes; }
