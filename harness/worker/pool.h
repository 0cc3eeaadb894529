/* The supervisor's hold on a worker process: starting it, handing it jobs, and telling what became
 * of a case when it dies or stops answering. */
#ifndef WC_WORKER_POOL_H
#define WC_WORKER_POOL_H

#include "worker/serve.h"

#include <sys/types.h>

typedef struct {
  int socket;
  wc_shared_state *shared_state;
  bool busy;
  wc_job job;
} wc_channel;

typedef struct {
  const wc_plan *plan;
  wc_worker_options options;
  double timeout;       /* the plan's, unless changed */
  pid_t pid;            /* 0 while it is not running; it starts with the first job */
  wc_channel *channels; /* one for each slot */
} wc_worker;

uint32_t wc_core_count(void);

wc_worker wc_worker_new(const wc_plan *plan, int32_t device, uint32_t slots, bool quiet);
void wc_worker_free(wc_worker *worker);

/* Kills it. Its channels stay as they are, so that the caller sees which were busy and how far. */
void wc_worker_stop(wc_worker *worker);

/* Makes the next job meet subjects that have never been called, if need be in a new process. */
void wc_worker_refresh(wc_worker *worker);

/* Its next job runs on that device. */
void wc_worker_move(wc_worker *worker, int32_t device);

void wc_worker_send(wc_worker *worker, uint32_t slot, const wc_job *job, const wc_case *overrides);

typedef struct {
  wc_worker *worker; /* NULL: nothing happened */
  uint32_t slot;
  /* The worker is gone. Each of its busy channels has an outcome, which is WC_ABANDONED where the
   * cause is known to lie in another. */
  bool lost;
} wc_event;

/* Calls share the device and its driver, and can starve one another. So a case's time runs only
 * while no other case moves on, and no job may be sent while this is true. */
bool wc_workers_are_late(const wc_worker *workers, size_t count);

/* Waits a short while for a job to end. The caller clears the channel's `busy`. */
wc_event wc_workers_wait(wc_worker *workers, size_t count);

/* Waits for the jobs of workers that have one slot. After Ctrl-C a verdict is WC_ABANDONED. */
void wc_workers_finish(wc_worker *workers, size_t count);

/* Runs one case on the first slot and waits for it in that way. */
const wc_shared_state *wc_worker_run(wc_worker *worker, size_t entry, wc_mode mode, uint64_t index,
                                     const wc_case *overrides);

#endif
