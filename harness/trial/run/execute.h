/* Running one case, from its seed to its verdict. */
#ifndef WC_TRIAL_RUN_EXECUTE_H
#define WC_TRIAL_RUN_EXECUTE_H

#include "device/slot.h"
#include "trial/setup.h"

/* Runs case `index`. Its outcome and record are left in the shared state, and counted there.
 * Returns false, having run nothing, if the case needs a new process. */
bool wc_execute(const wc_setup *setup, wc_slot *slot, uint64_t index);

#endif
