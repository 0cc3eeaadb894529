/* Builds a subject for a GPU, linked with the shim that guards its allocations. */
#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "subject/diagnosis.h"
#include "subject/jitter_build.h"
#include "subject/jitter_ptx.h"
#include "subject/nvcc.h"
#include "subject/nvcc_flags.h"
#include "subject/unresolved.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void add_flags(const wc_build_job *job, wc_strings *flags) {
  static const char *const wrapped[] = {WC_GPU_WRAPPED};
  WC_ADD_WORDS(flags, "-g", "-Xlinker", "--no-undefined");
  if (job->epilogue)
    WC_ADD_WORDS(flags, "-Xlinker", "--warn-unresolved-symbols", "-Xlinker", "--no-demangle");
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

typedef struct {
  wc_nvcc_build nvcc;   /* first, so that a pointer to it is one to the whole */
  char *resource_usage; /* what the compilation printed; NULL until one has succeeded */
} gpu_build;

static wc_build_status run_nvcc(wc_nvcc_build *build, bool dry) {
  wc_strings step = {0};
  wc_build_job_add_path(build->job, &step, WC_GPU_SHIM);
  WC_ADD_WORDS(&step, dry ? "--dryrun" : "--resource-usage", "-shared", "-o");
  wc_build_job_add_path(build->job, &step, "subject.so");
  const wc_build_status status = wc_nvcc_run(build, &step);
  wc_strings_free(&step);
  return status;
}

/* If the linker names symbols that nothing defines, nvcc runs again with a file that stands in. */
static wc_build_status run_until_resolved(wc_nvcc_build *build) {
  wc_strings unresolved = {0};
  wc_build_status status = run_nvcc(build, false);
  wc_list_unresolved(wc_text_str(&build->job->output), &unresolved);
  if (status == WC_BUILD_OK && unresolved.count) {
    const char *path = wc_build_job_add_path(build->job, &build->own, "wc_unresolved.cpp");
    status = wc_write_unresolved_for_gpu(build->job, &unresolved, path) ? run_nvcc(build, false)
                                                                        : WC_BUILD_NOT_RUN;
  }
  wc_strings_free(&unresolved);
  return status;
}

/* The user did not ask for the lines of --resource-usage, and they would bury an error. */
static void drop_resource_usage(wc_text *output) {
  wc_text kept = {0};
  for (char *rest = output->data, *line; (line = strsep(&rest, "\n"));)
    if (*line && fnmatch("@(ptxas info|nvlink info|* bytes stack frame)*", line, FNM_EXTMATCH) != 0)
      wc_text_printf(&kept, "%s\n", line);
  wc_text_free(output);
  *output = kept;
}

static wc_build_status compile(wc_nvcc_build *build) {
  const wc_build_status status = run_until_resolved(build);
  if (status == WC_BUILD_OK)
    ((gpu_build *)build)->resource_usage = wc_strdup(wc_text_str(&build->job->output));
  else
    drop_resource_usage(&build->job->output);
  return status;
}

static char *compile_jittered(gpu_build *build, wc_cache_key key) {
  wc_build_job *job = build->nvcc.job;
  wc_error_set(job->error, "nvcc failed when it was run again");
  if ((!build->resource_usage && compile(&build->nvcc) != WC_BUILD_OK) ||
      run_nvcc(&build->nvcc, true) != WC_BUILD_OK ||
      !wc_rebuild_with_jitter(job, wc_text_str(&job->output), build->resource_usage))
    return NULL;
  char *built = wc_format("%s/subject.so", job->folder);
  char *stored = wc_cache_store(key, built, job->error);
  free(built);
  return stored;
}

/* A library's name in the cache stands for all that went into it. */
static char *find_or_compile_jittered(gpu_build *build, const char *library) {
  const wc_build_job *job = build->nvcc.job;
  const char *name = strrchr(library, '/');
  wc_cache_key key = {0};
  wc_key_add(&key, name, strlen(name));
  wc_key_add_jitter(&key);
  char *jittered = wc_cache_find(key);
  if (!jittered && !(jittered = compile_jittered(build, key)) && !wc_interrupted())
    wc_warn("%s runs without jitter, and --jitter off would save the attempt: %.*s", job->name,
            (int)strcspn(job->error->text, "\n"), job->error->text);
  return jittered;
}

wc_build_status wc_build_gpu(wc_build_job *job, char **library, char **jittered) {
  gpu_build build = {0};
  wc_cache_key key = {0};
  wc_build_status status = wc_nvcc_open(&build.nvcc, job);
  if (status == WC_BUILD_OK) {
    add_flags(job, &build.nvcc.own);
    status = copy_shim(job, &key) ? wc_nvcc_find_or_compile(&build.nvcc, key, compile, library)
                                  : WC_BUILD_NOT_RUN;
    if (status == WC_BUILD_FAILED)
      status = wc_diagnose_nvcc(job);
  }
  if (status == WC_BUILD_OK && jittered)
    *jittered = find_or_compile_jittered(&build, *library);
  free(build.resource_usage);
  wc_nvcc_close(&build.nvcc);
  return status;
}
