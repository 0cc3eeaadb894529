/* Timing a call, for `bench`. */
#ifndef WC_TRIAL_CALL_MEASURE_H
#define WC_TRIAL_CALL_MEASURE_H

#include "trial/test.h"

/* Times the call of the test's frame, puts the figures in the outcome and ends the test. */
_Noreturn void wc_time_call(wc_test *t, const wc_call_spec *spec);

/* Sorts `seconds` and sets the median and the spread. */
void wc_summarize_times(double *seconds, size_t count, wc_timing *timing);

#endif
