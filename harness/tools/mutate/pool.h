/* Trials in child processes, several at a time. */
#ifndef WC_TOOLS_MUTATE_POOL_H
#define WC_TOOLS_MUTATE_POOL_H

#include "tools/mutate/trial.h"

typedef struct {
  bool (*next)(void *context, size_t *task);                         /* false: none to start now */
  void (*work)(void *context, size_t task, wc_mutant_result *trial); /* in a child */
  bool (*done)(void *context, size_t task, const wc_mutant_result *trial); /* false ends the rest */
  void (*tick)(void *context);
  void *context;
} wc_tasks;

/* Returns when none is running and none is to start, or after Ctrl-C. No child is left then. */
void wc_pool_run(const wc_tasks *tasks, uint32_t jobs);

#endif
