#ifndef WC_TRIAL_CALL_CALL_H
#define WC_TRIAL_CALL_CALL_H

#include "trial/draw/context.h"

/* Like wc_call, for a call of a history. False if it was denied memory and returned an error. */
bool wc_call_once(wc_test *t, const wc_call_spec *spec, wc_call_kind kind);

#endif
