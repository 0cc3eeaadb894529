/* Which cases run the subject's jittered library, whose threads sleep at random places. */
#ifndef WC_TRIAL_DRAW_JITTER_H
#define WC_TRIAL_DRAW_JITTER_H

#include "trial/test.h"

#define WC_JITTER_DRAW "jitter"

/* The seed of the sleeps, or 0 for the subject as it was compiled. It holds for all calls of the
 * case, and is recorded only if it is drawn or the overrides name it. */
uint64_t wc_draw_jitter(wc_test *t);

#endif
