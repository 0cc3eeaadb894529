/* Tries mutants side by side, each in a worker of the pool. */
#ifndef WC_TOOLS_MUTATE_TASKS_H
#define WC_TOOLS_MUTATE_TASKS_H

#include "tools/mutate/trial.h"

typedef struct {
  /* Chooses the next task, or returns false if none is to start now. */
  bool (*next)(void *context, size_t *task);
  /* Runs in the worker. */
  void (*work)(void *context, size_t task, wc_mutant_result *result);
  /* Returns false to cancel all other tasks. */
  bool (*done)(void *context, size_t task, const wc_mutant_result *result);
  void (*tick)(void *context);
  void *context;
} wc_mutant_tasks;

/* Returns when no task is running and none is to start, or after Ctrl-C. No worker is left then. */
void wc_run_mutant_tasks(const wc_mutant_tasks *tasks, const wc_plan *plan, uint32_t jobs);

#endif
