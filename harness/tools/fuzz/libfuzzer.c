#include "tools/fuzz/libfuzzer.h"

#include "base/files.h"
#include "base/process.h"
#include "subject/build_job.h"
#include "subject/cache.h"
#include "subject/paths.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PACKAGES                                                                                   \
  "install the packages clang and libclang-rt-dev (on Fedora clang and compiler-rt), or set CLANG"

/* LLVMFuzzerRunDriver came with version 12. */
enum { OLDEST_CLANG = 12, NEWEST_CLANG = 30, TOOL_SECONDS = 120 };

/* Leaves the first line of what it printed in `line`. */
static bool ask(char *clang, char *question, wc_text *line) {
  wc_text complaint = {0};
  wc_text_free(line);
  const wc_process_result result =
      wc_run_program((char *[]){clang, question, NULL}, TOOL_SECONDS, line, &complaint);
  wc_text_free(&complaint);
  if (line->data)
    line->data[strcspn(line->data, "\n")] = '\0';
  return wc_process_ok(result) && line->data;
}

/* The archive's name has the architecture, unless its folder has. */
static bool find_archive(char *clang, wc_text *path, bool *has_clang) {
  static char *const questions[] = {"-print-file-name=libclang_rt.fuzzer_no_main.a",
                                    "-print-file-name=libclang_rt.fuzzer_no_main-x86_64.a"};
  for (size_t i = 0; i < WC_COUNT(questions) && ask(clang, questions[i], path); i++) {
    *has_clang = true;
    if (path->data[0] == '/' && access(path->data, R_OK) == 0)
      return true;
  }
  return false;
}

/* Returns its name, which the caller frees, or NULL. */
static char *find_clang(wc_text *archive, wc_error *error) {
  const char *chosen = getenv("CLANG");
  bool has_clang = false;
  wc_strings names = {0};
  wc_strings_add(&names, chosen && *chosen ? chosen : "clang");
  for (int version = NEWEST_CLANG; !(chosen && *chosen) && version >= OLDEST_CLANG; version--) {
    char *name = wc_format("clang-%d", version);
    wc_strings_add(&names, name);
    free(name);
  }
  char *found = NULL;
  for (size_t i = 0; !found && i < names.count; i++)
    if (find_archive(names.items[i], archive, &has_clang))
      found = wc_format("%s", names.items[i]);
  if (!found)
    wc_error_set(error, "fuzzing needs libFuzzer, but %s %s: " PACKAGES, names.items[0],
                 has_clang ? "came without it" : "cannot be run");
  wc_strings_free(&names);
  return found;
}

bool wc_libfuzzer_is_installed(wc_error *error) {
  wc_text archive = {0};
  char *clang = find_clang(&archive, error);
  const bool found = clang != NULL;
  wc_text_free(&archive);
  free(clang);
  return found;
}

static char *link_library(const char *clang, const char *archive, wc_cache_key key,
                          wc_error *error) {
  char *folder = wc_temporary_folder("warpcheck-fuzz-", error), *library = NULL;
  if (!folder)
    return NULL;
  char *built = wc_format("%s/libfuzzer.so", folder);
  wc_strings argv = {0};
  wc_text output = {0};
  WC_ADD_WORDS(&argv, clang, "-shared", "-Wl,--whole-archive", archive, "-Wl,--no-whole-archive",
               "-l:libstdc++.so.6", "-lm", "-pthread", "-o", built);
  if (wc_process_ok(wc_run_program(argv.items, TOOL_SECONDS, &output, &output)))
    library = wc_cache_store(key, built, error);
  else
    wc_error_set(error, "%s cannot link %s:\n%s", clang, archive, wc_text_str(&output));
  wc_remove_tree(folder);
  wc_strings_free(&argv);
  wc_text_free(&output);
  free(built);
  free(folder);
  return library;
}

static bool open_library(const char *path, wc_libfuzzer *libfuzzer, wc_error *error) {
  void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!module)
    return wc_refuse(error, "cannot load libFuzzer: %s", dlerror());
  *(void **)&libfuzzer->run_driver = dlsym(module, "LLVMFuzzerRunDriver");
  *(void **)&libfuzzer->mutate = dlsym(module, "LLVMFuzzerMutate");
  *(void **)&libfuzzer->add_counters = dlsym(module, "__sanitizer_cov_8bit_counters_init");
  return (libfuzzer->run_driver && libfuzzer->mutate && libfuzzer->add_counters) ||
         wc_refuse(error, "fuzzing needs the libFuzzer of clang %d or later: " PACKAGES,
                   OLDEST_CLANG);
}

bool wc_libfuzzer_load(wc_libfuzzer *libfuzzer, wc_error *error) {
  wc_text archive = {0};
  char *clang = find_clang(&archive, error), *library = NULL;
  if (clang) {
    wc_cache_key key = {0};
    wc_key_add_file(&key, archive.data);
    if (!(library = wc_cache_find(key)))
      library = link_library(clang, archive.data, key, error);
  }
  const bool loaded = library && open_library(library, libfuzzer, error);
  wc_text_free(&archive);
  free(library);
  free(clang);
  return loaded;
}
