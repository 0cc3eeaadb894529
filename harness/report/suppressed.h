/* A report's account of the suppressions: how much each line has hidden. */
#ifndef WC_REPORT_SUPPRESSED_H
#define WC_REPORT_SUPPRESSED_H

#include "subject/suppressions.h"

#include <jansson.h>

/* Sets "suppressions", if there are any. */
void wc_set_suppressions(json_t *report, const wc_suppressions *all);
/* Adds a shard's counts to those of a merged report. */
void wc_add_suppressions(json_t *report, const json_t *shard);
/* A sentence for each line. */
void wc_tell_suppressions(const json_t *report, wc_strings *lines);

#endif
