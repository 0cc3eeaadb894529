/* What a slot of a worker shares with the supervisor. It is shared memory, so it outlives a crash:
 * the supervisor then reads which case was running, and whether the pair or the subject was. */
#ifndef WC_TRIAL_SHARED_STATE_H
#define WC_TRIAL_SHARED_STATE_H

#include "base/clock.h"
#include "base/work.h"
#include "case/outcome.h"
#include "case/tally.h"
#include "trial/mode.h"
#include "trial/pace.h"

#include <stdatomic.h>
#include <stdio.h>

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
      renew;         /* the worker can reload its subjects; it is asked to, before the next job */
  _Atomic bool stop; /* the job is to end after the case that is running */
  _Atomic bool restart; /* the worker is ending, and a new one is to go on with its jobs */
  /* If not 0, the case is one that a campaign can do without, and is worth only so many seconds. */
  _Atomic double patience;
  bool replacing;      /* such a case was given up, and an ordinary one takes its place */
  double longest_call; /* of the latest case, in seconds */
  wc_work work;        /* in the present phase */
  wc_pace *paces;      /* one for each entry; NULL outside a campaign */
  int32_t device;
  wc_tally tally;
  wc_outcome outcome; /* the outcome and the record are those of the latest case */
  wc_record record;
} wc_shared_state;

static inline void wc_shared_state_enter(wc_shared_state *shared_state, wc_phase phase) {
  const double now = wc_now(), seconds = now - shared_state->since;
  if (shared_state->phase == WC_PHASE_SUBJECT && seconds > shared_state->longest_call)
    shared_state->longest_call = seconds;
  shared_state->since = now;
  shared_state->work = (wc_work){0};
  shared_state->phase = phase;
}

/* Skips the running case, whose worker will not finish it. */
static inline void wc_shared_state_skip(wc_shared_state *shared_state, const char *why) {
  shared_state->outcome = (wc_outcome){.verdict = WC_SKIPPED};
  snprintf(shared_state->outcome.message, sizeof shared_state->outcome.message, "%s", why);
  wc_tally_skip(&shared_state->tally, &shared_state->record);
  shared_state->replacing = shared_state->patience > 0;
  shared_state->done += !shared_state->replacing;
}

/* Cases first, first + stride, ... of one entry. It stops at the first that does not pass. */
typedef struct {
  size_t entry;
  wc_mode mode;
  uint64_t first, count, stride;
} wc_job;

#endif
