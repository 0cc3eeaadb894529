/* Builds a subject for the emulator's ptx front end.
 *
 * nvcc compiles it for one architecture. The emulator's library takes the place of the CUDA
 * runtime, and finds the PTX in the fat binary. It reads the machine code only for the registers
 * that each kernel takes. */
#include "base/files.h"
#include "emu/front/source/translate/translate.h"
#include "subject/diagnosis.h"
#include "subject/nvcc.h"
#include "subject/nvcc_flags.h"
#include "subject/paths.h"
#include "subject/unresolved.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* These choose a runtime, machine code or compression, which the emulator decides for itself. */
#define REPLACED_FLAGS                                                                             \
  WC_ARCHITECTURE_FLAGS "|-dlto|--dlink-time-opt|-cudart|-cudadevrt|-Xfatbin|-compress-mode|"      \
                        "-no-compress|--no-compress"
/* Without the driver's libraries, a call of theirs is refused by its name. */
#define DRIVER_FILES "?(*/)lib@(" WC_DRIVER_LIBRARIES ").@(a|so|so.*)"
#define SOURCE_FILES "*.@(cu|c|cc|cpp|cxx|ptx)"

static bool needs_driver(const wc_nvcc_flag *flag) {
  return strcmp(flag->name, "-l") == 0 ? wc_matches_any(WC_DRIVER_LIBRARIES, flag->value)
                                       : !*flag->name && wc_matches_any(DRIVER_FILES, flag->value);
}

static void keep_users_flags(const wc_strings *all, wc_strings *kept) {
  wc_strings_free(kept);
  WC_EACH_FLAG (flag, all)
    if (strcmp(flag.name, "-l") == 0 && strchr(flag.value, ',')) { /* a list of libraries */
      for (const char *at = flag.value; *at; at += *at == ',') {
        char *one = wc_format("-l%.*s", (int)strcspn(at, ","), at);
        if (!wc_matches_any(WC_DRIVER_LIBRARIES, one + 2))
          wc_strings_add(kept, one);
        at += strlen(one + 2);
        free(one);
      }
    } else if (!wc_matches_any(REPLACED_FLAGS, flag.name) && !needs_driver(&flag))
      wc_copy_flag(all, &flag, kept);
}

bool wc_ptx_compiler(wc_error *description) {
  wc_nvcc nvcc;
  const bool found = wc_find_nvcc(&nvcc, description);
  if (found)
    wc_error_set(description, "nvcc %d.%d", nvcc.major, nvcc.minor);
  wc_nvcc_free(&nvcc);
  return found;
}

/* Relocatable machine code would have to be linked, which fails for a kernel that launches another,
 * even if it never runs. So such a build keeps only its PTX. */
static bool is_relocatable(const wc_build_job *job) {
  return wc_has_flag(&job->nvcc_flags, "-rdc");
}

static wc_build_status open_build(wc_nvcc_build *build, wc_build_job *job) {
  const wc_build_status status = wc_nvcc_open(build, job);
  if (status != WC_BUILD_OK)
    return status;
  char *architecture = wc_emulated_architecture(&job->nvcc_flags);
  char *target =
      wc_format("-gencode=arch=compute_%s,code=[compute_%s%s%s]", architecture, architecture,
                is_relocatable(job) ? "" : ",sm_", is_relocatable(job) ? "" : architecture);
  WC_ADD_WORDS(&build->own, target, "--no-compress", "-cudart=shared", "-cudadevrt=none");
  if (!wc_has_flag(&job->nvcc_flags, "-O")) /* which is for the host's code only */
    wc_strings_add(&build->own, "-O1");
  keep_users_flags(&job->nvcc_flags, &build->users);
  free(target);
  free(architecture);
  return WC_BUILD_OK;
}

/* A library that -L finds is found there again when the subject is loaded. A framework's libraries
 * are seldom on the loader's path. */
static void add_host_flags(const wc_build_job *job, wc_strings *compile, wc_strings *link) {
  wc_emu_host_flags(wc_job_uses_clang(job) ? WC_COMPILER_CLANG : WC_COMPILER_GCC, compile, link);
  WC_ADD_WORDS(link, WC_LIST_UNRESOLVED);
  WC_EACH_FLAG (flag, &job->nvcc_flags)
    if (strcmp(flag.name, "-L") == 0) {
      char *folder = wc_absolute_path(flag.value);
      WC_ADD_WORDS(link, "-Xlinker", "-rpath", "-Xlinker", folder);
      free(folder);
    }
}

/* The linker finds the emulator's library under the runtime's name, before the toolkit's own. */
static bool offer_runtime(const wc_build_job *job) {
  char *path = wc_library_path(WC_EMU_LIBRARY), *runtime = realpath(path, NULL);
  char *link = wc_format("%s/libcudart.so", job->folder);
  const bool linked = (runtime && symlink(runtime, link) == 0) ||
                      wc_refuse(job->error, "cannot link with %s: %s", path, strerror(errno));
  free(link);
  free(runtime);
  free(path);
  return linked;
}

static wc_build_status link_objects(wc_nvcc_build *build, const wc_strings *inputs) {
  wc_strings argv = {0};
  WC_ADD_WORDS(&argv, build->nvcc.program, "-shared", "-L", build->job->folder, "-o");
  wc_build_job_add_path(build->job, &argv, "subject.so");
  wc_strings_add_all(&argv, &build->own);
  wc_strings_add_all(&argv, inputs);
  WC_EACH_FLAG (flag, &build->users)
    if (*flag.name ? strcmp(flag.name, "-x") != 0 : !wc_matches_any(SOURCE_FILES, flag.value))
      wc_copy_flag(&build->users, &flag, &argv);
  const wc_build_status status = wc_build_job_run(build->job, &argv);
  wc_strings_free(&argv);
  return status;
}

/* Only the linker knows which symbols nothing defines. If there are any, it runs again with a file
 * that stands in for them. */
static wc_build_status link_subject(wc_nvcc_build *build, const wc_strings *host_flags) {
  wc_build_job *job = build->job;
  wc_strings inputs = {0}, unresolved = {0};
  wc_job_files(job, "*.o", &inputs);
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (wc_nvcc_add_host_flags(job, "link-flags", host_flags, &inputs))
    status = link_objects(build, &inputs);
  wc_list_unresolved(wc_text_str(&job->output), &unresolved);
  if (status == WC_BUILD_OK && unresolved.count)
    status = wc_write_unresolved(job, &unresolved,
                                 wc_build_job_add_path(job, &inputs, "wc_unresolved.cpp"))
                 ? link_objects(build, &inputs)
                 : WC_BUILD_NOT_RUN;
  wc_strings_free(&unresolved);
  wc_strings_free(&inputs);
  return status;
}

/* Only ptxas checks the limits on shared and constant memory. */
static wc_build_status assemble(wc_nvcc_build *build, const char *path) {
  wc_build_job *job = build->job;
  char *architecture = wc_emulated_architecture(&job->nvcc_flags);
  char *target = wc_format("-arch=sm_%s", architecture);
  wc_strings argv = {0};
  WC_ADD_WORDS(&argv, build->nvcc.program, "-cubin", target, path, "-odir", job->folder);
  WC_EACH_FLAG (flag, &build->users)
    if (wc_matches_any("-rdc|-Xptxas|-ccbin|-G|--device-debug|*allow-unsupported*", flag.name))
      wc_copy_flag(&build->users, &flag, &argv);
  const wc_build_status status = wc_build_job_run(job, &argv);
  wc_strings_free(&argv);
  free(target);
  free(architecture);
  return status;
}

static wc_build_status compile(wc_nvcc_build *build) {
  wc_build_job *job = build->job;
  wc_strings compile_flags = {0}, link_flags = {0}, step = {0}, texts = {0};
  add_host_flags(job, &compile_flags, &link_flags);
  WC_ADD_WORDS(&step, "-c", "-odir", job->folder);
  wc_build_status status = wc_nvcc_add_host_flags(job, "compile-flags", &compile_flags, &step)
                               ? wc_nvcc_run(build, &step)
                               : WC_BUILD_NOT_RUN;
  if (is_relocatable(job))
    wc_job_files(job, "*.ptx", &texts);
  for (size_t i = 0; status == WC_BUILD_OK && i < texts.count; i++)
    status = assemble(build, texts.items[i]);
  if (status == WC_BUILD_OK)
    status = link_subject(build, &link_flags);
  wc_strings_free(&texts);
  wc_strings_free(&step);
  wc_strings_free(&link_flags);
  wc_strings_free(&compile_flags);
  return status;
}

/* Of the emulator's library, a subject depends only on the names that it exports. */
static bool make_key(wc_build_job *job, wc_cache_key *key) {
  wc_strings flags = {0}, argv = {0};
  add_host_flags(job, &flags, &flags);
  wc_key_add_arguments(key, &flags);
  WC_ADD_WORDS(&argv, "nm", "--dynamic", "--defined-only", "--format=posix");
  wc_build_job_add_path(job, &argv, "libcudart.so");
  const wc_build_status status = wc_build_job_run(job, &argv);
  if (status == WC_BUILD_FAILED)
    wc_error_set(job->error, "cannot read the emulator's symbols: %s", wc_text_str(&job->output));
  for (char *rest = job->output.data, *line; (line = strsep(&rest, "\n"));)
    if (wc_matches_any("?(__)cu*|__tsan_*", line))
      wc_key_add(key, line, strcspn(line, " "));
  wc_strings_free(&argv);
  wc_strings_free(&flags);
  return status == WC_BUILD_OK;
}

wc_build_status wc_build_ptx(wc_build_job *job, char **library) {
  wc_nvcc_build build = {0};
  wc_cache_key key = {0};
  wc_build_status status = open_build(&build, job);
  if (status == WC_BUILD_OK) {
    status = offer_runtime(job) && make_key(job, &key)
                 ? wc_nvcc_find_or_compile(&build, key, compile, library)
                 : WC_BUILD_NOT_RUN;
    if (status == WC_BUILD_FAILED)
      status = wc_diagnose_nvcc(job);
  }
  wc_nvcc_close(&build);
  return status;
}

wc_build_status wc_preprocess_ptx(wc_build_job *job, wc_text *text) {
  wc_nvcc_build build = {0};
  wc_build_status status = open_build(&build, job);
  if (status == WC_BUILD_OK && (status = wc_nvcc_preprocess(&build, text)) == WC_BUILD_FAILED)
    status = wc_diagnose_nvcc(job);
  wc_nvcc_close(&build);
  return status;
}
