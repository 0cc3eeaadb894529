/* What a slot of a worker shares with the supervisor. It is shared memory, so it outlives a crash:
 * the supervisor then reads which case was running, and whether the pair or the subject was. */
#ifndef WC_TRIAL_SHARED_STATE_H
#define WC_TRIAL_SHARED_STATE_H

#include "base/clock.h"
#include "case/outcome.h"
#include "case/tally.h"
#include "trial/mode.h"

#include <stdatomic.h>

typedef enum {
  WC_PHASE_IDLE,
  WC_PHASE_STARTING, /* opening the device */
  WC_PHASE_PAIR,     /* the pair, its model and the engine */
  WC_PHASE_SUBJECT,
  WC_PHASE_PRINTING /* may wait on a reader for ever */
} wc_phase;

typedef struct {
  _Atomic wc_phase phase;
  _Atomic double since;
  _Atomic bool reported; /* `outcome` is final, though the worker is ending */
  _Atomic uint64_t done; /* cases of the job that passed or were skipped */
  bool renewable,
      renew; /* the worker can reload its subjects; it is asked to, before the next job */
  int32_t device;
  wc_tally tally;
  wc_outcome outcome; /* the outcome and the record are those of the latest case */
  wc_record record;
} wc_shared_state;

static inline void wc_shared_state_enter(wc_shared_state *shared_state, wc_phase phase) {
  shared_state->since = wc_now();
  shared_state->phase = phase;
}

/* Cases first, first + stride, ... of one entry. It stops at the first that does not pass. */
typedef struct {
  size_t entry;
  wc_mode mode;
  uint64_t first, count, stride;
} wc_job;

#endif
