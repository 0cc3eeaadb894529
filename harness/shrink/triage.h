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
} wc_history;

void wc_history_add(wc_history *history, size_t entry, uint64_t index);

/* Shrinks for at most `seconds`; with 0 it runs nothing. A failure that never shows again stays a
 * failure. */
void wc_triage(wc_failure *failure, wc_worker *worker, const wc_history *history, double seconds);

#endif
