/* Looking for the elements of an output that the latest call left as they were. */
#ifndef WC_TRIAL_JUDGE_SURVEY_H
#define WC_TRIAL_JUDGE_SURVEY_H

#include "trial/test.h"

/* Sets the outcome's survey, if the overrides hold that probe. It runs after the pair's test. */
void wc_survey_output(wc_test *t);

#endif
