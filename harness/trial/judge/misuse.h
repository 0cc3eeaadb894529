/* Mistakes of a user's pair that would otherwise look like a fault of the subject, or like a pass.
 * Each ends the test as the pair's error. */
#ifndef WC_TRIAL_JUDGE_MISUSE_H
#define WC_TRIAL_JUDGE_MISUSE_H

#include "trial/test.h"

/* Runs the call's launch function against a stand-in for the subject, while the pair still gets the
 * blame for a crash or a hang. It must call the stand-in, and ask for each array of the frame. */
void wc_dry_launch(wc_test *t, const wc_call_spec *spec);
/* From wc_device. It does nothing outside a rehearsal. */
void wc_note_passed(const wc_array *array);

/* After the test: it must have looked at an output, if there was any. To look at none of its
 * elements is right for some cases, so such a case passes, but counts as empty. */
void wc_check_judged(wc_test *t);

#endif
