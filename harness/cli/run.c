#include "cli/commands.h"

#include "base/memory.h"
#include "base/process.h"
#include "base/scalar.h"
#include "campaign/campaign.h"
#include "campaign/rerun.h"
#include "campaign/sanitize.h"
#include "cli/watcher.h"
#include "trial/draw/sizes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void on_finished(void *watcher, size_t entry) {
  wc_watcher *r = watcher;
  const wc_plan *plan = &r->options->plan;
  wc_result *result = &r->results[entry];
  if (result->failure)
    result->tally.checked =
        wc_cases_up_to(result->tally.checked, result->failure->index, plan->shard, plan->shards);
  r->finished++;
  if (!r->options->sanitize || wc_result_status(&r->results[entry]) != WC_STATUS_PASS)
    wc_watcher_announce(r, entry);
}

/* The entries that passed have not been announced yet. */
static void sanitize(wc_watcher *r) {
  const wc_plan *plan = &r->options->plan;
  bool *waiting = wc_zalloc(plan->entries.count, sizeof *waiting);
  for (size_t i = 0; i < plan->entries.count; i++) {
    waiting[i] = wc_result_status(&r->results[i]) == WC_STATUS_PASS;
    if (waiting[i] && plan->backend != WC_BACKEND_GPU)
      wc_result_give_up(&r->results[i],
                        &(wc_outcome){.message = "its cases passed, but --sanitize "
                                                 "needs a GPU and compute-sanitizer"});
  }
  wc_watcher_progress(r, "sanitizing");
  wc_sanitize(plan, r->results);
  for (size_t i = 0; i < plan->entries.count; i++)
    if (waiting[i])
      wc_watcher_announce(r, i);
  free(waiting);
}

/* A trial case of each kind of entry shows which names there are to set. */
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

static wc_exit prepare(wc_options *options, wc_machine *machine) {
  wc_plan *plan = &options->plan;
  wc_error error;
  for (size_t i = 0; i < options->assignments.count; i++)
    if (!wc_assign(&plan->settings, options->assignments.items[i], &error))
      return wc_warn("%s", error.text), WC_EXIT_USAGE;
  wc_exit code = wc_prepare_out(options);
  if (!code)
    code = wc_choose_backend(options, machine);
  if (!code && plan->tier == WC_TIER_HUGE && plan->backend != WC_BACKEND_GPU)
    return wc_warn("--tier huge needs a GPU"), WC_EXIT_NOT_PROVEN;
  return code;
}

wc_exit wc_run_command(wc_options *options) {
  wc_plan *plan = &options->plan;
  wc_machine machine;
  wc_exit code = prepare(options, &machine);
  if (code == WC_EXIT_NOT_PROVEN) { /* or an earlier report would stand for this run */
    plan->backend = strcmp(options->backend, "gpu") == 0 ? WC_BACKEND_GPU : plan->backend;
    return wc_finish(options, &(wc_machine){.name = "none"}, (wc_report){.code = code});
  }
  if (code)
    return code;
  wc_print_machine(stdout, options, &machine);
  code = wc_load_entries(options, options->operands.items, options->operands.count);
  if (check_settings(plan))
    return wc_finish(options, &machine, (wc_report){.code = WC_EXIT_USAGE});
  if (plan->cases == 0)
    plan->cases = plan->seconds > 0 ? UINT64_MAX : wc_default_cases(plan);

  wc_watcher r = wc_watcher_new(options, &machine, code);
  if (plan->entries.count) {
    printf("tier %s, seed %" PRIu64 "\n", wc_tier_name(plan->tier), plan->seed);
    if (options->regressions.count)
      r.code = wc_exit_worst(r.code, wc_rerun_folders(plan, &options->regressions, r.results));
    wc_campaign(plan, r.results, &(wc_watch){on_finished, wc_watcher_progress, &r});
    if (options->sanitize)
      sanitize(&r);
    wc_watcher_summarize(&r);
  }
  return wc_watcher_finish(&r);
}
