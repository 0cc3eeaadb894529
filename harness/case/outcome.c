#include "case/outcome.h"

#include "base/error.h"

#include <string.h>

const wc_verdict_info wc_verdicts[] = {
    [WC_PASSED] = {.rank = 0, .is_judgement = true},
    [WC_FAILED] = {.rank = 1, .is_judgement = true},
    [WC_SKIPPED] = {.rank = 2},
    [WC_REJECTED] = {.rank = 3, .is_error = true},
    [WC_UNABLE] = {.rank = 4, .is_error = true, .taints_worker = true},
    [WC_PAIR_ERROR] = {.rank = 5, .is_error = true, .taints_worker = true},
    [WC_ABANDONED] = {.rank = 6, .is_error = true, .taints_worker = true},
};

void wc_diff_add(wc_diff *diff, const wc_difference *difference) {
  wc_difference all[WC_COUNT(diff->items) + 1];
  uint32_t at = diff->kept;
  memcpy(all, diff->items, sizeof diff->items);
  for (; at > 0 && all[at - 1].index > difference->index; at--)
    all[at] = all[at - 1];
  all[at] = *difference;
  if (diff->kept == WC_COUNT(diff->items)) /* drop the one between the first few and the last few */
    memmove(&all[WC_FIRST_DIFFERENCES], &all[WC_FIRST_DIFFERENCES + 1],
            WC_LAST_DIFFERENCES * sizeof *all);
  else
    diff->kept++;
  memcpy(diff->items, all, sizeof diff->items);
  diff->count++;
}

void wc_outcome_merge(wc_outcome *outcome, const wc_outcome *part) {
  const double model_seconds = outcome->timing.model_seconds + part->timing.model_seconds;
  const bool same_array =
      outcome->diff.count && part->diff.count && strcmp(outcome->diff.array, part->diff.array) == 0;
  if (same_array && outcome->verdict == WC_FAILED && part->verdict == WC_FAILED) {
    for (uint32_t i = 0; i < part->diff.kept; i++)
      wc_diff_add(&outcome->diff, &part->diff.items[i]);
    outcome->diff.count += part->diff.count - part->diff.kept;
  } else if (wc_outranks(part->verdict, outcome->verdict))
    *outcome = *part;
  outcome->timing.model_seconds = model_seconds;
}
