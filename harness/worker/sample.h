/* Cases run by a program that another tool starts, as compute-sanitizer must. There is no socket to
 * such a process, so its jobs and its shared state are files. */
#ifndef WC_WORKER_SAMPLE_H
#define WC_WORKER_SAMPLE_H

#include "base/process.h"
#include "trial/plan.h"
#include "trial/shared_state.h"

#define WC_SAMPLE_COMMAND "serve-sample" /* of this program, and not for users */

typedef struct {
  const wc_plan *plan;
  const wc_job *jobs;
  size_t job_count;
  const wc_case *overrides;
  uint64_t largest; /* random cases keep under this size, if their traits allow */
} wc_sample;

/* Runs `launcher`, followed by this program. `shared_state->done` counts the cases that passed. */
wc_process_result wc_sample_run(const wc_sample *sample, const wc_strings *launcher, double seconds,
                                wc_shared_state *shared_state, wc_text *output);

/* The other end. */
_Noreturn void wc_sample_serve(const char *path, const wc_pair *const *pairs);

#endif
