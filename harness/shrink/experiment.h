/* Running variations of a failure's final case, to learn what it depends on. None is adopted. */
#ifndef WC_SHRINK_EXPERIMENT_H
#define WC_SHRINK_EXPERIMENT_H

#include "shrink/failure.h"

typedef struct {
  wc_failure *failure;
  wc_worker *worker;
  double deadline;
} wc_experiment;

/* Runs `variation` on a freshly loaded subject, and frees it. Past the deadline the verdict is
 * WC_ABANDONED. The outcome holds until the worker's next run. */
const wc_outcome *wc_experiment_run(const wc_experiment *e, wc_case *variation);

/* Whether it passes so often that the failure would have shown. Frees `variation`. */
bool wc_experiment_passes(const wc_experiment *e, wc_case *variation);

/* Whether both are verdicts on the subject, and tell of different results. */
bool wc_results_differ(const wc_outcome *a, const wc_outcome *b);

#endif
