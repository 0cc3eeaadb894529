/* Timing the named calls of a history, for `bench`. */
#ifndef WC_TRIAL_CALL_STOPWATCH_H
#define WC_TRIAL_CALL_STOPWATCH_H

#include "trial/test.h"

/* Makes the latest frame's call, adds its time to this repetition's, and returns its result. */
wc_cuda_error wc_issue_timed(wc_test *t, const wc_call_spec *spec);

/* Puts the rates, if the test has timed anything, and the device's ceilings in the outcome. */
void wc_stopwatch_finish(wc_test *t);

#endif
