#include "subject/lines.h"

#include "base/memory.h"
#include "base/process.h"
#include "base/toolkit_path.h"
#include "subject/nvcc_flags.h"
#include "subject/paths.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ADDR2LINE_SECONDS = 30 };

bool wc_is_toolkits_file(const char *path) {
  return wc_lies_in_toolkit(path) || wc_matches_any("*/wc_subject.cu|*.cudafe1.*", path);
}

bool wc_is_users_file(const char *path) {
  static const char *const others[] = {
      "*/emu-include/*", "/usr/include/*",       "*/include/c++/*", "*/lib/gcc/*",
      "*/lib/clang/*",   "/usr/local/include/*", "[?][?]",          ("*" WC_CALLS_FILE)};
  for (size_t i = 0; i < WC_COUNT(others); i++)
    if (fnmatch(others[i], path, 0) == 0)
      return false;
  return !wc_is_toolkits_file(path);
}

/* The built-in kernels are compiled under this name for the checkout. */
static const char *without_checkout(const char *path) {
  static const char checkout[] = "/proc/self/cwd/";
  return strncmp(path, checkout, sizeof checkout - 1) == 0 ? path + sizeof checkout - 1 : path;
}

bool wc_source_line(const char *library, uint64_t offset, char **file, uint32_t *line) {
  char *path = wc_absolute_path(library);
  /* A return address may already belong to the next line; the byte before it is in the call. */
  char *address = wc_format("0x%" PRIx64, offset - 1);
  char *argv[] = {"addr2line", "-i", "-e", path, address, NULL};
  wc_text frames = {0}, complaint = {0};
  const bool ran = wc_process_ok(wc_run_program(argv, ADDR2LINE_SECONDS, &frames, &complaint));
  *file = NULL;
  for (char *rest = frames.data, *frame; ran && !*file && (frame = strsep(&rest, "\n"));) {
    char *colon = strrchr(frame, ':');
    if (!colon)
      continue;
    *colon = '\0';
    *line = (uint32_t)strtoul(colon + 1, NULL, 10);
    if (*line && wc_is_users_file(frame))
      *file = wc_strdup(without_checkout(frame));
  }
  wc_text_free(&frames);
  wc_text_free(&complaint);
  free(address);
  free(path);
  return *file != NULL;
}

bool wc_place_line(const char *library, const wc_place *place, char **file, uint32_t *line) {
  *line = place->site.line;
  if (place->site.file[0])
    *file = wc_strdup(place->site.file);
  else if (!place->offset || !wc_source_line(library, place->offset, file, line))
    return false;
  char *here = getcwd(NULL, 0);
  const size_t length = here ? strlen(here) : 0;
  if (length > 1 && strncmp(*file, here, length) == 0 && (*file)[length] == '/')
    memmove(*file, *file + length + 1, strlen(*file + length));
  free(here);
  return true;
}
