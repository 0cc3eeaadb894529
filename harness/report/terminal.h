/* What a person sees while a run goes on, and at its end. */
#ifndef WC_REPORT_TERMINAL_H
#define WC_REPORT_TERMINAL_H

#include "campaign/result.h"

#include <jansson.h>
#include <stdio.h>

/* Prints text that may be a user's, such that no terminal or CI runner obeys it. */
void wc_print_line(FILE *stream, const char *heading, const char *raw);

/* Prints a result of a report: one line for an entry that passed or did not run, and the whole
 * description of a failure. `replay` may be NULL. */
void wc_print_result(FILE *stream, const json_t *result, const char *replay);

void wc_print_summary(const wc_plan *plan, const wc_result *results, double seconds);

/* On a terminal, one line that rewrites itself; elsewhere a plain line now and then. */
typedef struct {
  double start, shown;
  bool on_screen;
} wc_progress;

/* Shows the text and the seconds so far, if a line is due. */
void wc_progress_print(wc_progress *progress, const char *format, ...) WC_PRINTF(2, 3);
void wc_progress_show(wc_progress *progress, const wc_plan *plan, const wc_result *results,
                      size_t finished, const char *activity);
void wc_progress_clear(wc_progress *progress);

#endif
