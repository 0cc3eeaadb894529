/* From a case that failed once to a small one that fails again, with its cause and its rate. */
#ifndef WC_SHRINK_TRIAGE_H
#define WC_SHRINK_TRIAGE_H

#include "shrink/failure.h"

/* The latest cases that a worker ran, oldest first. */
typedef struct {
  size_t count;
  struct {
    size_t entry;
    uint64_t index;
  } cases[WC_MAX_BEFORE];
} wc_recent_cases;

void wc_recent_cases_add(wc_recent_cases *recent, size_t entry, uint64_t index);

/* Shrinks for at most `seconds`; with 0 it runs nothing. A failure that never shows again stays a
 * failure. */
void wc_triage(wc_failure *failure, wc_worker *worker, const wc_recent_cases *recent,
               double seconds);

#endif
