/* A sample of cases under each of compute-sanitizer's tools. */
#ifndef WC_CAMPAIGN_SANITIZE_H
#define WC_CAMPAIGN_SANITIZE_H

#include "campaign/result.h"

/* For each entry that has passed so far: adds a finding as its failure, and makes it not-run if a
 * tool is missing or does not work. */
void wc_sanitize(const wc_plan *plan, wc_result *results);

/* Runs one case under one tool, and adds to `result` in the same way. */
void wc_sanitize_case(const wc_plan *plan, size_t entry, const wc_case *c, const char *tool,
                      wc_result *result);

#endif
