/* Making a failing case smaller while it keeps failing in the same way. The shrinker edits named
 * values and arrays, so a new pair needs none of its own. */
#ifndef WC_SHRINK_SHRINK_H
#define WC_SHRINK_SHRINK_H

#include "shrink/failure.h"

typedef struct {
  wc_failure *failure; /* always holds the smallest case so far */
  wc_worker *worker;
  double deadline;
  uint32_t repeats; /* runs that a candidate gets to fail in */
  bool fresh;       /* a new process for each run, for a subject that keeps state */
  uint64_t adopted;
} wc_shrinker;

void wc_shrink(wc_shrinker *s);

/* ---- Shared by the passes ---- */

bool wc_shrink_may_go_on(const wc_shrinker *s);
/* Adopts the candidate if it fails as the failure does. Frees it either way. */
bool wc_shrink_try(wc_shrinker *s, wc_case *candidate);

/* The second stage: the values in the arrays. */
void wc_shrink_data(wc_shrinker *s);

/* For a history: deleting steps, and giving the keys that they share smaller values. */
void wc_shrink_steps(wc_shrinker *s);
void wc_shrink_keys(wc_shrinker *s);

#endif
