#include "subject/build_job.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "subject/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "warpcheck-build-"
/* Made once the folder is locked: a folder with this file and no lock has lost its owner. */
#define LOCKED_MARK "locked"

enum { TOOL_SECONDS = 1800, FIRST_SIGNAL_CODE = 129 };

static int open_folder(const char *path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_abandoned_folders(void) {
  char *pattern = wc_format("%s/" FOLDER_PREFIX "??????", wc_temporary_root());
  glob_t found = {0};
  glob(pattern, GLOB_NOSORT, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const int fd = open_folder(found.gl_pathv[i]);
    if (fd < 0)
      continue;
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
        faccessat(fd, LOCKED_MARK, F_OK, 0) == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
      wc_remove_tree(found.gl_pathv[i]);
    close(fd);
  }
  globfree(&found);
  free(pattern);
}

static bool make_folder(wc_build_job *job) {
  remove_abandoned_folders();
  if (!(job->folder = wc_temporary_folder(FOLDER_PREFIX, job->error)))
    return false;
  job->lock = open_folder(job->folder);
  if (job->lock >= 0 && flock(job->lock, LOCK_EX) == 0)
    mknodat(job->lock, LOCKED_MARK, S_IFREG | 0600, 0);
  return true;
}

static bool check_source(const char *path, wc_error *error) {
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0)
    return wc_refuse(error, "cannot read %s: %s", path, strerror(errno));
  return S_ISREG(status.st_mode) || wc_refuse(error, "%s is not a regular file", path);
}

wc_build_status wc_build_job_open(wc_build_job *job, const char *source,
                                  const wc_build_options *options, wc_error *error) {
  *job = (wc_build_job){.name = source,
                        .source = wc_absolute_path(source),
                        .architecture = options->architecture,
                        .emu = &options->emu,
                        .epilogue = options->epilogue,
                        .lock = -1,
                        .error = error};
  if (!check_source(source, error) || !wc_build_job_sort_flags(job, options))
    return WC_BUILD_FAILED;
  return make_folder(job) ? WC_BUILD_OK : WC_BUILD_NOT_RUN;
}

void wc_build_job_close(wc_build_job *job) {
  if (job->folder)
    wc_remove_tree(job->folder);
  if (job->lock >= 0)
    close(job->lock);
  free(job->folder);
  free(job->source);
  free(job->standard);
  wc_strings_free(&job->preprocessor);
  wc_strings_free(&job->nvcc_flags);
  wc_text_free(&job->output);
}

void wc_add_words(wc_strings *list, const char *const words[]) {
  for (; *words; words++)
    wc_strings_add(list, *words);
}

const char *wc_build_job_add_path(const wc_build_job *job, wc_strings *argv, const char *name) {
  char *path = wc_format("%s/%s", job->folder, name);
  wc_strings_add(argv, path);
  free(path);
  return argv->items[argv->count - 1];
}

bool wc_build_job_add_input(const wc_build_job *job, wc_strings *argv) {
  if (!job->epilogue)
    return wc_strings_add(argv, job->source), true;
  WC_ADD_WORDS(argv, "-include", job->source);
  return wc_write_file(wc_build_job_add_path(job, argv, "epilogue.c"), job->epilogue,
                       strlen(job->epilogue), job->error);
}

void wc_build_job_hide_folder(const wc_build_job *job, wc_text *text) {
  const size_t length = strlen(job->folder);
  for (char *at = text->data, *end = at ? at + text->length : NULL;
       at && (at = memmem(at, (size_t)(end - at), job->folder, length));)
    memset(at, '_', length);
}

static wc_process_result run_in_folder(wc_build_job *job, const wc_strings *argv) {
  const char *inherited = getenv("TMPDIR");
  char *before = inherited ? wc_strdup(inherited) : NULL;
  setenv("TMPDIR", job->folder, 1);
  wc_text_free(&job->output);
  const wc_process_result result =
      wc_run_program(argv->items, TOOL_SECONDS, &job->output, &job->output);
  if (before)
    setenv("TMPDIR", before, 1);
  else
    unsetenv("TMPDIR");
  free(before);
  return result;
}

/* A failure that says nothing about the source. */
static const char *machine_trouble(const char *output) {
  static const char *const signs[] = {
      "No space left on device", "Disk quota exceeded",      "Killed signal",
      "internal compiler error", "virtual memory exhausted", "out of memory allocating",
      "died due to signal",      "failed due to signal",     "File size limit exceeded"};
  for (size_t i = 0; i < WC_COUNT(signs); i++)
    if (strstr(output, signs[i]))
      return signs[i];
  return NULL;
}

wc_build_status wc_build_job_run(wc_build_job *job, const wc_strings *argv) {
  const wc_process_result result = run_in_folder(job, argv);
  if (wc_process_ok(result))
    return WC_BUILD_OK;
  const char *tool = argv->items[0], *output = wc_text_str(&job->output);
  const char *trouble = machine_trouble(output);
  if (result.end == WC_PROCESS_INTERRUPTED)
    wc_error_set(job->error, "interrupted while compiling %s", job->name);
  else if (result.end == WC_PROCESS_TIMED_OUT)
    wc_error_set(job->error, "%s did not finish within %d s", tool, TOOL_SECONDS);
  else if (result.end == WC_PROCESS_MISSING)
    wc_error_set(job->error, "%s, or a program it needs, is missing\n%s", tool, output);
  else if (trouble || (result.code >= FIRST_SIGNAL_CODE && result.code < 128 + NSIG))
    wc_error_set(job->error, "%s could not finish: %s\n%s", tool,
                 trouble ? trouble : strsignal(result.code - 128), output);
  else
    return WC_BUILD_FAILED;
  return WC_BUILD_NOT_RUN;
}

bool wc_build_job_find_tool(wc_build_job *job, const wc_strings *program) {
  wc_strings argv = {0};
  wc_strings_add_all(&argv, program);
  wc_strings_add(&argv, "--version");
  const bool found = wc_process_ok(run_in_folder(job, &argv));
  wc_strings_free(&argv);
  return found;
}

bool wc_build_job_find_compiler(wc_build_job *job, const char *language, const char *variable,
                                const char *const usual[], wc_strings *compiler) {
  const char *chosen = getenv(variable);
  if (chosen && !wc_split_words(chosen, compiler, job->error))
    return false;
  if (compiler->count)
    return wc_build_job_find_tool(job, compiler) ||
           wc_refuse(
               job->error,
               "cannot run the %s compiler %s, which %s names: unset it, or install the package %s",
               language, chosen, variable, usual[0]);
  for (size_t i = 0; usual[i]; i++) {
    wc_strings_add(compiler, usual[i]);
    if (wc_build_job_find_tool(job, compiler))
      return true;
    wc_strings_free(compiler);
  }
  return wc_refuse(job->error, "%s needs a %s compiler: install the package %s, or set %s",
                   job->name, language, usual[0], variable);
}
