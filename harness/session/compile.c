/* Compiling a subject to a library that the user keeps. */
#include "session/steps.h"

#include "base/files.h"
#include "session/models.h"
#include "subject/build_pair.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_LIBRARY = 1 << 30 };

/* A slip such as `build a.cu --out b.cu` must not cost a source. */
static bool may_be_replaced(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
    return true;
  char magic[SELFMAG] = "";
  FILE *file = S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
  if (!file)
    return false;
  const bool whole = fread(magic, sizeof magic, 1, file) == 1;
  fclose(file);
  return whole && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

static wc_exit add_calls(wc_session *session, const char *source) {
  wc_strings subjects = {0};
  wc_error error;
  wc_strings_add(&subjects, source);
  wc_exit code = wc_session_load_pairs(session, &session->config->paths, &subjects);
  if (!code && !wc_session_prepare_calls(session, &subjects, 0, &error)) {
    wc_warn("%s", error.text);
    code = WC_EXIT_USAGE;
  }
  wc_strings_free(&subjects);
  return code;
}

wc_exit wc_session_compile(wc_session *session, const char *source, const char *library) {
  if (wc_is_pair_source(source))
    return wc_warn("%s is a pair, which `run` takes as it is; build takes a .cu file", source),
           WC_EXIT_USAGE;
  if (!may_be_replaced(library))
    return wc_warn("--out: %s exists and is no library, so it is left as it is", library),
           WC_EXIT_USAGE;
  if (session->backend == WC_USE_GPU) /* compiling for a GPU needs none */
    session->load.build.backend = WC_BACKEND_GPU;
  else if (wc_session_choose_backend(session))
    return WC_EXIT_NOT_PROVEN;

  const wc_exit code = add_calls(session, source);
  if (code)
    return code;
  char *cached = NULL;
  wc_error error;
  wc_text content = {0};
  wc_frontend_choice choice;
  const wc_build_status status =
      wc_choose_and_build(source, &session->load.build, false, &choice, &cached, &error);
  const bool ok = status == WC_BUILD_OK &&
                  wc_read_file(cached, LARGEST_LIBRARY, &content, &error) &&
                  wc_write_file(library, content.data, content.length, &error);
  wc_text_free(&content);
  free(cached);
  if (ok)
    return WC_EXIT_PASS;
  wc_warn("%s", error.text);
  return status == WC_BUILD_NOT_RUN ? WC_EXIT_NOT_PROVEN : WC_EXIT_USAGE;
}
