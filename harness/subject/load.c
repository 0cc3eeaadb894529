#include "subject/load.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/suggest.h"
#include "subject/nvcc_flags.h"
#include "subject/symbols.h"
#include "subject/traits.h"

#include <dlfcn.h>
#include <errno.h>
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
  void *library = wc_open_cuda_library(path, RTLD_NOW | RTLD_GLOBAL);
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
  void *module = wc_open_cuda_library(state->library, RTLD_NOW);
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

static bool is_wanted(const wc_load_options *options, const wc_entry *entry) {
  if (!options->only || !entry->pair || wc_matches_any(options->only, entry->name))
    return true;
  for (const wc_pair *const *pair = options->pairs; options->with_peers && *pair; pair++)
    if ((*pair)->peer && strcmp((*pair)->peer, entry->pair->name) == 0 &&
        wc_matches_any(options->only, (*pair)->name))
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

bool wc_load_library(const char *subject, const char *library, wc_frontend frontend,
                     const wc_load_options *options, wc_entries *entries, wc_error *error) {
  return load(
      (loading){.subject = subject, .library = library, .options = options, .frontend = frontend},
      NULL, entries, error);
}

bool wc_symbol_is_wanted(const wc_load_options *options, const char *symbol) {
  wc_entry entry;
  wc_error ignored; /* it is no entry point */
  return wc_entry_of_symbol(options->pairs, symbol, &entry, &ignored) &&
         is_wanted(options, &entry) &&
         (!options->needed || wc_matches_any(options->needed, entry.name));
}

bool wc_load_subject(const char *path, const wc_load_options *options, wc_entries *entries,
                     wc_frontend_choice *choice, wc_error *error) {
  *choice = (wc_frontend_choice){0};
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
      return wc_refuse(error, "%s: a subject is a .cu file or a .so library%s", path,
                       wc_matches_any("*.@(cuh|h|hh|hpp|hxx|inl)", path)
                           ? "; to check a header, give a .cu file that includes it"
                           : "");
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
