/* Which sizes a campaign tries. */
#ifndef WC_ENGINE_SIZES_H
#define WC_ENGINE_SIZES_H

#include "engine/plan.h"

/* The first cases of a campaign have fixed sizes, so that no seed misses them. False past those. */
bool wc_fixed_size(wc_backend_kind backend, wc_tier tier, uint64_t index, uint64_t *size);

/* The cases for each entry when the user names no number. */
uint64_t wc_default_cases(const wc_plan *plan);

#endif
