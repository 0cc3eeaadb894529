/* Overrides that turn a run into an experiment on a failure. They are no draws, so they never reach
 * a record or a case file. shrink/explain.c sets them. */
#ifndef WC_CASE_PROBE_H
#define WC_CASE_PROBE_H

#include "case/case.h"

#include <stdlib.h>

/* The members of wc_absent_lanes, in base/absent_lanes.h. */
#define WC_PROBE_FILLED_SHUFFLES "?filled-shuffles"
#define WC_PROBE_SHUFFLE_BYTE "?shuffle-byte"
#define WC_PROBE_REPORTED_SHUFFLE "?reported-shuffle"

/* Each array that is not `aligned` lies this many bytes past a page's start; or every array does.
 */
#define WC_PROBE_OFFSET "?offset"
#define WC_PROBE_ALL_OFFSETS "?all-offsets"

/* The outcome's `survey` describes the output of this name, from this element on. */
#define WC_PROBE_SURVEY "?survey"
#define WC_PROBE_SURVEY_FROM "?survey-from"

/* 0 if the probe is not set. */
static inline uint64_t wc_probe_number(const wc_case *overrides, const char *probe) {
  const char *text = wc_case_setting(overrides, probe);
  return text ? strtoull(text, NULL, 10) : 0;
}

#endif
