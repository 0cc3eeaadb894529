/* Converts the counts of an entry's cases, by size and pattern, between a tally and a report. */
#ifndef WC_REPORT_TRIED_H
#define WC_REPORT_TRIED_H

#include "case/tally.h"

#include <jansson.h>

const char *wc_pattern_name(uint32_t pattern);

json_t *wc_tried_json(const wc_tally *tally);
/* Adds the counts of a report's result. */
void wc_tally_add_json(wc_tally *tally, const json_t *result);

#endif
