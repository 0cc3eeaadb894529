/* Running saved cases again: one for `replay`, or folders of them before a campaign. */
#ifndef WC_CAMPAIGN_RERUN_H
#define WC_CAMPAIGN_RERUN_H

#include "campaign/result.h"
#include "case/case_file.h"

/* `places` has the entry of each of the case's calls, from the last to the first. A case that
 * failed only at times gets its runs, and then a rate. One that compute-sanitizer found also runs
 * under that tool, if this is a GPU. */
void wc_rerun(wc_worker *worker, const wc_saved_case *saved, const size_t *places,
              wc_result *result);

/* Reruns each .case file under the folders on every entry of its name. An entry for which one does
 * not pass gets its failure or reason in `results`. Returns what the files themselves add. */
wc_exit wc_rerun_folders(const wc_plan *plan, const wc_strings *folders, wc_result *results);

#endif
