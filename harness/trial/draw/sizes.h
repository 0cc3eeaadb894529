/* Which sizes a campaign tries. */
#ifndef WC_TRIAL_DRAW_SIZES_H
#define WC_TRIAL_DRAW_SIZES_H

#include "trial/plan.h"

/* The size of case `index`, if it has a fixed one. Most early cases do, so that no seed misses the
 * edge cases. */
bool wc_fixed_size(wc_backend_kind backend, wc_tier tier, uint64_t index, uint64_t *size);

/* The cases for each entry when the user names no number. */
uint64_t wc_default_cases(const wc_plan *plan);

#endif
