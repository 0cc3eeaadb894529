/* The pool of worker processes, as the supervisor sees it: starting a worker, sending it jobs,
 * waiting for them, and saying what became of a case when its worker dies or stops answering.
 *
 * A worker has one or more slots, each a thread that runs one case at a time. The supervisor
 * reaches a slot through its channel: a socket for jobs, and shared state for their outcomes. */
#ifndef WC_WORKER_POOL_H
#define WC_WORKER_POOL_H

#include "base/process.h"
#include "worker/serve.h"

/* What the supervisor has seen of a case's present phase. worker/timeout.c keeps it. */
typedef struct {
  double since;                /* when the phase began */
  double sampled_at, cpu_then; /* the time of the latest sample, and the worker's CPU time then */
  double used, cpu_used;       /* the seconds that count against the limit; those spent computing */
  uint64_t exits, steps;       /* of the emulator's work */
  double exit_at, step_at;     /* `used` when those last changed */
} wc_phase_clock;

typedef struct {
  int socket;
  wc_shared_state *shared_state;
  bool busy;
  bool finished; /* its job was over when the worker was restarted, and no event has said so yet */
  wc_job job;
  const wc_case *overrides; /* NULL if the worker runs a function */
  wc_phase_clock clock;
} wc_channel;

/* What only a worker that starts by exec has. */
typedef struct {
  const wc_strings *launcher; /* NULL for a forked worker */
  double tool_seconds;
  double started;
  int startup_file, log_file;
  wc_process_result result;
} wc_exec_state;

typedef struct {
  const wc_plan *plan;
  wc_worker_options options;
  double timeout;       /* the plan's, unless changed */
  pid_t pid;            /* 0 while it is not running; it starts with the first job */
  wc_channel *channels; /* one for each slot */
  wc_exec_state exec;
} wc_worker;

uint32_t wc_core_count(void);

/* A worker that is forked from this process. */
wc_worker wc_worker_new(const wc_plan *plan, int32_t device, uint32_t slots, bool quiet);

/* A worker with one slot that is this program started afresh, by the command `launcher` if that is
 * not empty. The launcher may be a tool such as compute-sanitizer, which slows every case and
 * chooses the exit code. `tool_seconds` is then above 0 and limits the worker's whole life: no case
 * is timed, and none is blamed if the worker is lost. */
wc_worker wc_worker_new_exec(const wc_plan *plan, int32_t device, const wc_strings *launcher,
                             double tool_seconds);

void wc_worker_free(wc_worker *worker);

/* Starts the worker, if it is not running, and makes the slot's channel busy with the job.
 * `overrides` must last until the job is over, since a new worker may have to go on with it. */
void wc_worker_send(wc_worker *worker, uint32_t slot, const wc_job *job, const wc_case *overrides);

/* Forks a worker of one slot that runs `function` and takes no jobs. Its channel is busy until the
 * function returns or the process ends. The phase in its shared state sets its time limit. */
void wc_worker_call(wc_worker *worker, void (*function)(void *context, wc_shared_state *),
                    void *context);

/* Kills it. Its channels stay as they are, so that the caller sees which were busy and how far. */
void wc_worker_stop(wc_worker *worker);

/* Sends SIGTERM to workers that run a function, and waits while they clean up. */
void wc_workers_terminate(wc_worker *workers, size_t count);

/* Lets a worker that runs under a tool end by itself, and appends what the tool printed. */
wc_process_result wc_worker_close(wc_worker *worker, wc_text *output);

/* Makes the next job meet subjects that have never been called, if need be in a new process. */
void wc_worker_refresh(wc_worker *worker);

/* Makes the next job run on that device. */
void wc_worker_move(wc_worker *worker, int32_t device);

typedef struct {
  wc_worker *worker; /* NULL if nothing happened */
  uint32_t slot;
  /* The worker is gone. Each of its busy channels has an outcome, which is WC_ABANDONED where the
   * cause is known to lie in another. */
  bool lost;
} wc_event;

/* Whether a case has used half of its time. Calls share the device and its driver, and can starve
 * one another. So a case's time runs only while no other case makes progress, and the caller must
 * send no job while this is true. */
bool wc_workers_are_late(const wc_worker *workers, size_t count);

/* Waits a short while for a job to end. The caller clears the channel's `busy`. */
wc_event wc_workers_wait(wc_worker *workers, size_t count);

/* Waits for the jobs of workers that have one slot. After Ctrl-C a verdict is WC_ABANDONED. */
void wc_workers_finish(wc_worker *workers, size_t count);

/* Runs one case on the first slot and waits for it in that way. */
const wc_shared_state *wc_worker_run(wc_worker *worker, size_t entry, wc_mode mode, uint64_t index,
                                     const wc_case *overrides);

#endif
