/* Makes the jittered twin of a GPU subject from what nvcc kept of the subject's own build. Only the
 * steps after PTX run again, so the slow ones, which parse and optimise the source, run once. */
#ifndef WC_SUBJECT_JITTER_BUILD_H
#define WC_SUBJECT_JITTER_BUILD_H

#include "subject/build_job.h"

/* `commands` is what nvcc --dryrun prints for a build that has run in the job's folder, and
 * `resource_usage` what that build printed. The build's output is replaced by the jittered one.
 * After a failure the job's error is one line with the cause. */
bool wc_rebuild_with_jitter(wc_build_job *job, const char *commands, const char *resource_usage);

#endif
