#include "subject/build.h"

#include "base/process.h"
#include "subject/build_job.h"

wc_build_status wc_build(const char *source, const wc_build_options *options, char **library,
                         wc_error *error) {
  *library = NULL;
  wc_build_job job;
  wc_build_status status = wc_build_job_open(&job, source, options, error);
  if (status == WC_BUILD_OK)
    status = (options->backend == WC_BACKEND_GPU ? wc_build_gpu : wc_build_emu)(&job, library);
  wc_build_job_close(&job);
  if (status != WC_BUILD_OK && wc_interrupted()) { /* what a stopped tool said proves nothing */
    wc_error_set(error, "interrupted while compiling %s", source);
    return WC_BUILD_NOT_RUN;
  }
  return status;
}
