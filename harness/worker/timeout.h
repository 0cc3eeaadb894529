/* How long a case may take, and whether one that takes longer hangs or is only slow.
 *
 * A case is charged for the time that its worker computes or sleeps, but not for the time that it
 * waits for a core. When that passes the limit, the case is too slow rather than hung if:
 *
 * - threads of its kernels are still ending, which only the emulator can tell; or
 * - a somewhat smaller case of the same entry took so long that this one was bound to take longer.
 *
 * On the emulator, threads that keep running without ending are judged by their steps. */
#ifndef WC_WORKER_TIMEOUT_H
#define WC_WORKER_TIMEOUT_H

#include "worker/pool.h"

typedef enum { WC_IN_TIME, WC_TOO_SLOW, WC_OVERDUE } wc_timeliness;

/* The seconds that the channel's case may stay in its present phase, under that --timeout. */
double wc_time_limit(const wc_worker *worker, const wc_channel *channel, double timeout);

/* Brings the clock of a busy channel up to date, and judges its case. */
wc_timeliness wc_check_time(const wc_worker *worker, wc_channel *channel);

/* Whether the case has used half of its time, with no sign of progress. */
bool wc_is_late(const wc_worker *worker, const wc_channel *channel);

/* Skips a case that is too slow, once its worker has been stopped. */
void wc_skip_slow_case(const wc_channel *channel);

#endif
