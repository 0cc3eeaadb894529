/* Whose fault it is when a case's worker crashes or runs out of time. */
#ifndef WC_WORKER_BLAME_H
#define WC_WORKER_BLAME_H

#include "worker/pool.h"

/* Gives an outcome to each channel of a worker that has ended with the wait status `status`.
 * `overdue` is the limit that `slot` passed, or 0 if the worker died. Returns the slot at fault. */
uint32_t wc_blame(wc_worker *worker, uint32_t slot, int status, double overdue);

#endif
