/* Cases run by a program that another tool starts, as compute-sanitizer must. There is no socket to
 * such a process, so its jobs and its board are files. */
#ifndef WC_ENGINE_SAMPLE_H
#define WC_ENGINE_SAMPLE_H

#include "base/process.h"
#include "engine/board.h"
#include "engine/plan.h"

#define WC_SAMPLE_COMMAND "serve-sample" /* of this program, and not for users */

typedef struct {
  const wc_plan *plan;
  const wc_job *jobs;
  size_t job_count;
  const wc_case *told;
  uint64_t largest; /* random cases keep under this size, if their traits allow */
} wc_sample;

/* Runs `launcher`, followed by this program. `board->done` counts the cases that passed. */
wc_process_result wc_sample_run(const wc_sample *sample, const wc_strings *launcher, double seconds,
                                wc_board *board, wc_text *output);

/* The other end. */
_Noreturn void wc_sample_serve(const char *path, const wc_pair *const *pairs);

#endif
