/* Checks of a call that run no kernel: sizes too large to allocate, and arguments to refuse. */
#ifndef WC_TRIAL_CALL_REFUSALS_H
#define WC_TRIAL_CALL_REFUSALS_H

#include "trial/test.h"

/* Asks for the scratch of sizes around 2^32, and fails if the answer has wrapped. */
void wc_check_huge_queries(wc_test *t, const wc_call_spec *spec);

/* Makes the call with that much scratch. It must give cudaErrorInvalidValue and write nothing. */
void wc_check_refusal(wc_test *t, const wc_call_spec *spec, size_t scratch_bytes, const char *why);

#endif
