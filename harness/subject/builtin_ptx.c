#include "subject/builtin_ptx.h"

#include "base/files.h"
#include "subject/symbols.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static int is_visible(const struct dirent *file) { return file->d_name[0] != '.'; }

static void list_folder(const char *folder, wc_strings *paths) {
  struct dirent **files = NULL;
  const int count = scandir(folder, &files, is_visible, alphasort);
  for (int i = 0; i < count; i++) {
    char *path = wc_format("%s/%s", folder, files[i]->d_name);
    wc_strings_add(paths, path);
    free(path);
    free(files[i]);
  }
  free(files);
}

void wc_builtin_sources(wc_strings *paths) {
  char *named = wc_library_path("kernel-sources"), *root = realpath(named, NULL);
  wc_strings folders = {0}, files = {0};
  if (root)
    list_folder(root, &folders);
  for (size_t i = 0; i < folders.count; i++)
    list_folder(folders.items[i], &files);
  for (size_t i = 0; i < files.count; i++)
    if (wc_ends_with(files.items[i], ".cu"))
      wc_strings_add(paths, files.items[i]);
  wc_strings_free(&files);
  wc_strings_free(&folders);
  free(root);
  free(named);
}

bool wc_builtin_names(const char *source, const wc_build_options *options, wc_strings *names) {
  const char *file = strrchr(source, '/') + 1;
  char *name = wc_format("kernels-emu/%.*s.so", (int)strcspn(file, "."), file);
  char *twin = wc_library_path(name); /* as the source front end compiled it, if it could */
  wc_strings mangled = {0};
  wc_text text = {0};
  wc_error ignored;
  const bool known = wc_exported_names(twin, names, &mangled, &ignored) ||
                     wc_preprocess(source, options, &text, &ignored) == WC_BUILD_OK;
  wc_names_in_text(wc_text_str(&text), names);
  wc_text_free(&text);
  wc_strings_free(&mangled);
  free(twin);
  free(name);
  return known;
}
