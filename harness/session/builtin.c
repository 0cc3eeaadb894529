#include "session/builtin.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/load.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* kernels-emu/NAME.so is built from NAME.cu, in one of the sources' folders. */
static char *source_of(const char *library, wc_error *error) {
  const char *name = strrchr(library, '/') + 1;
  char *root = wc_library_path("kernel-sources"), *source = NULL;
  DIR *folders = opendir(root);
  for (const struct dirent *folder; !source && folders && (folder = readdir(folders));) {
    source = wc_format("%s/%s/%.*s.cu", root, folder->d_name, (int)strcspn(name, "."), name);
    if (access(source, R_OK) != 0) {
      free(source);
      source = NULL;
    }
  }
  if (folders)
    closedir(folders);
  if (!source)
    wc_error_set(error, "%s lacks the source of %s; run `make`", root, name);
  free(root);
  return source;
}

static char *rebuild(const char *library, const wc_build_options *options, wc_error *error) {
  wc_build_options small = {.backend = WC_BACKEND_EMU, .emu = options->emu};
  wc_strings_add(&small.preprocessor, "-DWCK_SMALL_TILES");
  char *source = source_of(library, error), *built = NULL;
  if (source)
    wc_build(source, &small, &built, error);
  wc_strings_free(&small.preprocessor);
  free(source);
  return built;
}

void wc_rebuild_builtin(wc_entries *entries, const wc_build_options *options) {
  char *plain = NULL, *built = NULL; /* a library's entries come one after another */
  wc_error error = {""};
  for (wc_entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
    if (entry->skip_reason || entry->frontend == WC_FRONTEND_PTX ||
        strcmp(entry->subject, WC_BUILTIN) != 0)
      continue;
    if (!plain || strcmp(plain, entry->library) != 0) {
      free(plain);
      free(built);
      plain = wc_strdup(entry->library);
      built = rebuild(plain, options, &error);
    }
    free(entry->library);
    entry->library = built ? wc_strdup(built) : NULL;
    if (!built)
      entry->skip_reason = wc_format("%.*s", (int)strcspn(error.text, "\n"), error.text);
  }
  free(plain);
  free(built);
}
