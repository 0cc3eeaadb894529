/* Running saved cases again: one for `replay`, or folders of them before a campaign. */
#ifndef WC_CAMPAIGN_RERUN_H
#define WC_CAMPAIGN_RERUN_H

#include "campaign/result.h"
#include "case/case_file.h"

/* Runs a saved case. `places` has the entry of each of its calls, from the last call to the first.
 * A case that failed only at times is repeated as often as its file asks, to measure its rate of
 * failure. One that compute-sanitizer found also runs under that tool, if this is a GPU. */
void wc_rerun(wc_worker *worker, const wc_saved_case *saved, const size_t *places,
              wc_result *result);

typedef struct {
  size_t replayed, for_others; /* case files that name one of the plan's entries, and the rest */
  bool readable;               /* false if a warning has named a folder or a file that is not */
} wc_regression_counts;

/* Reruns each .case file under the folders on every entry of its name. An entry for which one does
 * not pass gets its failure or reason in `results`. */
wc_regression_counts wc_rerun_folders(const wc_plan *plan, const wc_strings *folders,
                                      wc_result *results);

/* Whether a case there needs a schedule that only the source front end repeats. */
bool wc_folders_hold_source_schedule(const wc_strings *folders);

#endif
