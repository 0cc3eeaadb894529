/* A worker's side: the only kind of process that loads a backend and a subject. */
#ifndef WC_WORKER_SERVE_H
#define WC_WORKER_SERVE_H

#include "trial/draw/choices.h"
#include "trial/plan.h"
#include "trial/shared_state.h"

/* The worker's end of a channel. */
typedef struct {
  int socket; /* jobs and their cases come in; one byte goes out when a job is over */
  wc_shared_state *shared_state;
} wc_channel_end;

typedef struct {
  int32_t device;
  uint32_t slots;
  uint32_t threads; /* how many each slot may use to judge a result */
  bool quiet;       /* drop what the subject prints */
} wc_worker_options;

/* Serves each channel on a thread of its own, until one is closed. */
_Noreturn void wc_serve(const wc_plan *plan, const wc_worker_options *options,
                        const wc_channel_end *channels);

/* For a worker whose cases come from a fuzzer in the same process: it opens the backend once, and
 * then runs one case at a time. The outcome is in the shared state, and a fatal one ends the
 * process. */
void wc_serve_open(const wc_plan *plan, const wc_worker_options *options,
                   wc_shared_state *shared_state);
void wc_serve_choices(size_t entry, const wc_choices *choices);

#endif
