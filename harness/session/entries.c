/* From the paths of pair files and subjects to the plan's entries. */
#include "session/steps.h"

#include "base/suggest.h"
#include "model/c/calls.h"
#include "model/finish.h"
#include "session/builtin.h"
#include "session/host.h"
#include "session/models.h"
#include "subject/build_pair.h"
#include "subject/load_builtin.h"
#include "subject/user_pairs.h"

#include <stdlib.h>
#include <string.h>

static wc_exit load_pair_file(wc_session *session, const char *path) {
  char *library = NULL;
  wc_error error;
  bool is_pair = false;
  if (wc_is_hosted_source(path))
    return wc_host_load_models(session, path, &error) ? WC_EXIT_PASS
                                                      : (wc_warn("%s", error.text), WC_EXIT_USAGE);
  wc_build_status status = wc_session_load_models(session, path, &is_pair, &error);
  if (is_pair)
    status = wc_build_pair(path, &session->load.build, &library, &error);
  const bool loaded =
      status == WC_BUILD_OK && (!is_pair || wc_user_pairs_add(path, library, &error));
  free(library);
  if (loaded)
    return WC_EXIT_PASS;
  wc_warn("%s", error.text);
  return status == WC_BUILD_NOT_RUN ? WC_EXIT_NOT_PROVEN : WC_EXIT_USAGE;
}

static bool any_is_hosted(const wc_strings *paths) {
  for (size_t i = 0; i < paths->count; i++)
    if (wc_is_hosted_source(paths->items[i]))
      return true;
  return false;
}

wc_exit wc_session_load_pairs(wc_session *session, const wc_strings *operands,
                              wc_strings *subjects) {
  char *const *paths = operands->items;
  const size_t count = operands->count;
  wc_exit code = WC_EXIT_PASS;
  session->load.build.epilogue = NULL;
  for (size_t i = 0; i < count; i++)
    if (wc_is_pair_source(paths[i]))
      code = wc_exit_worst(code, load_pair_file(session, paths[i]));
    else
      wc_strings_add(subjects, paths[i]);
  session->load.pairs = wc_user_pairs_before(session->config->pairs);
  if (!code && count && subjects->count == 0 && !any_is_hosted(operands)) {
    wc_warn("%s is a %s; name the subject to check with it as well", paths[0],
            wc_model_of(session->load.pairs[0]) ? "model" : "pair");
    return WC_EXIT_USAGE;
  }
  wc_error error;
  if (!code && !wc_session_finish_models(session, &error))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  return code;
}

/* A subject that cannot run may hold any entry, and it is reported as not run anyway. */
static bool may_be_used(const wc_pair_file *file, const wc_entries *entries) {
  for (size_t i = 0; i < entries->count; i++)
    if (entries->items[i].skip_reason || wc_pair_file_of(entries->items[i].pair) == file)
      return true;
  return false;
}

static bool holds_models(const wc_session *session, const wc_pair_file *file) {
  const wc_pair *const *pair = session->load.pairs;
  while (*pair && wc_pair_file_of(*pair) != file)
    pair++;
  return wc_model_of(*pair) != NULL;
}

/* A pair file that no entry belongs to would prove nothing. */
static wc_exit check_pair_files_used(const wc_session *session) {
  wc_exit code = WC_EXIT_PASS;
  const wc_pair_file *file = NULL;
  for (size_t i = 0; !session->load.only && (file = wc_pair_file_at(i)); i++)
    if (!may_be_used(file, &session->plan.entries)) {
      wc_warn(holds_models(session, file) ? "the model %s needs the .cu file of its kernel"
                                          : "no subject has an entry point for the pair %s",
              file->source);
      code = WC_EXIT_NOT_PROVEN;
    }
  return code;
}

/* A subject with nothing to check is told how to get a model, whether or not it compiled. */
static void advise(wc_session *session, const char *path, bool loaded) {
  wc_entries *entries = &session->plan.entries;
  wc_entry *last = entries->count ? &entries->items[entries->count - 1] : NULL;
  const bool is_empty = loaded && last && !last->pair && strcmp(last->subject, path) == 0;
  const bool has_models = wc_model_of(session->load.pairs[0]) != NULL;
  char *advice = !has_models && (is_empty || !loaded) ? wc_advice_for_bare_kernels(path) : NULL;
  if (advice && is_empty && last->library) {
    free(last->skip_reason);
    last->skip_reason = advice;
    return;
  }
  if (advice)
    wc_warn("%s: %s", path, advice);
  free(advice);
}

static bool load_one(wc_session *session, const char *path, wc_frontend_choice *choice,
                     wc_error *error) {
  wc_entries *entries = &session->plan.entries;
  return strcmp(path, WC_BUILTIN) == 0
             ? wc_load_builtin(&session->load, entries, choice, error)
             : wc_load_subject(path, &session->load, entries, choice, error);
}

static wc_exit load_subjects(wc_session *session, const wc_strings *paths) {
  wc_exit code = WC_EXIT_PASS;
  for (size_t i = 0; i < paths->count || i == 0; i++) {
    wc_error error;
    wc_frontend_choice choice = {0};
    const char *path = paths->count ? paths->items[i] : WC_BUILTIN;
    const bool loaded = wc_session_prepare_calls(session, paths, i, &error) &&
                        load_one(session, path, &choice, &error);
    wc_session_announce_frontend(session, path, &choice);
    if (!loaded) {
      wc_warn("%s", error.text);
      code = WC_EXIT_USAGE;
    }
    if (!loaded && strstr(error.text, WC_DEFAULT_CALL))
      wc_warn("a model NAME_ref with no `call` directive calls the subject's function NAME, with "
              "its parameters in order; add a line such as `// warpcheck: call f(in, out, n)`");
    advise(session, path, loaded);
  }
  if (code == WC_EXIT_PASS && session->plan.entries.count == 0) {
    wc_warn("no entry matches \"%s\"; `warpcheck list` shows the names", session->load.only);
    return WC_EXIT_NOT_PROVEN;
  }
  return code;
}

wc_exit wc_session_load(wc_session *session, const wc_strings *paths) {
  wc_strings subjects = {0};
  wc_exit code = wc_session_load_pairs(session, paths, &subjects);
  if (!code)
    code = any_is_hosted(paths) ? wc_host_load_entries(session, &subjects)
                                : load_subjects(session, &subjects);
  wc_build_options plain = session->load.build;
  plain.epilogue = NULL;
  if (plain.emu.compile_flags.count) /* a tool instruments the subjects */
    wc_rebuild_builtin(&session->plan.entries, &plain);
  wc_strings_free(&subjects);
  return code ? code : check_pair_files_used(session);
}

wc_exit wc_session_list(wc_session *session) {
  const wc_exit code = wc_session_choose_backend(session);
  return code ? code : wc_session_load(session, &session->config->paths);
}

wc_exit wc_session_find_entry(const wc_session *session, const char *name, size_t *index) {
  const wc_entries *entries = &session->plan.entries;
  const wc_entry *entry = wc_entries_find(entries, name), *first = entries->items;
  if (entry && !entry->skip_reason) {
    *index = (size_t)(entry - first);
    return WC_EXIT_PASS;
  }
  wc_suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < entries->count; i++)
    wc_suggest(&suggestion, entries->items[i].name);
  if (first->skip_reason)
    wc_warn("%s cannot run: %s", first->subject, first->skip_reason);
  else
    wc_warn("%s has no entry %s on the backend %s%s", first->subject, name,
            wc_backend_name(session->plan.backend), suggestion.text);
  return WC_EXIT_NOT_PROVEN;
}
