/* The start and the end of a test's judging. */
#ifndef WC_TRIAL_JUDGE_JUDGE_H
#define WC_TRIAL_JUDGE_JUDGE_H

#include "trial/test.h"

void wc_judge_open(wc_test *t);

/* Ends a test that would pass any subject, or that printed nothing for `eval`, as the pair's error.
 * To look at an output but at none of its elements is right for some cases, so such a case passes,
 * and counts as empty. */
void wc_check_judged(wc_test *t);

#endif
