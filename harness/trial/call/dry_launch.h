/* Finding mistakes in a pair's launch function, which would look like faults of the subject. */
#ifndef WC_TRIAL_CALL_DRY_LAUNCH_H
#define WC_TRIAL_CALL_DRY_LAUNCH_H

#include "trial/test.h"

/* Runs the launch function against a stand-in for the subject, while the pair still gets the blame
 * for a crash or a hang. It must call the stand-in, and ask for each array of the latest frame. */
void wc_dry_launch(wc_test *t, const wc_call_spec *spec);

#endif
