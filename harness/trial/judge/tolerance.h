/* The comparison behind wc_expect_within and its kin. */
#ifndef WC_TRIAL_JUDGE_TOLERANCE_H
#define WC_TRIAL_JUDGE_TOLERANCE_H

#include <warpcheck/types.h>

/* Whether `got`, a value of the float type, is within the bound or is the nearest value. */
bool wc_is_close(wc_type type, double expected, double bound, double got);

#endif
