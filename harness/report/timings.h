/* The figures of `bench` for the variants of one algorithm at one point. */
#ifndef WC_REPORT_TIMINGS_H
#define WC_REPORT_TIMINGS_H

#include "case/outcome.h"
#include "subject/entry.h"

#include <jansson.h>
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

/* The caller frees the row's name. */
char *wc_timing_label(const wc_timings *timings, const wc_timing_row *row);
/* The entry without its variant, and the point, on a line that is left open. */
void wc_print_point(FILE *stream, const wc_timings *timings);

void wc_print_timings(FILE *stream, const wc_timings *timings);
/* Appends an object for each row to the array `rows`. */
void wc_add_timings(json_t *rows, const wc_timings *timings);
/* Those objects, one a line. */
void wc_print_timings_json(FILE *stream, const wc_timings *timings);

#endif
