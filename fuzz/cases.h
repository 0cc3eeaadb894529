/* The committed corpus is case files, which outlive changes to the generators and replay on either
 * backend. Those that a fuzzer found also hold its input, under "fuzz-input", to seed the next. */
#ifndef WC_FUZZ_CASES_H
#define WC_FUZZ_CASES_H

#include "trial/plan.h"

/* Saves the case that the input has just run, if it passed. */
bool export_case(const char *folder, const wc_plan *plan, const uint8_t *data, size_t size,
                 wc_error *error);

/* Writes to `corpus` the input of each case file in `folder` whose entry the plan has. */
bool import_cases(const char *folder, const wc_plan *plan, const char *corpus, wc_error *error);

#endif
