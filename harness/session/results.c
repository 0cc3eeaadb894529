/* The entries' results: saving a failure, and telling the listener. */
#include "session/host.h"
#include "session/steps.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "report/escape.h"
#include "report/headers.h"
#include "report/report.h"
#include "report/source.h"
#include "shrink/save.h"
#include "shrink/triage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_OUT "warpcheck-out" /* only for case files, and made only when there is one */

void wc_session_start(wc_session *session) {
  session->results = wc_zalloc(session->plan.entries.count, sizeof(wc_result));
  session->result_trees = wc_zalloc(session->plan.entries.count, sizeof(json_t *));
  session->headers_digest = wc_headers_digest(&session->plan.entries, &session->load.build);
  session->start = wc_now();
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_STARTED});
}

static void on_finished(void *context, size_t entry) {
  wc_session *session = context;
  session->finished++;
  wc_session_announce(session, entry);
}

static void on_progress(void *session, const char *activity) {
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_PROGRESS, .text = activity});
}

wc_watch wc_session_watch(wc_session *session) {
  return (wc_watch){on_finished, on_progress, session};
}

json_t *wc_session_result_tree(wc_session *session, size_t entry) {
  json_t **tree = &session->result_trees[entry];
  if (!*tree)
    *tree = wc_result_json(&session->plan, entry, &session->results[entry]);
  return *tree;
}

void wc_session_result_changed(wc_session *session, size_t entry) {
  json_decref(session->result_trees[entry]);
  session->result_trees[entry] = NULL;
}

static void add_path(wc_strings *words, const char *folder, const char *name) {
  char *path = wc_path_argument(folder, name);
  wc_strings_add(words, path);
  free(path);
}

static void replay_words(const wc_session *session, const char *folder, const wc_entry *entry,
                         wc_result *result) {
  wc_strings *words = &result->replay;
  wc_strings_free(words);
  wc_strings_add(words, program_invocation_name);
  wc_strings_add(words, "replay");
  add_path(words, folder, result->case_file);
  if (strcmp(entry->subject, WC_BUILTIN) != 0)
    add_path(words, "", entry->subject);
  if (session->backend == WC_USE_EMU) { /* left to itself, a replay might take a GPU */
    wc_strings_add(words, "--backend");
    wc_strings_add(words, "emu");
  }
  if (session->config->frontend == WC_FRONTEND_PTX && entry->frontend == WC_FRONTEND_PTX) {
    wc_strings_add(words, "--frontend"); /* the environment may name the other one */
    wc_strings_add(words, "ptx");
  }
  const char *const code[][2] = {{"--call", session->config->call},
                                 {"--against", session->config->against}};
  for (size_t i = 0; i < WC_COUNT(code); i++)
    if (code[i][1]) { /* a case file holds no code */
      wc_strings_add(words, code[i][0]);
      wc_strings_add(words, code[i][1]);
    }
  for (size_t i = 0; i < session->config->suppressions.count; i++) {
    wc_strings_add(words, "--suppress");
    wc_strings_add(words, session->config->suppressions.items[i]);
  }
  if (result->failure->device) {
    wc_strings_add(words, "--device");
    wc_strings_add(words, wc_count_format((uint64_t)result->failure->device).text);
  }
  if (session->config
          ->nvcc_flags) { /* a case file does not hold them, since they can run programs */
    wc_strings_add(words, "--nvcc-flags");
    wc_strings_add(words, session->config->nvcc_flags);
  }
}

void wc_session_announce(wc_session *session, size_t entry) {
  wc_result *result = &session->results[entry];
  const char *folder = session->config->out ? session->config->out : DEFAULT_OUT;
  wc_text command = {0};
  wc_error error = {""};
  if (result->failure &&
      wc_failure_save(folder, &session->plan, result->failure, &session->load.build,
                      session->load.traits, &result->case_file, &error))
    replay_words(session, folder, &session->plan.entries.items[entry], result);
  for (size_t i = 0; i < result->replay.count; i++) {
    const char *word = result->replay.items[i];
    if (wc_has_controls(word))
      wc_add_word(&command, word);
    else { /* a terminal, unlike a report, may have another encoding than UTF-8 */
      wc_text_add(&command, " ", i > 0);
      wc_text_add_quoted(&command, word);
    }
  }
  wc_session_send(session, (wc_session_event){WC_SESSION_RESULT, command.data,
                                              wc_session_result_tree(session, entry)});
  if (result->replay.count > 2) /* the third word is the case file */
    wc_host_explain(&session->plan.entries.items[entry], &result->failure->outcome,
                    result->replay.items[2]);
  if (error.text[0])
    wc_warn("the case was not saved: %s", error.text);
  wc_text_free(&command);
  session->code = wc_exit_worst(session->code, wc_result_exit(result));
}

void wc_session_announce_case(wc_session *session, size_t entry,
                              const wc_shared_state *shared_state, const wc_case *overrides) {
  wc_result *result = &session->results[entry];
  const wc_plan *plan = &session->plan;
  if (shared_state->outcome.verdict != WC_FAILED) {
    wc_result_give_up_at(result, &plan->entries.items[entry], &shared_state->outcome);
    wc_warn("%s: %s", plan->entries.items[entry].name, result->reason);
    session->code = wc_exit_worst(session->code, wc_result_exit(result));
    return;
  }
  result->failure = wc_failure_new(entry, shared_state, overrides);
  result->tally.checked++;
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, true);
  wc_triage(result->failure, &worker, &(wc_recent_cases){0}, plan->shrink_seconds);
  wc_worker_free(&worker);
  wc_session_announce(session, entry);
}
