/* Which sizes a campaign tries. */
#ifndef WC_TRIAL_DRAW_SIZES_H
#define WC_TRIAL_DRAW_SIZES_H

#include "trial/draw/reach.h"

/* The size of case `index`, if it has a fixed one. Most early cases do, so that no seed misses the
 * edge cases. */
bool wc_fixed_size(wc_backend_kind backend, wc_tier tier, uint64_t index, uint64_t *size);

/* Where the next call is to reach, or NULL if its sizes are ordinary ones. */
const wc_reach *wc_case_reach(const wc_test *t);

/* Sets the size of the case after the draw `name`; `most` is the largest that it could have been.
 * Once a size has proved too slow, this skips a campaign's cases that are as large. */
void wc_note_size(wc_test *t, const char *name, uint64_t size, uint64_t most);

#endif
