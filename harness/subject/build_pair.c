/* The key is the preprocessed text, so it covers every file that the pair includes. The functions
 * of pair.h stay undefined in the library: the program exports them. */
#include "subject/build_pair.h"

#include "base/files.h"
#include "subject/build_job.h"
#include "subject/cache.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool wc_is_hosted_source(const char *path) { return wc_ends_with(path, ".py"); }

bool wc_is_pair_source(const char *path) {
  return wc_ends_with(path, ".c") || wc_is_hosted_source(path);
}

/* Fused multiply-adds would make a model's result depend on the machine. Some of C's warnings, such
 * as for floats passed as doubles, become errors, since they would make a right kernel look wrong.
 * With DWARF 5, addr2line 2.40 gives the lines of an included model the including file's name.
 */
static void add_flags(wc_strings *argv) {
  WC_ADD_WORDS(argv, "-std=gnu11", "-O2", "-gdwarf-4", "-fPIC", "-ffp-contract=off",
               "-fno-strict-aliasing", "-fstack-protector-strong",
               "-Werror=implicit-function-declaration", "-Werror=incompatible-pointer-types",
               "-Werror=int-conversion", "-Werror=return-type", "-Werror=format",
               "-Werror=uninitialized");
}

static wc_build_status run_compiler(wc_build_job *job, wc_strings *argv) {
  const wc_build_status status = wc_build_job_run(job, argv);
  wc_strings_free(argv);
  if (status == WC_BUILD_FAILED)
    wc_error_set(job->error, "%s does not compile:\n%s", job->name, wc_text_str(&job->output));
  return status;
}

static wc_build_status preprocess(wc_build_job *job, const wc_strings *common, const char *output,
                                  wc_text *text) {
  char *headers = wc_library_path("../../include");
  char *header = wc_format("%s/warpcheck/pair.h", headers);
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (access(header, R_OK) == 0) {
    wc_strings argv = {0};
    wc_strings_add_all(&argv, common);
    WC_ADD_WORDS(&argv, "-I", headers);
    wc_strings_add_all(&argv, &job->preprocessor);
    WC_ADD_WORDS(&argv, "-E", "-o", output);
    status = wc_build_job_add_input(job, &argv) ? run_compiler(job, &argv) : WC_BUILD_NOT_RUN;
    wc_strings_free(&argv);
    if (status == WC_BUILD_OK && !wc_read_file(output, WC_BUILD_FILE_BYTES, text, job->error))
      status = WC_BUILD_NOT_RUN;
  } else
    wc_error_set(job->error, "%s is missing: build or install warpcheck again", header);
  free(header);
  free(headers);
  return status;
}

/* -Bsymbolic keeps a model called `index` or `select` from meaning the C library's. */
static wc_build_status compile(wc_build_job *job, const wc_strings *common, const char *input,
                               const char *output) {
  wc_strings argv = {0};
  wc_strings_add_all(&argv, common);
  WC_ADD_WORDS(&argv, "-shared", "-Wl,-Bsymbolic", input, "-lm", "-o", output);
  return run_compiler(job, &argv);
}

static bool find_compiler(wc_build_job *job, wc_strings *common) {
  const bool found = wc_build_job_find_compiler(
      job, "C", "CC", (const char *const[]){"gcc", "cc", "clang", NULL}, common);
  add_flags(common);
  return found;
}

static wc_build_status find_or_compile(wc_build_job *job, char **library) {
  wc_strings common = {0}, paths = {0};
  if (!find_compiler(job, &common)) {
    wc_strings_free(&common);
    return WC_BUILD_NOT_RUN;
  }
  wc_cache_key key = {0};
  wc_key_add(&key, job->output.data, job->output.length);
  wc_key_add_arguments(&key, &common);
  const char *text = wc_build_job_add_path(job, &paths, "pair.i");
  const char *built = wc_build_job_add_path(job, &paths, "pair.so");
  wc_text content = {0};
  wc_build_status status = preprocess(job, &common, text, &content);
  if (status == WC_BUILD_OK) {
    wc_build_job_hide_folder(job, &content);
    wc_key_add(&key, content.data, content.length);
    *library = wc_cache_find(key);
  }
  wc_text_free(&content);
  if (status == WC_BUILD_OK && !*library)
    status = compile(job, &common, text, built);
  if (status == WC_BUILD_OK && !*library && !(*library = wc_cache_store(key, built, job->error)))
    status = WC_BUILD_NOT_RUN;
  wc_strings_free(&common);
  wc_strings_free(&paths);
  return status;
}

wc_build_status wc_build_pair(const char *source, const wc_build_options *options, char **library,
                              wc_error *error) {
  *library = NULL;
  wc_build_job job;
  wc_build_status status = wc_build_job_open(&job, source, options, error);
  if (status == WC_BUILD_OK)
    status = find_or_compile(&job, library);
  wc_build_job_close(&job);
  return status;
}

wc_build_status wc_preprocess_pair(const char *source, const wc_build_options *options,
                                   wc_text *text, wc_error *error) {
  wc_build_job job;
  wc_strings common = {0}, paths = {0};
  wc_build_status status = wc_build_job_open(&job, source, options, error);
  if (status == WC_BUILD_OK && !find_compiler(&job, &common))
    status = WC_BUILD_NOT_RUN;
  wc_strings_add(&common, "-C");
  if (status == WC_BUILD_OK)
    status = preprocess(&job, &common, wc_build_job_add_path(&job, &paths, "pair.i"), text);
  wc_strings_free(&paths);
  wc_strings_free(&common);
  wc_build_job_close(&job);
  return status;
}
