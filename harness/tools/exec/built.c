#include "tools/exec/built.h"

#include "base/files.h"
#include "subject/nvcc_flags.h"
#include "subject/unresolved.h"

#include <stdlib.h>
#include <string.h>

/* What the program and its own libraries ask of the closed ones. */
typedef struct {
  wc_strings libraries, functions;
} imports;

static void add_once(wc_strings *list, const char *start, size_t length) {
  char *item = wc_format("%.*s", (int)length, start);
  bool known = false;
  for (size_t i = 0; i < list->count; i++)
    known |= strcmp(list->items[i], item) == 0;
  if (!known)
    wc_strings_add(list, item);
  free(item);
}

/* FAILED means that the file is no dynamic ELF file: a script, for example. */
static wc_build_status ask(wc_build_job *job, const char *const *words) {
  wc_strings argv = {0};
  wc_add_words(&argv, words);
  const wc_build_status status = wc_build_job_run(job, &argv);
  wc_strings_free(&argv);
  return status;
}

static wc_build_status read_module(wc_build_job *job, const char *path, imports *found) {
  const wc_build_status status =
      ask(job, (const char *[]){"readelf", "--wide", "--sections", "--dyn-syms", path, NULL});
  if (status != WC_BUILD_OK)
    return status == WC_BUILD_FAILED ? WC_BUILD_OK : status;
  char *listing = job->output.data;
  if (listing && path == job->source && strstr(listing, " .nvFatBinSegment") &&
      !strstr(listing, " UND __cudaRegisterFatBinary")) {
    wc_error_set(
        job->error,
        "%s has the static CUDA runtime, which only a GPU can serve: give nvcc -cudart shared, or "
        "CMake -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared",
        job->name);
    return WC_BUILD_NOT_RUN;
  }
  for (char *line; (line = strsep(&listing, "\n"));) {
    char *name = strstr(line, " UND ");
    if (!name)
      continue;
    name += strlen(" UND ");
    name[strcspn(name, "@ ")] = '\0';
    if (wc_matches_any(WC_CLOSED_FUNCTIONS, name) && wc_matches_any("+([[:alnum:]_])", name))
      add_once(&found->functions, name, strlen(name));
  }
  return WC_BUILD_OK;
}

/* A line of ldd's is "NAME => PATH (ADDRESS)" or "NAME => not found". A library that is missing
 * stops the program, with the loader's own message. */
static wc_build_status read_libraries(wc_build_job *job, imports *found) {
  wc_build_status status = ask(job, (const char *[]){"ldd", job->source, NULL});
  if (status != WC_BUILD_OK)
    return status == WC_BUILD_FAILED ? WC_BUILD_OK : status;
  wc_text listing = job->output;
  job->output = (wc_text){0};
  for (char *rest = listing.data, *name; status == WC_BUILD_OK && (name = strsep(&rest, "\n"));) {
    char *path = strstr(name, " => ");
    if (!path)
      continue;
    *path = '\0';
    path += strlen(" => ");
    name += strspn(name, " \t");
    char *address = strrchr(path, '(');
    if (wc_matches_any("libcudart.so.1[23]", name))
      continue;
    if (wc_matches_any("libcudart.so*", name)) {
      wc_error_set(job->error, "%s needs %s, and the emulator stands in for CUDA 12 and 13",
                   job->name, name);
      status = WC_BUILD_NOT_RUN;
    } else if (wc_matches_any("lib@(" WC_DRIVER_LIBRARIES ").so*([.0-9])", name) &&
               !wc_matches_any("*_cuda*|*nvToolsExt*", name))
      add_once(&found->libraries, name, strlen(name));
    else if (address && !wc_matches_any("?(/usr)/lib?(64)/*", path)) {
      address[-1] = '\0';
      status = read_module(job, path, found);
    }
  }
  wc_text_free(&listing);
  return status;
}

/* Each stand-in has the name and the symbol version of a closed library, which is then never loaded
 * and need not be installed. The driver's name is taken already. */
static wc_build_status add_stand_ins(wc_program *program, const imports *found) {
  wc_build_job *job = &program->job;
  wc_text text = {0};
  wc_strings compiler = {0}, paths = {0};
  wc_write_refusals(&found->functions, false, &text);
  const char *source = wc_build_job_add_path(job, &paths, "closed.cpp");
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (wc_write_file(source, text.data, text.length, job->error) &&
      wc_build_job_find_compiler(job, "C++", "CXX",
                                 (const char *const[]){"g++", "c++", "clang++", NULL}, &compiler))
    status = WC_BUILD_OK;
  for (size_t i = 0; status == WC_BUILD_OK && i < found->libraries.count; i++) {
    const char *name = wc_matches_any("libcuda.so*", found->libraries.items[i])
                           ? "driver-calls.so"
                           : found->libraries.items[i];
    wc_strings argv = {0};
    wc_strings_add_all(&argv, &compiler);
    WC_ADD_WORDS(&argv, "-shared", "-fPIC", source, "-Wl,--default-symver,-soname", "-Xlinker",
                 name, "-o", wc_build_job_add_path(job, &program->preload, name));
    if ((status = wc_build_job_run(job, &argv)) == WC_BUILD_FAILED) {
      wc_error_set(job->error, "cannot make a stand-in for %s\n%s", name,
                   wc_text_str(&job->output));
      status = WC_BUILD_NOT_RUN;
    }
    wc_strings_free(&argv);
  }
  wc_strings_free(&paths);
  wc_strings_free(&compiler);
  wc_text_free(&text);
  return status;
}

wc_build_status wc_adopt_program(wc_program *program) {
  imports found = {0};
  wc_build_status status = read_module(&program->job, program->job.source, &found);
  if (status == WC_BUILD_OK)
    status = read_libraries(&program->job, &found);
  if (status == WC_BUILD_OK && found.libraries.count)
    status = add_stand_ins(program, &found);
  wc_strings_free(&found.libraries);
  wc_strings_free(&found.functions);
  return status;
}
