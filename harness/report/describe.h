/* A failure in words, for every kind of report. */
#ifndef WC_REPORT_DESCRIBE_H
#define WC_REPORT_DESCRIBE_H

#include "base/text.h"
#include "shrink/failure.h"

#include <jansson.h>

typedef struct {
  wc_strings what;     /* lines: the message, then the differences */
  wc_strings places;   /* lines: "my.cu:31: block 0, thread 5 writes 4 bytes" */
  json_t *sources;     /* the source around each place, or else around the entry point */
  char *smallest;      /* the case */
  wc_strings call_log; /* lines: the calls of a history */
  wc_strings needs;
} wc_description;

wc_description wc_describe(const wc_plan *plan, const wc_failure *failure);
void wc_description_free(wc_description *description);

/* Adds who does what there: "block 2, thread 7 reads 4 bytes". */
void wc_describe_site(const wc_site *site, wc_text *act);

#endif
