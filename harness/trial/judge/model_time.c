/* Timing the model, for `bench`. */
#include "trial/judge/state.h"

/* The calling thread's CPU time, so that the chunks add up to what one core would take. */
static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void wc_model_begin(wc_test *t) {
  if (t->setup->mode.purpose == WC_PURPOSE_TIME_MODEL)
    t->judge->model_start = thread_seconds();
}

void wc_model_end(wc_test *t) {
  if (t->setup->mode.purpose == WC_PURPOSE_TIME_MODEL)
    t->outcome->timing.model_seconds += thread_seconds() - t->judge->model_start;
}
