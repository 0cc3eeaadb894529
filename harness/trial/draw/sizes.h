/* Which sizes a campaign tries. */
#ifndef WC_TRIAL_DRAW_SIZES_H
#define WC_TRIAL_DRAW_SIZES_H

#include "trial/draw/reach.h"

/* The size of case `index`, if it has a fixed one. Most early cases do, so that no seed misses the
 * edge cases. */
bool wc_fixed_size(wc_backend_kind backend, wc_tier tier, uint64_t index, uint64_t *size);

/* Where the next call is to reach, or NULL if its sizes are ordinary ones. */
const wc_reach *wc_case_reach(const wc_test *t);

/* What wc_size and wc_extent would draw, for a test that records its sizes by itself. */
uint64_t wc_propose_size(wc_test *t, uint64_t least, uint64_t most);
uint64_t wc_propose_extent(wc_test *t, uint64_t each, uint64_t most);

/* In half of the cases that have no fixed size, this proposes several sizes of like magnitude, so
 * that a tiled kernel gets more than one tile along each. Otherwise it is false. */
bool wc_propose_balanced(wc_test *t, size_t count, uint64_t *sizes);

/* Sets the size of the case after the draw `name`; `most` is the largest that it could have been.
 * Once a size has proved too slow, this skips a campaign's cases that are as large. */
void wc_note_size(wc_test *t, const char *name, uint64_t size, uint64_t most);

#endif
