/* Calling the subject. */
#ifndef WC_TRIAL_CALL_CALL_H
#define WC_TRIAL_CALL_CALL_H

#include "trial/draw/context.h"

void wc_calls_open(wc_test *t);

/* Like wc_call, for a call of a history. False if it was denied memory and returned an error. */
bool wc_call_once(wc_test *t, const wc_call_spec *spec, wc_call_kind kind);

/* Gives a failure without a message the error that the subject left unread, if there is one. */
void wc_mention_left_error(wc_test *t);

/* Waits for work that a failed test left queued, and destroys its graph. */
void wc_calls_close(wc_test *t);

#endif
