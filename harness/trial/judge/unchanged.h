/* Checks that need no model. They take the latest frame, collected after a call on the real values.
 */
#ifndef WC_TRIAL_JUDGE_UNCHANGED_H
#define WC_TRIAL_JUDGE_UNCHANGED_H

#include "trial/test.h"

/* Ends the test if the call changed an input, unless the subject's traits allow that. */
void wc_check_inputs(wc_test *t);
/* Ends the test with `message` if the call wrote to any of its buffers. */
void wc_check_untouched(wc_test *t, const char *message);
/* One number for each buffer: a hash of an output, 0 for the others. */
void wc_hash_outputs(wc_test *t, uint64_t hashes[WC_MAX_BUFFERS]);

#endif
