/* Builds a subject for a GPU, linked with the shim that guards its allocations. */
#include "base/files.h"
#include "subject/diagnosis.h"
#include "subject/nvcc.h"
#include "subject/nvcc_flags.h"

#include <stdlib.h>

static void add_flags(const wc_build_job *job, wc_strings *flags) {
  static const char *const wrapped[] = {WC_GPU_WRAPPED};
  WC_ADD_WORDS(flags, "-g", "-Xlinker", "--no-undefined");
  if (!wc_has_flag(&job->nvcc_flags, "-O"))
    wc_strings_add(flags, "-O3");
  if (!wc_has_flag(&job->nvcc_flags, "-cudart"))
    wc_strings_add(flags, "-cudart=static");
  if (job->architecture && !wc_has_flag(&job->nvcc_flags, "-arch|-gencode")) {
    char *flag = wc_format("-arch=sm_%d", (int)job->architecture);
    wc_strings_add(flags, flag);
    free(flag);
  }
  for (size_t i = 0; i < WC_COUNT(wrapped); i++) {
    char *flag = wc_format("--wrap=%s", wrapped[i]);
    WC_ADD_WORDS(flags, "-Xlinker", flag);
    free(flag);
  }
}

/* A copy gets linked, because the program's own folder may have any name. */
static bool copy_shim(const wc_build_job *job, wc_cache_key *key) {
  char *path = wc_library_path(WC_GPU_SHIM), *copy = wc_format("%s/" WC_GPU_SHIM, job->folder);
  wc_text shim = {0};
  const bool copied = wc_read_file(path, WC_BUILD_FILE_BYTES, &shim, job->error) &&
                      wc_write_file(copy, shim.data, shim.length, job->error);
  wc_key_add(key, shim.data, shim.length);
  wc_text_free(&shim);
  free(copy);
  free(path);
  return copied;
}

static wc_build_status compile(wc_nvcc_build *build) {
  wc_strings step = {0};
  wc_build_job_add_path(build->job, &step, WC_GPU_SHIM);
  WC_ADD_WORDS(&step, "-shared", "-o");
  wc_build_job_add_path(build->job, &step, "subject.so");
  const wc_build_status status = wc_nvcc_run(build, &step);
  wc_strings_free(&step);
  return status;
}

wc_build_status wc_build_gpu(wc_build_job *job, char **library) {
  wc_nvcc_build build = {0};
  wc_cache_key key = {0};
  wc_build_status status = wc_nvcc_open(&build, job);
  if (status == WC_BUILD_OK) {
    add_flags(job, &build.own);
    status = copy_shim(job, &key) ? wc_nvcc_find_or_compile(&build, key, compile, library)
                                  : WC_BUILD_NOT_RUN;
    if (status == WC_BUILD_FAILED)
      status = wc_diagnose_nvcc(job);
  }
  wc_nvcc_close(&build);
  return status;
}
