/* Running one case file again. */
#include "session/steps.h"

#include "base/memory.h"
#include "campaign/case_paths.h"
#include "campaign/rerun.h"
#include "campaign/sanitize.h"
#include "case/case_file.h"
#include "subject/build_pair.h"
#include "trial/draw/jitter.h"

#include <stdlib.h>
#include <string.h>

static bool has_jitter(const wc_saved_case *saved) {
  for (size_t i = 0; i < saved->call_count; i++) {
    const char *seed = wc_case_setting(&saved->calls[i].c, WC_JITTER_DRAW);
    if (seed && strcmp(seed, "0") != 0)
      return true;
  }
  return false;
}

/* The case's own flags come first, so that the config's can override them. */
static void adopt_options(wc_session *session, const wc_saved_case *saved) {
  wc_strings flags = {0};
  wc_strings_add_all(&flags, &saved->preprocessor);
  wc_strings_add_all(&flags, &session->load.build.preprocessor);
  wc_strings_free(&session->load.build.preprocessor);
  session->load.build.preprocessor = flags;
  session->load.jitter = session->plan.jitter != WC_JITTER_OFF && has_jitter(saved);
  wc_strings_add_all(&session->saved_settings, &saved->directives);
  session->plan.strict |= saved->strict;
  wc_text_printf(&session->traits, "%s %s", saved->traits,
                 session->load.traits ? session->load.traits : "");
  session->load.traits = session->traits.data;
}

/* A schedule means the same only on the front end that it was drawn on. */
static void adopt_frontend(wc_session *session, const wc_saved_case *saved) {
  wc_error ignored; /* the choice of the other front end gives the reason */
  const bool on_ptx = strcmp(saved->frontend, "ptx") == 0;
  if (wc_case_is_from_source(saved))
    session->load.prefers_source = "the case comes from it";
  if (on_ptx && session->load.build.frontend == WC_FRONTEND_AUTO && wc_ptx_compiler(&ignored))
    session->load.build.frontend = WC_FRONTEND_PTX;
}

/* Drops the entries that the case does not use, and puts the failing one first. */
static wc_exit keep_entries(wc_session *session, const wc_saved_case *saved, size_t *places) {
  for (size_t i = 0; i < saved->call_count; i++)
    if (wc_session_find_entry(session, saved->calls[saved->call_count - 1 - i].entry, &places[i]))
      return WC_EXIT_NOT_PROVEN;
  wc_entries_keep(&session->plan.entries, places, saved->call_count);
  return WC_EXIT_PASS;
}

static size_t count_subjects(const wc_strings *named) {
  size_t count = 0;
  for (size_t i = 0; i < named->count; i++)
    count += !wc_is_pair_source(named->items[i]);
  return count;
}

/* The case's own pairs, and its own subject, serve unless the config names others. */
static void drop_replaced_paths(const wc_strings *named, wc_saved_case *saved) {
  const size_t subjects = count_subjects(named);
  if (subjects)
    saved->subject[0] = '\0';
  if (named->count > subjects)
    wc_strings_free(&saved->pairs);
}

static wc_exit load_entries(wc_session *session, const wc_saved_case *saved) {
  const wc_strings *named = &session->config->paths;
  wc_strings paths = {0};
  wc_strings_add_all(&paths, named);
  wc_strings_add_all(&paths, &saved->pairs);
  if (count_subjects(named) == 0 && !wc_is_hosted_source(saved->subject))
    wc_strings_add(&paths, saved->subject[0] ? saved->subject : WC_BUILTIN);
  wc_text needed = {0};
  for (size_t i = 0; i < saved->call_count; i++)
    wc_text_printf(&needed, "%s%s", i ? "|" : "", saved->calls[i].entry);
  session->load.needed = needed.data;
  const wc_exit code = wc_session_load(session, &paths);
  session->load.needed = NULL;
  wc_text_free(&needed);
  if (code == WC_EXIT_USAGE && (paths.count > named->count || saved->preprocessor.count))
    wc_warn("paths in a case file start from here or from a folder above it; if the files have "
            "moved, name the %ssubject and any -I",
            saved->pairs.count ? "pair, the " : "");
  wc_strings_free(&paths);
  return code;
}

static void run_case(wc_session *session, const wc_saved_case *saved, const size_t *places) {
  const wc_plan *plan = &session->plan;
  wc_result *result = session->results;
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, false);
  wc_rerun(&worker, saved, places, result);
  wc_worker_free(&worker);
  for (size_t i = 1; i < plan->entries.count; i++)
    result[i].reason = wc_strdup("it ran only to prepare for the case");
  if (session->config->sanitize && wc_result_status(result) == WC_STATUS_PASS &&
      !result->sanitized) {
    if (plan->backend == WC_BACKEND_GPU)
      wc_sanitize_case(plan, 0, &saved->calls[saved->call_count - 1].c, "memcheck", result);
    else
      wc_result_give_up(result, &(wc_outcome){.message = "--sanitize needs a GPU"});
  }
}

static wc_exit replay(wc_session *session, const wc_saved_case *saved) {
  size_t places[WC_MAX_BEFORE + 1];
  wc_exit code = wc_session_prepare(session);
  if (code)
    return code;
  if ((code = load_entries(session, saved)) || (code = keep_entries(session, saved, places)))
    return wc_session_finish(session, code);
  wc_session_announce_backend(session);
  wc_session_start(session);
  run_case(session, saved, places);
  if (session->config->out)
    wc_session_announce(session, 0);
  else /* the case has a file already */
    wc_session_send(session, (wc_session_event){.kind = WC_SESSION_RESULT,
                                                .json = wc_session_result_tree(session, 0)});
  code = wc_result_exit(&session->results[0]);
  const wc_failure *failure = session->results[0].failure;
  if (failure && saved->kind && strcmp(saved->kind, wc_fault_name(failure->kind)) != 0)
    wc_session_note(session, "The case was saved as %s.", saved->kind);
  if (!code && saved->backend[0] &&
      strcmp(saved->backend, wc_backend_name(session->plan.backend)) != 0)
    wc_session_note(session, "It failed on the other backend, which may see what this one cannot.");
  else if (!code && has_jitter(saved) && !session->plan.entries.items[0].jittered_library)
    wc_session_note(session, "It failed with jitter, which this replay did not have.");
  else if (!code && saved->frontend[0] &&
           strcmp(saved->frontend, wc_frontend_name(session->plan.entries.items[0].frontend)) != 0)
    wc_session_note(session, "It failed on the other front end, which has other schedules.");
  return wc_session_finish(session, code);
}

wc_exit wc_session_replay(wc_session *session, const char *case_file) {
  if (!case_file || count_subjects(&session->config->paths) > 1)
    return wc_warn("replay takes a .case file, and may take pairs and one subject"), WC_EXIT_USAGE;
  wc_saved_case saved;
  wc_error error;
  wc_exit code = WC_EXIT_USAGE;
  if (wc_case_file_load(case_file, &saved, &error)) {
    drop_replaced_paths(&session->config->paths, &saved);
    char *folder = wc_locate_case_paths(case_file, &saved);
    if (folder)
      wc_session_note(session, "the case's paths start from %s", folder);
    free(folder);
    adopt_options(session, &saved);
    adopt_frontend(session, &saved);
    code = replay(session, &saved);
  } else
    wc_warn("%s", error.text);
  wc_saved_case_free(&saved);
  return code;
}
