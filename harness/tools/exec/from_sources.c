/* The sources become libraries, as any subject does, and so come from the cache. The executable is
 * little more than the C library's start code, which finds `main` in one of them. */
#include "tools/exec/from_sources.h"

#include "base/files.h"
#include "subject/nvcc_flags.h"
#include "subject/paths.h"
#include "subject/unresolved.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CXX_FILES "*.@(cu|cc|cpp|cxx)"
#define OTHER_FILES "*.@(c|o|a|so|so.*)"

const char *wc_main_source(const wc_strings *files) {
  const char *found = NULL;
  for (size_t i = 0; i < files->count; i++) {
    if (wc_ends_with(files->items[i], ".cu"))
      return files->items[i];
    if (!found && wc_matches_any(CXX_FILES, files->items[i]))
      found = files->items[i];
  }
  return found;
}

static bool check_files(const wc_strings *files, wc_error *error) {
  for (char *const *file = files->items; *file; file++) {
    if (!wc_matches_any(CXX_FILES "|" OTHER_FILES, *file))
      return wc_refuse(
          error, "%s is no source, object or library; the program's arguments go after --", *file);
    if (access(*file, R_OK) != 0)
      return wc_refuse(error, "cannot read %s: %s", *file, strerror(errno));
  }
  return true;
}

static void add_absolute(wc_strings *list, const char *path) {
  char *whole = wc_absolute_path(path);
  wc_strings_add(list, whole);
  free(whole);
}

static wc_build_status add_library(wc_program *program, const char *source,
                                   const wc_build_options *options, wc_strings *inputs) {
  char *library = NULL;
  const wc_build_status status =
      wc_choose_and_build(source, options, NULL, &program->choice, &library, program->job.error);
  if (status == WC_BUILD_OK)
    add_absolute(inputs, library);
  free(library);
  return status;
}

/* nvcc takes all the files at once. */
static wc_build_status build_together(wc_program *program, const wc_strings *files,
                                      wc_build_options *options, wc_strings *inputs) {
  wc_strings flags = {0};
  for (char *const *file = files->items; *file; file++)
    if (*file != program->name)
      add_absolute(&flags, *file);
  if (flags.count)
    options->frontend = WC_FRONTEND_PTX;
  WC_ADD_WORDS(&flags, "-Xlinker", "--undefined=main"); /* which a static library may have */
  wc_strings_add_all(&flags, &options->nvcc_flags);
  options->nvcc_flags = flags;
  const wc_build_status status = add_library(program, program->name, options, inputs);
  wc_strings_free(&flags);
  return status;
}

/* The source front end makes a library of each file, and leaves C and objects to the last step. */
static wc_build_status build_apart(wc_program *program, const wc_strings *files,
                                   const wc_build_options *options, wc_strings *inputs) {
  wc_build_status status = WC_BUILD_OK;
  for (char *const *file = files->items; status == WC_BUILD_OK && *file; file++)
    if (wc_matches_any(CXX_FILES, *file))
      status = add_library(program, *file, options, inputs);
  for (char *const *file = files->items; *file; file++)
    if (!wc_matches_any(CXX_FILES, *file)) {
      WC_ADD_WORDS(inputs, "-x", wc_ends_with(*file, ".c") ? "c" : "none");
      add_absolute(inputs, *file);
    }
  WC_ADD_WORDS(inputs, "-x", "none");
  return status;
}

static wc_build_status check_resolved(const wc_build_job *job) {
  wc_strings missing = {0};
  wc_list_unresolved(wc_text_str(&job->output), &missing);
  wc_build_status status = missing.count ? WC_BUILD_FAILED : WC_BUILD_OK;
  if (missing.count)
    wc_error_set(job->error, "%s does not link\n%s", job->name, wc_text_str(&job->output));
  for (size_t i = 0; i < missing.count; i++)
    if (strcmp(missing.items[i], "main") == 0)
      wc_error_set(job->error, "%s has no main; `warpcheck run` checks a kernel without one",
                   job->name);
    else if (wc_matches_any(WC_CLOSED_FUNCTIONS, missing.items[i])) {
      wc_error_set(job->error, "the emulator lacks %s, which %s uses", missing.items[i], job->name);
      status = WC_BUILD_NOT_RUN;
    }
  wc_strings_free(&missing);
  return status;
}

static wc_build_status link_program(wc_program *program, const wc_strings *inputs) {
  wc_build_job *job = &program->job;
  wc_strings argv = {0};
  if (!wc_build_job_find_compiler(job, "C++", "CXX",
                                  (const char *const[]){"g++", "c++", "clang++", NULL}, &argv))
    return WC_BUILD_NOT_RUN;
  const char *name = strrchr(job->source, '/') + 1;
  program->path = wc_format("%s/%.*s.out", job->folder, (int)(strrchr(name, '.') - name), name);
  char *emulator = wc_library_path(WC_EMU_LIBRARY);
  WC_ADD_WORDS(&argv, "-o", program->path, "-g1", "-pthread", "-Wl,--no-as-needed",
               WC_LIST_UNRESOLVED);
  wc_strings_add_all(&argv, &job->preprocessor);
  wc_strings_add_all(&argv, inputs);
  wc_strings_add(&argv, emulator);
  WC_EACH_FLAG (flag, &job->nvcc_flags)
    if (program->choice.frontend == WC_FRONTEND_SOURCE && wc_matches_any("-[lL]", flag.name) &&
        !wc_matches_any(WC_DRIVER_LIBRARIES, flag.value))
      WC_ADD_WORDS(&argv, flag.name, flag.value);
  wc_build_status status = wc_build_job_run(job, &argv);
  if (status == WC_BUILD_FAILED)
    wc_error_set(job->error, "%s does not link\n%s", job->name, wc_text_str(&job->output));
  free(emulator);
  wc_strings_free(&argv);
  return status == WC_BUILD_OK ? check_resolved(job) : status;
}

wc_build_status wc_build_program(wc_program *program, const wc_strings *files,
                                 const wc_build_options *options) {
  if (!check_files(files, program->job.error))
    return WC_BUILD_FAILED;
  wc_build_options own = *options;
  own.backend = WC_BACKEND_EMU;
  own.emu = (wc_emu_variant){0};
  /* The files refer to each other, and share the statics of their inline functions. */
  WC_ADD_WORDS(&own.emu.link_flags, "-Wl,-z,undefs,-Bsymbolic-functions");
  wc_error ignored;
  wc_strings inputs = {0};
  const bool apart =
      own.frontend == WC_FRONTEND_SOURCE ||
      (own.frontend == WC_FRONTEND_AUTO && files->count > 1 && !wc_ptx_compiler(&ignored));
  wc_build_status status = apart ? build_apart(program, files, &own, &inputs)
                                 : build_together(program, files, &own, &inputs);
  if (status == WC_BUILD_OK)
    status = link_program(program, &inputs);
  wc_strings_free(&inputs);
  wc_strings_free(&own.emu.link_flags);
  return status;
}
