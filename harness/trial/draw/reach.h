/* The cases that go where a campaign's ordinary ones do not: past its usual sizes, to the limits of
 * a grid and of shared memory, onto a subject that has never been called, and onto a larger
 * emulated device. They follow the cases that every entry gets. */
#ifndef WC_TRIAL_DRAW_REACH_H
#define WC_TRIAL_DRAW_REACH_H

#include "trial/plan.h"

typedef struct {
  uint64_t size;
  uint32_t
      extent; /* if not 0, the call of wc_extent, from 1, that gets `size`; all else is small */
  bool fresh;
  uint32_t multiprocessors; /* 0 leaves them as they are */
  double patience;          /* the seconds that the case is worth; 0 is the usual timeout */
} wc_reach;

/* NULL if case `index` is an ordinary one. */
const wc_reach *wc_reach_of(wc_backend_kind backend, uint64_t index);

/* The cases for each entry when the user names no number. */
uint64_t wc_default_cases(const wc_plan *plan);

#endif
