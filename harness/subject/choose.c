#include "subject/choose.h"

#include "base/files.h"
#include "base/lexer.h"
#include "base/memory.h"
#include "base/process.h"
#include "subject/build_job.h"
#include "subject/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EMULATOR_MACRO "__WARPCHECK_EMU__"

enum { SOURCE_BYTES = 64 << 20, MOST_FILES = 2000 };

/* Adds a file of the user's that exists and is new. Returns whether it exists. */
static bool add_file(wc_strings *files, const char *folder, int folder_length, const char *name) {
  char *joined = wc_format("%.*s/%s", name[0] == '/' ? 0 : folder_length, folder, name);
  char *path = realpath(joined, NULL);
  const bool exists = path != NULL;
  bool wanted = exists && files->count < MOST_FILES && wc_is_users_file(path);
  for (size_t i = 0; wanted && i < files->count; i++)
    wanted = strcmp(files->items[i], path) != 0;
  if (wanted)
    wc_strings_add(files, path);
  free(path);
  free(joined);
  return exists;
}

/* `rest` is what follows the word "include" in the file at `path`. */
static void add_included(const wc_build_job *job, const char *path, const char *rest,
                         wc_strings *files) {
  rest += strspn(rest, " \t");
  if (*rest != '"' && *rest != '<')
    return;
  char *name = wc_format("%.*s", (int)strcspn(rest + 1, "\">\n"), rest + 1);
  bool found = *rest == '"' && add_file(files, path, (int)(strrchr(path, '/') - path), name);
  for (size_t i = 0; !found && i < job->preprocessor.count; i++) {
    const char *flag = job->preprocessor.items[i];
    found = flag[1] == 'I' && add_file(files, flag + 2, (int)strlen(flag + 2), name);
  }
  free(name);
}

/* Also adds the headers that the file includes, under whatever condition. */
static bool tests_macro(const wc_build_job *job, const char *path, wc_strings *files) {
  wc_text text = {0};
  wc_error ignored; /* the compiler reports an unreadable file */
  wc_read_file(path, SOURCE_BYTES, &text, &ignored);
  wc_lexer lexer = wc_lexer_of(wc_text_str(&text), text.length);
  bool found = false;
  for (wc_lexeme lexeme; !found && (lexeme = wc_lex(&lexer)).kind != WC_LEXEME_END;) {
    if (lexeme.kind != WC_LEXEME_DIRECTIVE)
      continue;
    wc_lexer words = wc_lexer_of_directive(lexeme);
    for (wc_lexeme word; (word = wc_lex(&words)).kind != WC_LEXEME_END;) {
      found |= wc_lexeme_is(word, EMULATOR_MACRO);
      if (wc_lexeme_is(word, "include"))
        add_included(job, path, words.next, files);
    }
  }
  wc_text_free(&text);
  return found;
}

typedef enum { NOT_TESTED, TESTED_BY_FILE, TESTED_BY_HEADER } macro_use;

static macro_use find_macro(const char *source, const wc_build_options *options) {
  wc_build_job job;
  wc_error ignored; /* the build reports it */
  wc_strings files = {0};
  macro_use use = NOT_TESTED;
  if (wc_build_job_open(&job, source, options, &ignored) == WC_BUILD_OK)
    wc_strings_add(&files, job.source);
  for (size_t i = 0; use == NOT_TESTED && i < files.count; i++)
    if (tests_macro(&job, files.items[i], &files))
      use = i ? TESTED_BY_HEADER : TESTED_BY_FILE;
  wc_strings_free(&files);
  wc_build_job_close(&job);
  return use;
}

static wc_build_status build_with(wc_frontend frontend, const char *reason, const char *source,
                                  wc_build_options options, wc_frontend_choice *choice,
                                  char **library, wc_error *error) {
  choice->frontend = options.frontend = frontend;
  snprintf(choice->reason, sizeof choice->reason, "%.*s", (int)strcspn(reason, "\n"), reason);
  return wc_build(source, &options, library, error);
}

wc_build_status wc_choose_and_build(const char *source, const wc_build_options *options,
                                    const char *prefers_source, wc_frontend_choice *choice,
                                    char **library, wc_error *error) {
#define BUILD_WITH(frontend, reason)                                                               \
  build_with(frontend, reason, source, *options, choice, library, error)
  if (options->backend == WC_BACKEND_GPU)
    return BUILD_WITH(WC_FRONTEND_AUTO, "");
  if (options->frontend == WC_FRONTEND_SOURCE)
    return BUILD_WITH(WC_FRONTEND_SOURCE, "");
  wc_error compiler;
  const bool has_nvcc = wc_ptx_compiler(&compiler);
  if (options->frontend == WC_FRONTEND_PTX)
    return BUILD_WITH(WC_FRONTEND_PTX, has_nvcc ? compiler.text : "");
  if (!has_nvcc)
    return BUILD_WITH(WC_FRONTEND_SOURCE, compiler.text);

  const macro_use use = find_macro(source, options);
  if (use == TESTED_BY_FILE)
    return BUILD_WITH(WC_FRONTEND_SOURCE, "it tests " EMULATOR_MACRO);
  const bool source_first = prefers_source || use == TESTED_BY_HEADER;
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (source_first)
    status = BUILD_WITH(WC_FRONTEND_SOURCE,
                        use ? "a header of it tests " EMULATOR_MACRO : prefers_source);
  if (status == WC_BUILD_OK || wc_interrupted())
    return status;
  status = BUILD_WITH(WC_FRONTEND_PTX, compiler.text);
  if (status != WC_BUILD_NOT_RUN || source_first || wc_interrupted())
    return status;
  /* This nvcc does not work here, with the host's compiler for example. */
  compiler = *error;
  return BUILD_WITH(WC_FRONTEND_SOURCE, compiler.text);
#undef BUILD_WITH
}
