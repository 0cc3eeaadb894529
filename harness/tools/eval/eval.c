#include "tools/eval/eval.h"

#include "session/settings.h"
#include "session/steps.h"
#include "tools/eval/arrays.h"

#include <string.h>

typedef struct {
  const wc_strings *assignments;
  const char *path;
  const wc_entry *entry;
  wc_case settings; /* the assignments that are draws of the pair */
  wc_case c;        /* those settings, the arrays and their sizes */
} evaluation;

static bool is_draw(const evaluation *e, const char *assignment) {
  if (wc_assigns_to(assignment, "subject") || wc_assigns_to(assignment, "pair") ||
      wc_assigns_to(assignment, "model") || wc_is_file_setting(assignment))
    return false;
  for (const wc_eval_input *input = e->entry->pair->eval; input->name; input++)
    if (wc_assigns_to(assignment, input->name))
      return input->source != WC_FROM_COLUMN && input->source != WC_FROM_LIST;
  return true;
}

static bool add_pairs_settings(evaluation *e, wc_error *error) {
  const char *settings = e->entry->pair->eval_settings;
  wc_strings words = {0};
  bool ok = wc_split_words(settings ? settings : "", &words, error);
  for (size_t i = 0; ok && i < words.count; i++)
    ok = wc_assign(&e->c, words.items[i], error);
  wc_strings_free(&words);
  return ok;
}

static bool read_case(evaluation *e, wc_error *error) {
  if (!e->entry->pair->eval)
    return wc_refuse(error, "%s takes no numbers from a file", e->entry->name);
  for (size_t i = 0; i < e->assignments->count; i++)
    if (is_draw(e, e->assignments->items[i]) &&
        !wc_assign(&e->settings, e->assignments->items[i], error))
      return false;
  if (!add_pairs_settings(e, error))
    return false;
  for (size_t i = 0; i < e->settings.setting_count; i++)
    wc_case_set(&e->c, e->settings.settings[i].name, e->settings.settings[i].text);
  if (!wc_case_setting(&e->c, "poison"))
    wc_case_set(&e->c, "poison", "0xa5");
  for (const wc_eval_input *input = e->entry->pair->eval; input->name; input++) {
    if (input->size && wc_case_setting(&e->settings, input->size))
      return wc_refuse(error, "%s is the length of %s, and cannot be set", input->size,
                       input->name);
    if (!wc_read_eval_input(e->entry, input, e->path, e->assignments, &e->c, error))
      return false;
  }
  return true;
}

/* Nothing is printed until a first run has shown that all settings were understood. */
static wc_exit evaluate(wc_session *session, const evaluation *e) {
  const wc_plan *plan = &session->plan;
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, false);
  const wc_shared_state *shared_state = NULL;
  wc_exit code = WC_EXIT_PASS;
  if (e->settings.setting_count) {
    shared_state = wc_worker_run(&worker, 0, WC_MODE_EXACT, 0, &e->c);
    if (shared_state->outcome.verdict == WC_PASSED)
      code = wc_check_settings(&e->settings, &shared_state->record);
  }
  if (!code && (!shared_state || shared_state->outcome.verdict == WC_PASSED))
    shared_state = wc_worker_run(&worker, 0, WC_MODE_SHOW, 0, &e->c);
  wc_worker_stop(&worker);
  if (!code && shared_state->outcome.verdict == WC_PASSED)
    wc_tally_single(&session->results[0].tally, &shared_state->record);
  else if (!code)
    wc_session_announce_case(session, 0, shared_state, &e->c);
  wc_worker_free(&worker);
  return code;
}

static wc_exit load_entries(wc_session *session) {
  wc_strings paths = {0};
  const char *subject = wc_assigned(&session->config->settings, "subject");
  for (char **word = session->config->settings.items; word && *word; word++)
    if (wc_assigns_to(*word, "pair") || wc_assigns_to(*word, "model"))
      wc_strings_add(&paths, strchr(*word, '=') + 1);
  if (subject)
    wc_strings_add(&paths, subject);
  session->arrays_are_given = true;
  const wc_exit code = wc_session_load(session, &paths);
  wc_strings_free(&paths);
  return code;
}

wc_exit wc_eval(wc_session *session, const char *entry, const char *path) {
  wc_entries *entries = &session->plan.entries;
  size_t index = 0;
  wc_exit code = wc_session_prepare(session);
  if (code)
    return code;
  session->load.needed = entry;
  if ((code = load_entries(session)) || (code = wc_session_find_entry(session, entry, &index)))
    return wc_session_finish(session, code);
  wc_entries_keep(entries, &index, 1);

  evaluation e = {&session->settings, path, entries->items, {0}, {0}};
  wc_error error;
  if (read_case(&e, &error)) {
    wc_session_announce_backend(session);
    wc_session_start(session);
    code = evaluate(session, &e);
  } else {
    wc_warn("%s", error.text);
    code = WC_EXIT_USAGE;
  }
  wc_case_free(&e.settings);
  wc_case_free(&e.c);
  return wc_session_finish(session, code);
}
