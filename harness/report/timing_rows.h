/* What `bench` measured for the variants of one algorithm at one point. */
#ifndef WC_REPORT_TIMING_ROWS_H
#define WC_REPORT_TIMING_ROWS_H

#include "case/outcome.h"
#include "subject/entry.h"

#include <stdio.h>

typedef struct {
  const wc_entry *entry;
  wc_timing timing;
  wc_rates rates; /* of a history, which has no `timing` */
} wc_timing_row;

typedef struct {
  const char *device;
  const wc_case *point;
  const wc_timing_row *rows;
  size_t count;
} wc_timings;

/* The row's name in a table. The caller frees it. */
char *wc_timing_label(const wc_timings *timings, const wc_timing_row *row);
/* Starts a table's heading with the algorithm and the point's settings, and leaves the line open.
 */
void wc_print_point(FILE *stream, const wc_timings *timings);

#endif
