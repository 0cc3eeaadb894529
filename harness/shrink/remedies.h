/* Trying the traits that might put a failure out of scope, so that only those that do are advised.
 */
#ifndef WC_SHRINK_REMEDIES_H
#define WC_SHRINK_REMEDIES_H

#include "shrink/experiment.h"

/* Sets what is cured, and the alignment, in the failure's explanation. */
void wc_try_remedies(const wc_experiment *e);

#endif
