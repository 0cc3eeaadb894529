/* Timing the model, for `bench`. */
#include "trial/judge/state.h"

/* It counts the calling thread's CPU time, so that the chunks add up to what one core would take.
 */
void wc_model_begin(wc_test *t) {
  if (t->setup->mode.purpose == WC_PURPOSE_TIME_MODEL)
    t->judge->model_start = wc_thread_seconds();
}

void wc_model_end(wc_test *t) {
  if (t->setup->mode.purpose == WC_PURPOSE_TIME_MODEL)
    t->outcome->timing.model_seconds += wc_thread_seconds() - t->judge->model_start;
}
