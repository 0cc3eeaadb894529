/* The figures of `bench` for histories: a column for each named timing and figure. */
#ifndef WC_REPORT_RATES_H
#define WC_REPORT_RATES_H

#include "base/json.h"
#include "report/timing_rows.h"

void wc_print_rates(FILE *stream, const wc_timings *timings);
json_t *wc_rates_json(const wc_rates *rates);

#endif
