/* Histories: the object that their calls work on, and the log of calls that a failure shows. */
#ifndef WC_TRIAL_CALL_HISTORY_H
#define WC_TRIAL_CALL_HISTORY_H

#include "trial/test.h"

/* True between wc_create and wc_destroy. */
bool wc_has_object(const wc_test *t);

#endif
