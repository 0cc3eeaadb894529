#include "campaign/case_paths.h"

#include "base/memory.h"
#include "subject/load.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_relative(const char *path) { return path[0] && path[0] != '/'; }

static bool is_include(const char *flag) { return flag[1] == 'I'; }

static bool names_file(const char *subject) {
  return is_relative(subject) && strcmp(subject, WC_BUILTIN) != 0;
}

/* An -I folder need not exist, so it counts only where there is nothing else to go by. */
static wc_strings required_paths(const wc_saved_case *saved) {
  wc_strings paths = {0};
  if (names_file(saved->subject))
    wc_strings_add(&paths, saved->subject);
  for (size_t i = 0; i < saved->pairs.count; i++)
    if (is_relative(saved->pairs.items[i]))
      wc_strings_add(&paths, saved->pairs.items[i]);
  const bool has_sources = paths.count > 0;
  for (size_t i = 0; !has_sources && i < saved->preprocessor.count; i++) {
    const char *flag = saved->preprocessor.items[i];
    if (is_include(flag) && is_relative(flag + 2))
      wc_strings_add(&paths, flag + 2);
  }
  return paths;
}

static bool holds(const char *folder, const wc_strings *paths) {
  bool all = true;
  for (size_t i = 0; all && i < paths->count; i++) {
    char *path = wc_format("%s/%s", folder, paths->items[i]);
    all = access(path, F_OK) == 0;
    free(path);
  }
  return all;
}

/* What is found gets compiled and run, so a folder such as /tmp, where anyone may put a file, is
 * passed over. The caller frees the result, which may be NULL. */
static char *find_above(const char *file, const wc_strings *paths) {
  char *folder = realpath(file, NULL);
  for (char *slash; folder && (slash = strrchr(folder, '/')) && slash > folder;) {
    struct stat status;
    *slash = '\0';
    if (stat(folder, &status) == 0 && !(status.st_mode & S_ISVTX) && holds(folder, paths))
      return folder;
  }
  free(folder);
  return NULL;
}

/* The path follows the first `prefix` bytes of the text. */
static void start_from(const char *folder, int prefix, char **text) {
  if (!is_relative(*text + prefix))
    return;
  char *moved = wc_format("%.*s%s/%s", prefix, *text, folder, *text + prefix);
  free(*text);
  *text = moved;
}

char *wc_locate_case_paths(const char *file, wc_saved_case *saved) {
  wc_strings required = required_paths(saved);
  char *folder = holds(".", &required) ? NULL : find_above(file, &required);
  wc_strings_free(&required);
  if (!folder)
    return NULL;
  if (names_file(saved->subject))
    start_from(folder, 0, &saved->subject);
  for (size_t i = 0; i < saved->pairs.count; i++)
    start_from(folder, 0, &saved->pairs.items[i]);
  for (size_t i = 0; i < saved->preprocessor.count; i++)
    if (is_include(saved->preprocessor.items[i]))
      start_from(folder, 2, &saved->preprocessor.items[i]);
  return folder;
}
