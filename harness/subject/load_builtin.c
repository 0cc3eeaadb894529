#include "subject/load_builtin.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/symbols.h"
#include "subject/traits.h"

#include <dirent.h>
#include <stdio.h>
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

static void list_sources(wc_strings *paths) {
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

/* Adds at least the wck_ names that the source exports, in less time than compiling it takes. */
static bool list_names(const char *source, const wc_build_options *options, wc_strings *names) {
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

/* Stands for built-in kernels whose names are not known. Takes over `skip_reason`. */
static void add_placeholder(wc_entries *entries, wc_frontend frontend, char *skip_reason) {
  wc_entries_add(entries, &(wc_entry){.name = "*",
                                      .traits = wc_default_traits(),
                                      .frontend = frontend,
                                      .subject = wc_strdup(WC_BUILTIN),
                                      .skip_reason = skip_reason});
}

static bool may_be_wanted(const char *source, const wc_load_options *options) {
  wc_strings names = {0};
  bool wanted = !(options->only || options->needed) || !list_names(source, &options->build, &names);
  for (size_t i = 0; !wanted && i < names.count; i++)
    wanted = wc_symbol_is_wanted(options, names.items[i]);
  wc_strings_free(&names);
  return wanted;
}

static bool load_source(const char *source, const wc_load_options *options, wc_entries *entries,
                        wc_error *error) {
  char *library = NULL;
  const wc_build_status status = wc_build(source, &options->build, &library, error);
  if (status == WC_BUILD_NOT_RUN)
    add_placeholder(entries, WC_FRONTEND_PTX,
                    wc_format("%.*s", (int)strcspn(error->text, "\n"), error->text));
  const bool ok =
      library ? wc_load_library(WC_BUILTIN, library, WC_FRONTEND_PTX, options, entries, error)
              : status == WC_BUILD_NOT_RUN;
  free(library);
  return ok;
}

static bool load_sources(const wc_load_options *options, wc_entries *entries,
                         wc_frontend_choice *choice, wc_error *error) {
  wc_strings sources = {0};
  choice->frontend = WC_FRONTEND_PTX;
  if (!wc_ptx_compiler(error))
    return add_placeholder(entries, WC_FRONTEND_PTX, wc_strdup(error->text)), true;
  snprintf(choice->reason, sizeof choice->reason, "%.100s, with the shipped tiles", error->text);
  list_sources(&sources);
  if (sources.count == 0)
    add_placeholder(entries, WC_FRONTEND_PTX, wc_strdup("their sources are missing; run `make`"));
  bool ok = true;
  for (size_t i = 0; ok && i < sources.count; i++)
    ok = !may_be_wanted(sources.items[i], options) ||
         load_source(sources.items[i], options, entries, error);
  wc_strings_free(&sources);
  return ok;
}

static int is_library_file(const struct dirent *file) { return wc_ends_with(file->d_name, ".so"); }

bool wc_load_builtin(const wc_load_options *options, wc_entries *entries,
                     wc_frontend_choice *choice, wc_error *error) {
  const bool gpu = options->build.backend == WC_BACKEND_GPU;
  *choice = (wc_frontend_choice){0};
  if (!gpu && options->build.frontend == WC_FRONTEND_PTX)
    return load_sources(options, entries, choice, error);
  if (!gpu)
    *choice = (wc_frontend_choice){WC_FRONTEND_SOURCE, "with small tiles"};
  char *folder = wc_library_path(gpu ? "kernels-gpu" : "kernels-emu");
  struct dirent **files = NULL;
  const int count = scandir(folder, &files, is_library_file, alphasort);
  bool ok = true;
  if (count <= 0)
    add_placeholder(entries, choice->frontend,
                    wc_format("%s holds no kernels; run `make%s`", folder, gpu ? " gpu" : ""));
  for (int i = 0; i < count; i++) {
    char *library = wc_format("%s/%s", folder, files[i]->d_name);
    ok = ok && wc_load_library(WC_BUILTIN, library, choice->frontend, options, entries, error);
    free(library);
    free(files[i]);
  }
  free(files);
  free(folder);
  return ok;
}
