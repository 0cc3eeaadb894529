/* The main job: saved regressions, a campaign, and compute-sanitizer if it is asked for. */
#include "session/steps.h"

#include "base/memory.h"
#include "campaign/learn.h"
#include "campaign/rerun.h"
#include "campaign/sanitize.h"
#include "session/settings.h"
#include "trial/draw/sizes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void on_finished(void *context, size_t entry) {
  wc_session *session = context;
  const wc_plan *plan = &session->plan;
  wc_result *result = &session->results[entry];
  if (result->failure)
    result->tally.checked =
        wc_cases_up_to(result->tally.checked, result->failure->index, plan->shard, plan->shards);
  session->finished++;
  if (!session->config->sanitize || wc_result_status(result) != WC_STATUS_PASS)
    wc_session_announce(session, entry);
}

/* The entries that passed have not been announced yet. */
static void sanitize(wc_session *session) {
  const wc_plan *plan = &session->plan;
  bool *waiting = wc_zalloc(plan->entries.count, sizeof *waiting);
  for (size_t i = 0; i < plan->entries.count; i++) {
    waiting[i] = wc_result_status(&session->results[i]) == WC_STATUS_PASS;
    if (waiting[i] && plan->backend != WC_BACKEND_GPU)
      wc_result_give_up(&session->results[i],
                        &(wc_outcome){.message = "its cases passed, but --sanitize "
                                                 "needs a GPU and compute-sanitizer"});
  }
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_PROGRESS, .text = "sanitizing"});
  wc_sanitize(plan, session->results);
  for (size_t i = 0; i < plan->entries.count; i++)
    if (waiting[i])
      wc_session_announce(session, i);
  free(waiting);
}

/* One small case of each pair shows which names there are to set. */
static wc_exit check_settings(const wc_plan *plan) {
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, true);
  wc_case small = wc_case_copy(&plan->settings);
  wc_case_set(&small, "n", "3");
  wc_exit code = WC_EXIT_PASS;
  for (size_t i = 0; plan->settings.setting_count && !code && i < plan->entries.count; i++) {
    const wc_entry *entry = &plan->entries.items[i];
    if (entry->skip_reason || (i && entry->pair == entry[-1].pair))
      continue;
    const wc_shared_state *shared_state = wc_worker_run(&worker, i, WC_MODE_SHRINK, 0, &small);
    if (shared_state->outcome.verdict == WC_PASSED)
      code = wc_check_settings(&plan->settings, &shared_state->record);
  }
  wc_case_free(&small);
  wc_worker_free(&worker);
  return code;
}

static wc_exit take_settings(wc_session *session) {
  wc_error error;
  for (size_t i = 0; i < session->settings.count; i++)
    if (!wc_assign(&session->plan.settings, session->settings.items[i], &error))
      return wc_warn("%s", error.text), WC_EXIT_USAGE;
  return check_settings(&session->plan);
}

static wc_exit prepare(wc_session *session) {
  wc_plan *plan = &session->plan;
  wc_exit code = wc_session_prepare_out(session);
  if (!code)
    code = wc_session_choose_backend(session);
  if (!code && plan->tier == WC_TIER_HUGE && plan->backend != WC_BACKEND_GPU)
    return wc_warn("--tier huge needs a GPU"), WC_EXIT_NOT_PROVEN;
  return code;
}

static void run_regressions(wc_session *session) {
  const wc_regression_counts counts =
      wc_rerun_folders(&session->plan, &session->config->regressions, session->results);
  wc_session_note(session, "saved cases: %zu for these entries, %zu for others", counts.replayed,
                  counts.for_others);
  if (!counts.readable)
    session->code = wc_exit_worst(session->code, WC_EXIT_USAGE);
}

static void run_entries(wc_session *session) {
  const wc_plan *plan = &session->plan;
  wc_session_note(session, "tier %s, seed %" PRIu64, wc_tier_name(plan->tier), plan->seed);
  if (session->config->regressions.count)
    run_regressions(session);
  wc_learn_options(&session->plan);
  wc_watch watch = wc_session_watch(session);
  watch.finished = on_finished;
  wc_campaign(plan, session->results, &watch);
  if (session->config->sanitize)
    sanitize(session);
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_SUMMARY});
}

wc_exit wc_session_run(wc_session *session) {
  wc_plan *plan = &session->plan;
  wc_exit code = prepare(session);
  if (code == WC_EXIT_NOT_PROVEN) { /* with no report, an earlier one would stand for this run */
    plan->backend = session->backend == WC_USE_GPU ? WC_BACKEND_GPU : plan->backend;
    snprintf(session->device, sizeof session->device, "none");
    return wc_session_finish(session, code);
  }
  if (code)
    return code;
  wc_session_announce_backend(session);
  if (session->load.build.frontend == WC_FRONTEND_AUTO && plan->backend == WC_BACKEND_EMU &&
      wc_folders_hold_source_schedule(&session->config->regressions))
    session->load.prefers_source = "a saved case needs one of its schedules";
  session->load.jitter = plan->jitter != WC_JITTER_OFF;
  code = wc_session_load(session, &session->config->paths);
  if (take_settings(session))
    return wc_session_finish(session, WC_EXIT_USAGE);
  if (plan->cases == 0)
    plan->cases = plan->seconds > 0 ? UINT64_MAX : wc_default_cases(plan);
  wc_session_start(session);
  if (plan->entries.count)
    run_entries(session);
  return wc_session_finish(session, code);
}
