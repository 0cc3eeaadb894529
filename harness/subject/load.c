#include "subject/load.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/suggest.h"
#include "subject/builtin_ptx.h"
#include "subject/symbols.h"
#include "subject/traits.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRAITS "wck_traits"

enum { LOAD_SECONDS = 60, LONGEST_TRAITS = 4096, UNSUPPORTED_CODE = 93 };

typedef struct {
  const char *subject, *library, *jittered_library;
  const wc_load_options *options;
  wc_frontend frontend;
  wc_strings trait_symbols;
  wc_entries found;
  char unsupported[300]; /* what its constructors need and the emulator lacks, or "" */
} loading;

static bool is_traits_symbol(const char *symbol) {
  return strcmp(symbol, TRAITS) == 0 || strncmp(symbol, TRAITS "_", sizeof TRAITS) == 0;
}

static bool add_symbol(loading *state, const char *symbol, wc_error *error) {
  if (is_traits_symbol(symbol)) {
    wc_strings_add(&state->trait_symbols, symbol);
    return true;
  }
  wc_entry entry;
  if (!wc_entry_of_symbol(state->options->pairs, symbol, &entry, error))
    return false;
  wc_entry *known = wc_entries_find(&state->found, entry.name);
  if (known)
    known->functions |= entry.functions;
  else
    wc_entries_add(&state->found, &entry);
  return true;
}

/* False for a `const char *`, whose bytes are an address. */
static bool is_string(const char *symbol) {
  Dl_info info;
  const ElfW(Sym) *entry = NULL;
  if (!dladdr1(symbol, &info, (void **)&entry, RTLD_DL_SYMENT) || !entry)
    return false;
  const void *address = NULL;
  if (entry->st_size == sizeof address)
    memcpy(&address, symbol, sizeof address);
  return entry->st_size <= LONGEST_TRAITS && memchr(symbol, '\0', entry->st_size) &&
         !(address && dladdr(address, &info));
}

static void stop_at_finding(const wc_finding *finding) {
  fputs(finding->message, stderr);
  _exit(finding->unsupported ? UNSUPPORTED_CODE : 1);
}

/* A subject's constructors may call CUDA. If the library is missing, loading the subject says so.
 */
static void open_emulator(void) {
  char *path = wc_library_path(WC_EMU_LIBRARY);
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  const wc_backend *backend = library ? dlsym(library, WC_BACKEND_SYMBOL) : NULL;
  if (backend)
    backend->open(&(wc_backend_config){.emulated_devices = 1, .report = stop_at_finding});
  free(path);
}

/* In a child: prints each traits string, NUL-terminated. A NUL comes first, to separate them from
 * whatever the subject's constructors printed. */
static int print_traits(const void *argument) {
  const loading *state = argument;
  if (state->options->build.backend == WC_BACKEND_EMU)
    open_emulator();
  void *module = dlopen(state->library, RTLD_NOW);
  if (!module)
    return fputs(dlerror(), stderr), 1;
  putchar('\0');
  for (size_t i = 0; i < state->trait_symbols.count; i++) {
    const char *text = dlsym(module, state->trait_symbols.items[i]);
    if (!text || !is_string(text))
      return fprintf(stderr, "declare it as extern \"C\" const char %s[] = \"...\", under 4 KiB",
                     state->trait_symbols.items[i]),
             1;
    printf("%s%c", text, '\0');
  }
  return 0;
}

static bool apply_traits(loading *state, const char *symbol, const char *text, wc_error *error) {
  const char *owner = symbol[sizeof TRAITS - 1] ? symbol + sizeof TRAITS : NULL;
  wc_suggestion suggestion = {.typed = owner};
  for (size_t i = 0; i < state->found.count; i++) {
    wc_entry *entry = &state->found.items[i];
    if (owner && strcmp(owner, entry->name) != 0)
      wc_suggest(&suggestion, entry->name);
    else if (!wc_traits_add(&entry->traits, text, error))
      return wc_refuse(error, "%s: %s", symbol, error->text);
  }
  return !owner || wc_entries_find(&state->found, owner) ||
         wc_refuse(error, "%s names no entry of this subject%s", symbol, suggestion.text);
}

static bool read_traits(loading *state, wc_error *error) {
  wc_text out = {0}, err = {0};
  const wc_process_result result = wc_run_function(print_traits, state, LOAD_SECONDS, &out, &err);
  const char *text = wc_text_str(&out);
  bool ok = wc_process_ok(result) && strlen(text) < out.length;
  if (result.end == WC_PROCESS_EXITED && result.code == UNSUPPORTED_CODE)
    snprintf(state->unsupported, sizeof state->unsupported, "in its start-up code: %s",
             wc_text_str(&err));
  else if (!ok)
    wc_error_set(error, "cannot load it: %s",
                 err.length ? err.data : "its start-up code crashed, exited or hung");
  for (size_t i = 0; ok && i < state->trait_symbols.count; i++) {
    text += strlen(text) + 1;
    ok = apply_traits(state, state->trait_symbols.items[i], text, error);
  }
  wc_text_free(&out);
  wc_text_free(&err);
  return ok || state->unsupported[0];
}

static bool read_library(loading *state, wc_error *error) {
  wc_strings names = {0}, mangled = {0};
  bool ok = wc_exported_names(state->library, &names, &mangled, error);
  if (ok && mangled.count)
    ok = wc_refuse(error,
                   "%s has a C++ name; declare an entry point extern \"C\", and make anything "
                   "else static or drop the wck_ from its name",
                   mangled.items[0]);
  for (size_t i = 0; ok && i < names.count; i++)
    ok = add_symbol(state, names.items[i], error);
  for (size_t i = 0; ok && i < state->found.count; i++)
    ok = wc_entry_is_complete(&state->found.items[i], error);
  wc_strings_free(&names);
  wc_strings_free(&mangled);
  return ok;
}

/* Without extern "C" a const array is not exported, and its promises would go unchecked. This is no
 * error, because the preprocessor may have left the name out on purpose. */
static void warn_of_hidden_traits(const loading *state) {
  wc_strings names = {0};
  wc_guess_names(state->subject, &names);
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    bool hidden = is_traits_symbol(name) && (!name[sizeof TRAITS - 1] ||
                                             wc_entries_find(&state->found, name + sizeof TRAITS));
    for (size_t s = 0; s < state->trait_symbols.count; s++)
      hidden &= strcmp(name, state->trait_symbols.items[s]) != 0;
    if (hidden)
      wc_warn("%s: %s is not exported, so it has no effect; declare it extern \"C\"",
              state->subject, name);
  }
  wc_strings_free(&names);
}

/* For a source that was not compiled: the entries that its text seems to hold. */
static void guess_entries(loading *state) {
  wc_strings names = {0};
  wc_error ignored;
  wc_guess_names(state->subject, &names);
  for (size_t i = 0; i < names.count; i++)
    add_symbol(state, names.items[i], &ignored);
  wc_strings_free(&names);
  if (state->found.count == 0)
    wc_entries_add(&state->found, &(wc_entry){.name = "*", .traits = wc_default_traits()});
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const wc_entry *)a)->name, ((const wc_entry *)b)->name);
}

static bool matches(const char *globs, const char *name) {
  char *any = wc_format("@(%s)", globs);
  const bool found = fnmatch(any, name, FNM_EXTMATCH) == 0;
  free(any);
  return found;
}

static bool is_wanted(const wc_load_options *options, const wc_entry *entry) {
  if (!options->only || !entry->pair || matches(options->only, entry->name))
    return true;
  for (const wc_pair *const *pair = options->pairs; options->with_peers && *pair; pair++)
    if ((*pair)->peer && strcmp((*pair)->peer, entry->pair->name) == 0 &&
        matches(options->only, (*pair)->name))
      return true;
  return false;
}

static bool keep_matches(loading *state, const char *skip_reason, wc_entries *entries,
                         wc_error *error) {
  const wc_load_options *options = state->options;
  if (state->found.count)
    qsort(state->found.items, state->found.count, sizeof(wc_entry), by_name);
  for (size_t i = 0; i < state->found.count; i++) {
    wc_entry entry = state->found.items[i];
    if (!is_wanted(options, &entry))
      continue;
    if (options->traits && !wc_traits_add(&entry.traits, options->traits, error))
      return false;
    entry.frontend = state->frontend;
    entry.subject = wc_strdup(state->subject);
    entry.library = state->library ? wc_strdup(state->library) : NULL;
    entry.jittered_library = state->jittered_library ? wc_strdup(state->jittered_library) : NULL;
    entry.skip_reason = skip_reason ? wc_strdup(skip_reason) : NULL;
    wc_entries_add(entries, &entry);
  }
  return true;
}

static bool any_wanted(const loading *state) {
  for (size_t i = 0; i < state->found.count; i++)
    if (is_wanted(state->options, &state->found.items[i]))
      return true;
  return false;
}

static bool load(loading state, const char *skip_reason, wc_entries *entries, wc_error *error) {
  bool ok = true;
  if (state.library)
    ok = read_library(&state, error) &&
         (skip_reason || !any_wanted(&state) || read_traits(&state, error));
  else
    guess_entries(&state);
  if (state.unsupported[0])
    skip_reason = state.unsupported;
  if (ok && state.library && wc_ends_with(state.subject, ".cu"))
    warn_of_hidden_traits(&state);
  if (ok && state.found.count == 0) { /* shown, so that it cannot pass beside other subjects */
    wc_entries_add(&state.found, &(wc_entry){.name = "*", .traits = wc_default_traits()});
    skip_reason = "it exports no entry point, such as extern \"C\" wck_scan_exclusive_u32";
  }
  ok = ok && keep_matches(&state, skip_reason, entries, error);
  wc_strings_free(&state.trait_symbols);
  wc_entries_free(&state.found);
  return ok || wc_refuse(error, "%s: %s", state.subject, error->text);
}

/* Stands for built-in kernels whose names are not known. Takes over `skip_reason`. */
static void add_placeholder(wc_entries *entries, wc_frontend frontend, char *skip_reason) {
  wc_entries_add(entries, &(wc_entry){.name = "*",
                                      .traits = wc_default_traits(),
                                      .frontend = frontend,
                                      .subject = wc_strdup(WC_BUILTIN),
                                      .skip_reason = skip_reason});
}

static bool load_builtin_source(const char *source, const wc_load_options *options,
                                wc_entries *entries, wc_error *error) {
  loading state = {.subject = WC_BUILTIN, .options = options, .frontend = WC_FRONTEND_PTX};
  wc_strings names = {0};
  const bool known =
      (options->only || options->needed) && wc_builtin_names(source, &options->build, &names);
  for (size_t i = 0; i < names.count; i++)
    add_symbol(&state, names.items[i], error);
  bool needed = !options->needed;
  for (size_t i = 0; !needed && i < state.found.count; i++)
    needed = matches(options->needed, state.found.items[i].name);
  const bool wanted = !known || (needed && any_wanted(&state));
  wc_strings_free(&names);
  wc_strings_free(&state.trait_symbols);
  wc_entries_free(&state.found);
  if (!wanted)
    return true;
  char *library = NULL;
  const wc_build_status status = wc_build(source, &options->build, &library, error);
  if (status == WC_BUILD_NOT_RUN)
    add_placeholder(entries, WC_FRONTEND_PTX,
                    wc_format("%.*s", (int)strcspn(error->text, "\n"), error->text));
  state = (loading){
      .subject = WC_BUILTIN, .library = library, .options = options, .frontend = WC_FRONTEND_PTX};
  const bool ok = library ? load(state, NULL, entries, error) : status == WC_BUILD_NOT_RUN;
  free(library);
  return ok;
}

static bool load_builtin_ptx(const wc_load_options *options, wc_entries *entries,
                             wc_frontend_choice *choice, wc_error *error) {
  wc_strings sources = {0};
  choice->frontend = WC_FRONTEND_PTX;
  if (!wc_ptx_compiler(error))
    return add_placeholder(entries, WC_FRONTEND_PTX, wc_strdup(error->text)), true;
  snprintf(choice->reason, sizeof choice->reason, "%.100s, with the shipped tiles", error->text);
  wc_builtin_sources(&sources);
  if (sources.count == 0)
    add_placeholder(entries, WC_FRONTEND_PTX, wc_strdup("their sources are missing; run `make`"));
  bool ok = true;
  for (size_t i = 0; ok && i < sources.count; i++)
    ok = load_builtin_source(sources.items[i], options, entries, error);
  wc_strings_free(&sources);
  return ok;
}

static int is_library_file(const struct dirent *file) { return wc_ends_with(file->d_name, ".so"); }

static bool load_builtin(const wc_load_options *options, wc_entries *entries,
                         wc_frontend_choice *choice, wc_error *error) {
  const bool gpu = options->build.backend == WC_BACKEND_GPU;
  if (!gpu && options->build.frontend == WC_FRONTEND_PTX)
    return load_builtin_ptx(options, entries, choice, error);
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
    ok = ok && load((loading){.subject = WC_BUILTIN,
                              .library = library,
                              .options = options,
                              .frontend = choice->frontend},
                    NULL, entries, error);
    free(library);
    free(files[i]);
  }
  free(files);
  free(folder);
  return ok;
}

bool wc_load_subject(const char *path, const wc_load_options *options, wc_entries *entries,
                     wc_frontend_choice *choice, wc_error *error) {
  *choice = (wc_frontend_choice){0};
  if (strcmp(path, WC_BUILTIN) == 0)
    return load_builtin(options, entries, choice, error);
  char *library = realpath(path, NULL), *jittered = NULL;
  if (!library)
    return wc_refuse(error, "cannot read %s: %s", path, strerror(errno));
  wc_error skip_reason = {""};
  bool ok = true;
  if (wc_ends_with(path, ".so") || (strstr(path, ".so.") && !wc_ends_with(path, ".cu"))) {
    if (options->build.backend != WC_BACKEND_GPU)
      wc_error_set(&skip_reason,
                   "a shared library runs only on a GPU; the emulator needs the source");
  } else {
    free(library);
    library = NULL;
    if (!wc_ends_with(path, ".cu"))
      return wc_refuse(error, "%s: a subject is a .cu file or a .so library", path);
    const wc_build_status status =
        options->jitter && options->build.backend == WC_BACKEND_GPU
            ? wc_build_with_jitter(path, &options->build, &library, &jittered, error)
            : wc_choose_and_build(path, &options->build, options->prefers_source, choice, &library,
                                  error);
    ok = status != WC_BUILD_FAILED;
    if (status == WC_BUILD_NOT_RUN)
      wc_error_set(&skip_reason, "%.*s", (int)strcspn(error->text, "\n"), error->text);
  }
  ok = ok && load((loading){.subject = path,
                            .library = library,
                            .jittered_library = jittered,
                            .options = options,
                            .frontend = choice->frontend},
                  skip_reason.text[0] ? skip_reason.text : NULL, entries, error);
  free(jittered);
  free(library);
  return ok;
}
