#include "tools/cover/counting.h"

#include "base/files.h"
#include "base/process.h"
#include "emu/counts.h"
#include "subject/build_job.h"
#include "subject/paths.h"
#include "tools/cover/runtime/counters.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TOOL_SECONDS = 600, NOTES_HEADER_BYTES = 8 };

static bool add_own_file(wc_strings *argv, const char *name, wc_error *error) {
  char *path = wc_library_path(name);
  const bool found = access(path, R_OK) == 0 ||
                     wc_refuse(error, "cannot read %s: %s; run `make`", path, strerror(errno));
  wc_strings_add(argv, path);
  free(path);
  return found;
}

char *wc_counting_begin(wc_emu_variant *variant, wc_error *error) {
  const char *chosen = getenv("CXX"); /* the counters are gcc's */
  *variant = (wc_emu_variant){.compiler = chosen && strstr(chosen, "clang") ? "g++" : NULL,
                              .optimisation = "-O0",
                              .links_notes = true};
  /* gcc would make fork() clear the counters, which the parent shares. */
  WC_ADD_WORDS(&variant->compile_flags, "--coverage", "-fprofile-update=atomic", "-fdata-sections",
               "-fno-builtin-fork");
  /* gcov would take these two checks for branches of the source. */
  WC_ADD_WORDS(&variant->compile_flags, "-fno-sanitize=shift-exponent,float-cast-overflow");
  WC_ADD_WORDS(&variant->link_flags,
               "-Wl,--build-id,--wrap=__gcov_exit,--wrap=__tsan_atomic64_fetch_add", "--coverage",
               "-pthread", "-T");
  if (!add_own_file(&variant->link_flags, "counters.ld", error) ||
      !add_own_file(&variant->link_flags, "counters.o", error))
    return NULL;
  char *folder = wc_temporary_folder("warpcheck-cover-", error);
  if (folder && (setenv(WC_COUNTS_VARIABLE, folder, 1) || setenv(EMU_COUNTS_VARIABLE, folder, 1)))
    wc_die("out of host memory");
  return folder;
}

void wc_counting_end(wc_emu_variant *variant, char *folder) {
  if (folder)
    wc_remove_tree(folder);
  free(folder);
  unsetenv(WC_COUNTS_VARIABLE);
  unsetenv(EMU_COUNTS_VARIABLE);
  wc_strings_free(&variant->compile_flags);
  wc_strings_free(&variant->link_flags);
  *variant = (wc_emu_variant){0};
}

typedef struct {
  const char *folder, *library;
  char *notes, *data; /* the two files that gcov reads */
} collection;

/* In a child, since it loads the subject. Prints a NUL, then the major version of the library's
 * compiler, which the notes hold as a letter for the tens and a digit. */
static int write_gcov_files(const void *argument) {
  const collection *job = argument;
  char *runtime = wc_library_path(WC_EMU_LIBRARY);
  void *module = dlopen(runtime, RTLD_NOW | RTLD_GLOBAL) ? dlopen(job->library, RTLD_NOW) : NULL;
  free(runtime);
  if (!module)
    return fputs(dlerror(), stderr), 1;
  const char *notes = dlsym(module, "wc_notes_start"), *end = dlsym(module, "wc_notes_end");
  wc_counts_writer *write_counts = (wc_counts_writer *)dlsym(module, "wc_write_counts");
  if (!notes || !end || end - notes < NOTES_HEADER_BYTES || !write_counts)
    return fputs("it was built without counters", stderr), 1;
  wc_error error;
  if (!wc_write_file(job->notes, notes, (size_t)(end - notes), &error))
    return fputs(error.text, stderr), 1;
  setenv("GCOV_PREFIX", job->folder, 1);
  setenv("GCOV_PREFIX_STRIP", "4096", 1);
  if (!write_counts() || access(job->data, R_OK) != 0)
    return fprintf(stderr, "its counts were not kept; is %s full?", job->folder), 1;
  printf("%c%d", '\0', 10 * (notes[7] - 'A') + notes[6] - '0');
  return 0;
}

/* Each gcov reads only the files of its own gcc. */
static bool run_gcov(const collection *job, const char *version, wc_text *json, wc_error *error) {
  char *versioned = wc_format("gcov-%s", version), *chosen = getenv("GCOV");
  const bool is_chosen = chosen && *chosen;
  char *names[] = {is_chosen ? chosen : versioned, is_chosen ? NULL : "gcov", NULL};
  wc_process_result result = {WC_PROCESS_MISSING, 0};
  wc_text complaint = {0};
  for (char **name = names; *name && result.end == WC_PROCESS_MISSING; name++) {
    char *argv[] = {*name, "--json-format", "--stdout", "--branch-probabilities", job->data, NULL};
    wc_text_free(&complaint);
    result = wc_run_program(argv, TOOL_SECONDS, json, &complaint);
  }
  if (result.end == WC_PROCESS_MISSING)
    wc_error_set(error, "cannot run %s: install the package gcc-%s, or set GCOV", names[0],
                 version);
  else if (!wc_process_ok(result))
    wc_error_set(error, "gcov failed; GCOV can name that of gcc %s: %s", version,
                 wc_text_str(&complaint));
  wc_text_free(&complaint);
  free(versioned);
  return wc_process_ok(result);
}

bool wc_counting_collect(const char *folder, const char *library, wc_coverage *coverage,
                         wc_error *error) {
  const collection job = {folder, library, wc_format("%s/emulated.gcno", folder),
                          wc_format("%s/emulated.gcda", folder)};
  wc_text out = {0}, complaint = {0}, json = {0};
  bool ok = wc_process_ok(wc_run_function(write_gcov_files, &job, TOOL_SECONDS, &out, &complaint));
  const char *mark = ok ? memrchr(wc_text_str(&out), '\0', out.length) : NULL;
  if (!mark)
    wc_error_set(error, "%s",
                 complaint.length ? complaint.data : "its start-up code crashed, exited or hung");
  ok = mark && run_gcov(&job, mark + 1, &json, error) && wc_coverage_add(coverage, &json, error);
  unlink(job.data); /* or the next library's counts would be added to it */
  free(job.notes);
  free(job.data);
  wc_text_free(&out);
  wc_text_free(&complaint);
  wc_text_free(&json);
  return ok;
}
