#include "tools/mutate/tasks.h"

#include "base/memory.h"
#include "base/mix.h"
#include "worker/pool.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* One worker's task. It lies in shared memory, so that the worker can fill in the result. */
typedef struct {
  const wc_mutant_tasks *tasks;
  size_t task;
  wc_mutant_result result;
} assignment;

static void work(void *context, wc_shared_state *shared_state) {
  assignment *own = context;
  wc_shared_state_enter(shared_state, WC_PHASE_IDLE); /* the task limits its own cases' time */
  wc_catch_interrupts(); /* so that it stops its compiler and removes its files */
  own->result = (wc_mutant_result){0};
  own->tasks->work(own->tasks->context, own->task, &own->result);
  if (wc_interrupted())
    _exit(WC_EXIT_NOT_PROVEN);
}

/* Gives each idle worker a task while there are any. Returns whether a worker is busy. */
static bool assign(const wc_mutant_tasks *tasks, wc_worker *workers, assignment *assignments,
                   size_t count) {
  bool busy = false;
  for (size_t i = 0; i < count; i++) {
    if (!workers[i].channels->busy && tasks->next(tasks->context, &assignments[i].task)) {
      assignments[i].tasks = tasks;
      wc_worker_call(&workers[i], work, &assignments[i]);
    }
    busy |= workers[i].channels->busy;
  }
  return busy;
}

static bool collect(wc_event event, const assignment *own) {
  static const wc_mutant_result lost = {.status = WC_MUTANT_TROUBLE,
                                        .cause = "a process was ended from outside"};
  wc_worker_stop(event.worker);
  event.worker->channels->busy = false;
  return own->tasks->done(own->tasks->context, own->task, event.lost ? &lost : &own->result);
}

void wc_run_mutant_tasks(const wc_mutant_tasks *tasks, const wc_plan *plan, uint32_t jobs) {
  const size_t count = wc_min(jobs, WC_MAX_JOBS);
  wc_worker *workers = wc_zalloc(count, sizeof *workers);
  assignment *assignments = wc_share(count, sizeof *assignments);
  for (size_t i = 0; i < count; i++)
    workers[i] = wc_worker_new(plan, 0, 1, true);
  for (bool going = true; going && !wc_interrupted();) {
    going = assign(tasks, workers, assignments, count);
    const wc_event event = going ? wc_workers_wait(workers, count) : (wc_event){0};
    if (event.worker && !wc_interrupted())
      going = collect(event, &assignments[event.worker - workers]);
    tasks->tick(tasks->context);
  }
  wc_workers_terminate(workers, count);
  for (size_t i = 0; i < count; i++)
    wc_worker_free(&workers[i]);
  munmap(assignments, count * sizeof *assignments);
  free(workers);
}
