#include "shrink/experiment.h"

#include "base/mix.h"

#include <string.h>

enum { EXPECTED_FAILURES = 6, MOST_RUNS = 48 };

const wc_outcome *wc_experiment_run(const wc_experiment *e, wc_case *variation) {
  static const wc_outcome abandoned = {.verdict = WC_ABANDONED};
  const wc_outcome *outcome = &abandoned;
  if (wc_now() < e->deadline && !wc_interrupted()) {
    wc_worker_refresh(e->worker);
    outcome = &wc_failure_run(e->failure, e->worker, WC_MODE_SHRINK, variation)->outcome;
  }
  wc_case_free(variation);
  return outcome;
}

bool wc_experiment_passes(const wc_experiment *e, wc_case *variation) {
  const wc_failure *failure = e->failure;
  const uint64_t runs =
      failure->seen == failure->tries
          ? 1
          : wc_min(MOST_RUNS, EXPECTED_FAILURES * (uint64_t)failure->tries / failure->seen);
  bool passes = true;
  for (uint64_t i = 0; passes && i < runs; i++) {
    wc_case copy = wc_case_copy(variation);
    passes = wc_experiment_run(e, &copy)->verdict == WC_PASSED;
  }
  wc_case_free(variation);
  return passes;
}

static bool diffs_differ(const wc_diff *a, const wc_diff *b) {
  bool differ = a->count != b->count;
  for (uint32_t i = 0; !differ && a->count && i < a->kept; i++)
    differ = a->items[i].index != b->items[i].index || a->items[i].got.bits != b->items[i].got.bits;
  return differ;
}

bool wc_results_differ(const wc_outcome *a, const wc_outcome *b) {
  return wc_verdicts[a->verdict].is_judgement && wc_verdicts[b->verdict].is_judgement &&
         (a->verdict != b->verdict || strcmp(a->message, b->message) != 0 ||
          diffs_differ(&a->diff, &b->diff));
}
