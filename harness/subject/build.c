#include "subject/build.h"

#include "base/process.h"
#include "subject/build_job.h"

static wc_build_status build(const char *source, const wc_build_options *options, char **library,
                             char **jittered, wc_error *error) {
  *library = NULL;
  wc_build_job job;
  wc_build_status status = wc_build_job_open(&job, source, options, error);
  if (status == WC_BUILD_OK && options->backend == WC_BACKEND_GPU)
    status = wc_build_gpu(&job, library, jittered);
  else if (status == WC_BUILD_OK)
    status = (options->frontend == WC_FRONTEND_PTX ? wc_build_ptx : wc_build_source)(&job, library);
  wc_build_job_close(&job);
  if (status != WC_BUILD_OK && wc_interrupted()) { /* what a stopped tool said proves nothing */
    wc_error_set(error, "interrupted while compiling %s", source);
    return WC_BUILD_NOT_RUN;
  }
  return status;
}

wc_build_status wc_build(const char *source, const wc_build_options *options, char **library,
                         wc_error *error) {
  return build(source, options, library, NULL, error);
}

wc_build_status wc_build_with_jitter(const char *source, const wc_build_options *options,
                                     char **library, char **jittered, wc_error *error) {
  *jittered = NULL;
  return build(source, options, library, jittered, error);
}

wc_build_status wc_preprocess(const char *source, const wc_build_options *options, wc_text *text,
                              wc_error *error) {
  wc_build_job job;
  wc_build_status status = wc_build_job_open(&job, source, options, error);
  if (status == WC_BUILD_OK)
    status = options->frontend == WC_FRONTEND_PTX ? wc_preprocess_ptx(&job, text)
                                                  : wc_preprocess_source(&job, text);
  wc_build_job_close(&job);
  return status;
}
