/* The findings that the user has chosen to live with. A line of their files is KIND PLACE REASON.
 */
#ifndef WC_SUBJECT_SUPPRESSIONS_H
#define WC_SUBJECT_SUPPRESSIONS_H

#include "base/finding.h"
#include "base/text.h"

typedef struct {
  char *origin; /* "known.txt:3" */
  wc_fault_kind kind;
  char *place, *reason;
  char *glob;    /* the place without its line */
  uint32_t line; /* or 0 for any */
} wc_suppression;

typedef struct {
  wc_suppression *items;
  size_t count;
  wc_counter *counts; /* of what each has suppressed, shared with the children forked later */
} wc_suppressions;

/* Start from a zeroed one, and free it also after an error. */
bool wc_suppressions_load(wc_suppressions *all, const wc_strings *paths, wc_error *error);
void wc_suppressions_free(wc_suppressions *all);

/* To a worker that is another program. It gets what decides a match, and its counts stay its own.
 */
bool wc_suppressions_send(int file, const wc_suppressions *all);
bool wc_suppressions_receive(int file, wc_suppressions *all);

/* Both take NULL for no suppressions. */
bool wc_may_suppress(const wc_suppressions *all, wc_fault_kind kind);
/* The counter of the first that matches, or NULL. `line` is 0 for a place that has none. */
wc_counter *wc_suppression_of(const wc_suppressions *all, wc_fault_kind kind, const char *file,
                              uint32_t line);

#endif
