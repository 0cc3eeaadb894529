#include "cli/pair_files.h"

#include "pairs/pairs.h"
#include "subject/build_pair.h"
#include "subject/user_pairs.h"

#include <stdlib.h>

static wc_exit load_file(const char *path, const wc_build_options *build) {
  char *library = NULL;
  wc_error error;
  const wc_build_status status = wc_build_pair(path, build, &library, &error);
  const bool loaded = status == WC_BUILD_OK && wc_user_pairs_add(path, library, &error);
  free(library);
  if (loaded)
    return WC_EXIT_PASS;
  wc_warn("%s", error.text);
  return status == WC_BUILD_NOT_RUN ? WC_EXIT_NOT_PROVEN : WC_EXIT_USAGE;
}

wc_exit wc_load_pair_files(wc_options *options, char *const *paths, size_t count,
                           wc_strings *subjects) {
  wc_exit code = WC_EXIT_PASS;
  for (size_t i = 0; i < count; i++)
    if (wc_is_pair_source(paths[i]))
      code = wc_exit_worst(code, load_file(paths[i], &options->load.build));
    else
      wc_strings_add(subjects, paths[i]);
  options->load.pairs = wc_user_pairs_before(wc_builtin_pairs);
  if (!code && count && subjects->count == 0) {
    wc_warn("%s is a pair; name the subject to check with it as well", paths[0]);
    return WC_EXIT_USAGE;
  }
  return code;
}

/* What a subject holds is only guessed if it cannot run, and that is reported anyway. */
static bool may_be_used(const wc_pair_file *file, const wc_entries *entries) {
  for (size_t i = 0; i < entries->count; i++)
    if (entries->items[i].skip_reason || wc_pair_file_of(entries->items[i].pair) == file)
      return true;
  return false;
}

wc_exit wc_check_pair_files_used(const wc_options *options) {
  wc_exit code = WC_EXIT_PASS;
  const wc_pair_file *file = NULL;
  for (size_t i = 0; !options->load.only && (file = wc_pair_file_at(i)); i++)
    if (!may_be_used(file, &options->plan.entries)) {
      wc_warn("no subject has an entry point for the pair %s", file->source);
      code = WC_EXIT_NOT_PROVEN;
    }
  return code;
}
