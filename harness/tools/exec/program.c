#include "tools/exec/program.h"

#include "base/files.h"
#include "base/memory.h"
#include "tools/exec/built.h"
#include "tools/exec/from_sources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A bare name is the file in this folder if there is one, and else a command on PATH. */
static char *find_program(const char *name) {
  const char *search = getenv("PATH");
  if (strchr(name, '/') || access(name, F_OK) == 0 || !search)
    return wc_format("%s%s", strchr(name, '/') ? "" : "./", name);
  char *folders = wc_strdup(search), *rest = folders, *path = NULL;
  for (const char *folder; !path && (folder = strsep(&rest, ":"));) {
    path = wc_format("%s/%s", *folder ? folder : ".", name);
    if (access(path, X_OK) != 0) {
      free(path);
      path = NULL;
    }
  }
  free(folders);
  return path ? path : wc_strdup(name);
}

/* LD_PRELOAD cannot hold a path with a blank or a colon, so it gets links in the job's folder. */
static bool add_emulator(wc_program *program) {
  static const char *const libraries[] = {WC_EMU_LIBRARY, "cudart/libcudart.so.12",
                                          "cudart/libcudart.so.13", "cudart/libcuda.so.1"};
  wc_build_job *job = &program->job;
  bool ok = true;
  for (size_t i = 0; ok && i < WC_COUNT(libraries); i++) {
    char *path = wc_library_path(libraries[i]), *whole = realpath(path, NULL);
    ok = (whole && symlink(whole, wc_build_job_add_path(job, &program->preload,
                                                        strrchr(path, '/') + 1)) == 0) ||
         wc_refuse(job->error, "cannot use %s: %s", path, strerror(errno));
    free(whole);
    free(path);
  }
  return ok;
}

static bool check_built(const wc_strings *files, const char *path, const wc_build_options *options,
                        wc_error *error) {
  if (files->count > 1)
    return wc_refuse(error,
                     "exec takes sources or one program; the program's arguments go after --");
  if (options->frontend == WC_FRONTEND_SOURCE && !getenv(WC_FRONTEND_VARIABLE))
    return wc_refuse(error, "--frontend source needs the program's sources");
  return access(path, X_OK) == 0 ||
         wc_refuse(error, "cannot run %s: %s", files->items[0], strerror(errno));
}

wc_build_status wc_program_open(wc_program *program, const wc_strings *files,
                                const wc_build_options *options, wc_error *error) {
  const char *source = wc_main_source(files);
  *program =
      (wc_program){.name = source ? source : files->items[0], .choice.frontend = WC_FRONTEND_PTX};
  if (!source && !check_built(files, program->path = find_program(program->name), options, error))
    return WC_BUILD_FAILED;
  program->has_job = true;
  const wc_build_status status =
      wc_build_job_open(&program->job, source ? source : program->path, options, error);
  if (status != WC_BUILD_OK)
    return status;
  if (!add_emulator(program))
    return WC_BUILD_NOT_RUN;
  return source ? wc_build_program(program, files, options) : wc_adopt_program(program);
}

void wc_program_close(wc_program *program) {
  if (program->has_job)
    wc_build_job_close(&program->job);
  wc_strings_free(&program->preload);
  free(program->path);
}
