/* Builds a subject for the emulator's source front end, in the steps of translate.h.
 *
 * The key is the text that gets compiled, so it covers every header, wherever it was found. */
#include "base/files.h"
#include "emu/front/source/translate/translate.h"
#include "subject/build_job.h"
#include "subject/cache.h"
#include "subject/diagnosis_emu.h"
#include "subject/source_flags.h"
#include "subject/unresolved.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  wc_strings preprocess, compile, link; /* each step's flags */
  wc_strings compiler;
  wc_cache_key key;
} plan;

static bool find_compiler(wc_build_job *job, wc_strings *compiler) {
  if (job->emu->compiler) {
    wc_strings_add(compiler, job->emu->compiler);
    return wc_build_job_find_tool(job, compiler) ||
           wc_refuse(job->error, "cannot run the C++ compiler %s", job->emu->compiler);
  }
  return wc_build_job_find_compiler(job, "C++", "CXX",
                                    (const char *const[]){"g++", "c++", "clang++", NULL}, compiler);
}

/* Adds the text to the key, leaving out each mention of the installed path of `name`. So the cache
 * still hits after the installed tree has moved. */
static void add_anywhere(wc_cache_key *key, const char *text, size_t length, const char *name) {
  char *mention = wc_library_path(name);
  const char *end = text + length;
  for (const char *at; (at = memmem(text, (size_t)(end - text), mention, strlen(mention)));) {
    wc_key_add(key, text, (size_t)(at - text));
    text = at + strlen(mention);
  }
  wc_key_add(key, text, (size_t)(end - text));
  free(mention);
}

/* A subject's library depends on the runtime's name and headers only, so the runtime's code is no
 * part of the key. */
static void add_link_flags(wc_cache_key *key, const wc_strings *flags) {
  char *runtime = wc_library_path(WC_EMU_LIBRARY);
  for (size_t i = 0; i < flags->count; i++) {
    add_anywhere(key, flags->items[i], strlen(flags->items[i]), "");
    if (strcmp(flags->items[i], runtime) != 0)
      wc_key_add_file(key, flags->items[i]);
  }
  free(runtime);
}

static bool make_plan(wc_build_job *job, plan *steps) {
  if (!find_compiler(job, &steps->compiler))
    return false;
  const char *version = wc_text_str(&job->output);
  const wc_compiler kind = strstr(version, "clang") ? WC_COMPILER_CLANG : WC_COMPILER_GCC;
  wc_emu_preprocess_flags(kind, &steps->preprocess);
  wc_emu_compile_flags(kind, &steps->compile);
  char *runtime = wc_library_path(WC_EMU_LIBRARY);
  wc_emu_link_flags(kind, runtime, &steps->link);
  free(runtime);
  if (!wc_add_source_flags(job, &steps->preprocess))
    return false;
  /* The emulator's headers need C++17, which takes nearly all older code. */
  if (job->standard && !strstr("-std=c++03 -std=c++11 -std=c++14", job->standard)) {
    wc_strings_add(&steps->preprocess, job->standard);
    wc_strings_add(&steps->compile, job->standard);
  }
  if (job->emu->optimisation) { /* the system's headers depend on it too */
    wc_strings_add(&steps->preprocess, job->emu->optimisation);
    wc_strings_add(&steps->compile, job->emu->optimisation);
  }
  wc_strings_add_all(&steps->compile, &job->emu->compile_flags);
  wc_strings_add_all(&steps->link, &job->emu->link_flags);
  if (job->epilogue)
    wc_strings_add(&steps->link, WC_LIST_UNRESOLVED);
  wc_key_add(&steps->key, version, strlen(version));
  wc_key_add(&steps->key, &job->emu->links_notes, sizeof job->emu->links_notes);
  wc_key_add_arguments(&steps->key, &steps->compiler);
  wc_key_add_arguments(&steps->key, &steps->compile);
  add_link_flags(&steps->key, &steps->link);
  return true;
}

static wc_build_status run_step(wc_build_job *job, const plan *steps, wc_emu_step step,
                                const char *input, const char *output) {
  wc_strings argv = {0};
  wc_strings_add_all(&argv, &steps->compiler);
  if (step == WC_STEP_LINK) {
    wc_strings_add(&argv, input);
    if (job->emu->links_notes) {
      wc_strings_add(&argv, "-Wl,-z,noexecstack,-b,binary");
      wc_build_job_add_path(job, &argv, "emulated.gcno");
      wc_strings_add(&argv, "-Wl,-b,default");
    }
    wc_strings_add_all(&argv, &steps->link);
  } else {
    wc_strings_add_all(&argv, step == WC_STEP_COMPILE ? &steps->compile : &steps->preprocess);
    if (step == WC_STEP_COMPILE)
      wc_strings_add(&argv, input);
  }
  const bool ready = step != WC_STEP_PREPROCESS || wc_build_job_add_input(job, &argv);
  WC_ADD_WORDS(&argv, "-o", output);
  const wc_build_status status = ready ? wc_build_job_run(job, &argv) : WC_BUILD_NOT_RUN;
  wc_strings_free(&argv);
  return status == WC_BUILD_FAILED ? wc_diagnose_emu(job, step) : status;
}

static wc_build_status rewrite(wc_build_job *job, const char *path, wc_text *rewritten) {
  wc_text text = {0};
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (wc_read_file(path, WC_BUILD_FILE_BYTES, &text, job->error)) {
    wc_build_job_hide_folder(job, &text);
    const wc_rewrite_status result =
        wc_emu_rewrite(wc_text_str(&text), text.length, rewritten, job->error);
    if (result != WC_REWRITE_UNSUPPORTED)
      status = result == WC_REWRITE_OK ? WC_BUILD_OK : WC_BUILD_FAILED;
    else
      wc_error_set(job->error, "%s; " WC_TRY_PTX, job->error->text);
  }
  wc_text_free(&text);
  return status;
}

/* If the linker names symbols that nothing defines, it runs again with a file that stands in. */
static wc_build_status link_object(wc_build_job *job, plan *steps, const char *object,
                                   const char *built) {
  wc_strings unresolved = {0};
  wc_build_status status = run_step(job, steps, WC_STEP_LINK, object, built);
  wc_list_unresolved(wc_text_str(&job->output), &unresolved);
  if (status == WC_BUILD_OK && unresolved.count) {
    wc_strings_add(&steps->link, "-fPIC");
    status = wc_write_unresolved(job, &unresolved,
                                 wc_build_job_add_path(job, &steps->link, "wc_unresolved.cpp"))
                 ? WC_BUILD_OK
                 : WC_BUILD_NOT_RUN;
    char *runtime = wc_library_path(WC_EMU_LIBRARY); /* which that file calls */
    wc_strings_add(&steps->link, runtime);
    free(runtime);
    status = status == WC_BUILD_OK ? run_step(job, steps, WC_STEP_LINK, object, built) : status;
  }
  wc_strings_free(&unresolved);
  return status;
}

static wc_build_status compile(wc_build_job *job, plan *steps, const wc_text *text,
                               char **library) {
  wc_strings paths = {0};
  const char *source = wc_build_job_add_path(job, &paths, "rewritten.ii");
  const char *object = wc_build_job_add_path(job, &paths, "emulated.o");
  const char *built = wc_build_job_add_path(job, &paths, "emulated.so");
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (wc_write_file(source, text->data, text->length, job->error))
    status = run_step(job, steps, WC_STEP_COMPILE, source, object);
  if (status == WC_BUILD_OK)
    status = link_object(job, steps, object, built);
  if (status == WC_BUILD_OK && !(*library = wc_cache_store(steps->key, built, job->error)))
    status = WC_BUILD_NOT_RUN;
  wc_strings_free(&paths);
  return status;
}

static void free_plan(plan *steps) {
  wc_strings_free(&steps->compiler);
  wc_strings_free(&steps->preprocess);
  wc_strings_free(&steps->compile);
  wc_strings_free(&steps->link);
}

wc_build_status wc_preprocess_source(wc_build_job *job, wc_text *text) {
  plan steps = {0};
  char *preprocessed = wc_format("%s/preprocessed.ii", job->folder);
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (make_plan(job, &steps))
    status = run_step(job, &steps, WC_STEP_PREPROCESS, NULL, preprocessed);
  if (status == WC_BUILD_OK && !wc_read_file(preprocessed, WC_BUILD_FILE_BYTES, text, job->error))
    status = WC_BUILD_NOT_RUN;
  free(preprocessed);
  free_plan(&steps);
  return status;
}

wc_build_status wc_build_source(wc_build_job *job, char **library) {
  plan steps = {0};
  wc_text text = {0};
  char *preprocessed = wc_format("%s/preprocessed.ii", job->folder);
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (make_plan(job, &steps))
    status = run_step(job, &steps, WC_STEP_PREPROCESS, NULL, preprocessed);
  if (status == WC_BUILD_OK)
    status = rewrite(job, preprocessed, &text);
  if (status == WC_BUILD_OK) {
    add_anywhere(&steps.key, wc_text_str(&text), text.length, "emu-include/");
    if (!(*library = wc_cache_find(steps.key)))
      status = compile(job, &steps, &text, library);
  }
  free(preprocessed);
  wc_text_free(&text);
  free_plan(&steps);
  return status;
}
