/* The supervisor's side of fuzzing, as wc_campaign is of a campaign. Each worker runs a libFuzzer
 * of its own over all entries; they share what they find through the corpus folder. */
#ifndef WC_TOOLS_FUZZ_SUPERVISOR_H
#define WC_TOOLS_FUZZ_SUPERVISOR_H

#include "campaign/campaign.h"
#include "tools/fuzz/inputs.h"

/* Goes on until the plan's time is over, every entry has its cases or its verdict, or libFuzzer
 * ends. A failure is triaged, and closes only its own entry. */
void wc_fuzz(const wc_plan *plan, const wc_fuzzer *fuzzer, wc_result *results,
             const wc_watch *watch);

#endif
