/* The state that the shrinking passes share, and how they try a candidate. */
#ifndef WC_SHRINK_SHRINKER_H
#define WC_SHRINK_SHRINKER_H

#include "shrink/failure.h"

typedef struct {
  wc_failure *failure; /* always holds the smallest case so far */
  wc_worker *worker;
  double deadline;
  uint32_t repeats; /* how many runs a candidate gets in which to fail */
  bool fresh;       /* a new process for each run, for a subject that keeps state */
  uint64_t adopted; /* how many candidates have failed and been kept */
} wc_shrinker;

bool wc_shrink_may_go_on(const wc_shrinker *s);

/* Adopts the candidate if it fails as the failure does. Frees it either way. */
bool wc_shrink_try(wc_shrinker *s, wc_case *candidate);

#endif
