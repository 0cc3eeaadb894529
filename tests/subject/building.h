/* Shared by the suites that compile subjects. */
#ifndef WC_TESTS_SUBJECT_BUILDING_H
#define WC_TESTS_SUBJECT_BUILDING_H

#include "base/files.h"
#include "base/process.h"
#include "subject/build.h"
#include "subject/symbols.h"
#include "tests/support/support.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

static inline const char *scratch_folder(const char *name) {
  const char *path = scratch_path(name);
  wc_error error;
  ck_assert_msg(wc_make_folder(path, &error), "%s", error.text);
  return path;
}

static inline void use_private_folders(void) {
  setenv("WARPCHECK_CACHE", scratch_path("the $cache"), 1);
  setenv("TMPDIR", scratch_folder("tmp"), 1);
}

static inline int count_files(const char *folder) {
  DIR *list = opendir(folder);
  ck_assert_ptr_nonnull(list);
  int count = 0;
  while (list && readdir(list))
    count++;
  if (list)
    closedir(list);
  return count - 2;
}

static inline void run_tool(char *const argv[]) {
  wc_text output = {0};
  const bool ok = wc_process_ok(wc_run_program(argv, 0, &output, &output));
  ck_assert_msg(ok, "%s: %.3000s", argv[0], wc_text_str(&output));
  wc_text_free(&output);
}

static inline bool exports(const char *library, const char *name) {
  wc_strings names = {0}, mangled = {0};
  wc_error error;
  ck_assert_msg(wc_exported_names(library, &names, &mangled, &error), "%s", error.text);
  bool found = false;
  for (size_t i = 0; i < names.count; i++)
    found |= strcmp(names.items[i], name) == 0;
  wc_strings_free(&names);
  wc_strings_free(&mangled);
  return found;
}

/* Builds, and checks that the library exports `name` and that nothing is left behind. Returns the
 * library's inode, which only a new compilation changes. */
static inline ino_t build_exporting(const char *source, const wc_build_options *options,
                                    const char *name) {
  char *library = NULL;
  wc_error error;
  ck_assert_msg(wc_build(source, options, &library, &error) == WC_BUILD_OK, "%.3000s", error.text);
  ck_assert_msg(exports(library, name), "%s is not exported", name);
  ck_assert_int_eq(count_files(scratch_path("tmp")), 0);
  struct stat status;
  ck_assert_int_eq(stat(library, &status), 0);
  free(library);
  return status.st_ino;
}

static inline void assert_refused(const char *source, const wc_build_options *options,
                                  wc_build_status expected, const char *in_first_line) {
  char *library = NULL;
  wc_error error = {""};
  ck_assert_msg(wc_build(source, options, &library, &error) == expected, "%.3000s", error.text);
  error.text[strcspn(error.text, "\n")] = '\0';
  assert_contains(error.text, in_first_line);
  ck_assert_ptr_null(library);
  ck_assert_int_eq(count_files(scratch_path("tmp")), 0);
}

#endif
