/* Compares a bench with an earlier one. Times depend on the day, so only the ratios between entries
 * that were timed side by side count. Rows are those of `bench --json`. */
#ifndef WC_REPORT_BASELINE_H
#define WC_REPORT_BASELINE_H

#include "base/json.h"

#include <stdio.h>

/* The rows of a file of JSON lines, or of a bench's report.json. NULL at an error. */
json_t *wc_baseline_load(const char *path, wc_error *error);

/* Warns of each ratio that has dropped, and prints a summary. Nothing is proven if no ratio could
 * be compared, or if the noise could hide a large drop. */
wc_exit wc_compare_with_baseline(FILE *stream, const json_t *rows, const json_t *baseline);

#endif
