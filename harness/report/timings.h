/* The figures of `bench`, as a table or as JSON. */
#ifndef WC_REPORT_TIMINGS_H
#define WC_REPORT_TIMINGS_H

#include "report/timing_rows.h"

#include <jansson.h>

void wc_print_timings(FILE *stream, const wc_timings *timings);
/* Appends an object for each row to the array `rows`. */
void wc_add_timings(json_t *rows, const wc_timings *timings);
/* Prints those objects, one on each line. */
void wc_print_timings_json(FILE *stream, const wc_timings *timings);

#endif
