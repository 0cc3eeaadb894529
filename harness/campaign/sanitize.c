#include "campaign/sanitize.h"

#include "base/memory.h"
#include "base/mix.h"
#include "campaign/sanitizer_log.h"
#include "worker/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SIZE = 20000, START_SECONDS = 120, CASE_SECONDS = 5 };
enum { FINDING_EXIT = 86 }; /* as --error-exitcode asks */

/* Edge sizes with several tiles, then random cases. */
static const uint64_t indices[] = {0, 2, 6, 8, 9, 10, 1000, 1001, 1002, 1003, 1004, 1005};
/* initcheck reports padding that is loaded and never used, so it is for --strict. */
static const char *const tools[] = {"racecheck", "synccheck", "memcheck", "initcheck"};

static wc_strings launcher_of(const char *tool, const wc_suppressions *suppressions) {
  const char *chosen = getenv("COMPUTE_SANITIZER");
  const char *const usual = "/usr/local/cuda/bin/compute-sanitizer";
  wc_strings argv = {0};
  wc_strings_add(&argv, chosen ? chosen : (access(usual, X_OK) == 0 ? usual : "compute-sanitizer"));
  /* A suppressed finding must not use up the limit, and 0 means none. */
  const bool prints_all =
      (strcmp(tool, "racecheck") == 0 && wc_may_suppress(suppressions, WC_FAULT_RACE)) ||
      (strcmp(tool, "initcheck") == 0 &&
       wc_may_suppress(suppressions, WC_FAULT_UNINITIALIZED_READ));
  /* Calls that fail are the harness's to judge: some are meant to. */
  const char *const options[] = {"--tool",
                                 tool,
                                 "--error-exitcode",
                                 "86",
                                 "--print-limit",
                                 prints_all ? "0" : "8",
                                 "--report-api-errors",
                                 "no",
                                 "--demangle",
                                 "simple"};
  for (size_t i = 0; i < WC_COUNT(options); i++)
    wc_strings_add(&argv, options[i]);
  return argv;
}

typedef struct {
  const wc_plan *plan;
  const wc_job *jobs; /* of one case each */
  size_t job_count;
  const wc_case *overrides;
  uint64_t largest; /* random cases keep under this size, if their traits allow */
} case_sample;

/* The caller frees the plan's list of entries, but not their strings. */
static wc_plan plan_for_tool(const case_sample *sample) {
  wc_plan plan = *sample->plan;
  plan.plain_memory = true;
  plan.tier = WC_TIER_QUICK;
  plan.entries.items = wc_zalloc(plan.entries.count, sizeof(wc_entry));
  for (size_t i = 0; i < plan.entries.count; i++) {
    plan.entries.items[i] = sample->plan->entries.items[i];
    wc_traits *traits = &plan.entries.items[i].traits;
    traits->max_n = wc_max(wc_min(traits->max_n, sample->largest), traits->min_n);
  }
  return plan;
}

/* Runs the cases in one worker, up to the first that does not pass. `last` receives the shared
 * state of the last case run, with `done` counting all that passed. */
static wc_process_result run_under_tool(const case_sample *sample, const char *tool,
                                        wc_shared_state *last, wc_text *log) {
  const wc_plan plan = plan_for_tool(sample);
  wc_strings launcher = launcher_of(tool, plan.suppressions);
  wc_worker worker = wc_worker_new_exec(&plan, plan.devices[0], &launcher,
                                        START_SECONDS + CASE_SECONDS * (double)sample->job_count);
  const wc_shared_state *shared_state = worker.channels->shared_state;
  size_t passed = 0;
  do {
    wc_worker_send(&worker, 0, &sample->jobs[passed], sample->overrides);
    wc_workers_finish(&worker, 1);
    passed += shared_state->done;
  } while (shared_state->done && worker.pid && passed < sample->job_count);
  const wc_process_result result = wc_worker_close(&worker, log);
  memcpy(last, shared_state, sizeof *last);
  last->done = passed;
  wc_worker_free(&worker);
  wc_strings_free(&launcher);
  free(plan.entries.items);
  return result;
}

/* True if every case passed and the tool found nothing. Otherwise the shared state's outcome says
 * why. */
static bool run_clean(const case_sample *sample, const char *tool, wc_shared_state *shared_state) {
  wc_text log = {0};
  const wc_process_result result = run_under_tool(sample, tool, shared_state, &log);
  const char *output = wc_text_str(&log);
  wc_outcome *outcome = &shared_state->outcome;
  const bool found = wc_read_sanitizer_log(output, sample->plan->suppressions, outcome);
  const bool ended_well =
      wc_process_ok(result) || (wc_sanitizer_log_has_finding(output) &&
                                result.end == WC_PROCESS_EXITED && result.code == FINDING_EXIT);
  const bool clean =
      !found && ended_well && shared_state->done == sample->job_count && strstr(output, "SUMMARY");
  const bool broken = strstr(output, "not supported") || strstr(output, "Internal Sanitizer Error");
  if (!clean && !found && (broken || outcome->verdict != WC_FAILED)) {
    const char *cause =
        wc_verdicts[outcome->verdict].is_error && !broken ? outcome->message : output;
    wc_outcome unable = {.verdict = WC_UNABLE};
    if (result.end == WC_PROCESS_MISSING)
      cause = "it is not installed, or not on PATH; $COMPUTE_SANITIZER may name it";
    else if (result.end != WC_PROCESS_EXITED)
      cause = result.end == WC_PROCESS_TIMED_OUT ? "it ran out of time" : "interrupted";
    snprintf(unable.message, sizeof unable.message, "compute-sanitizer's %s did not run: %.400s",
             tool, cause);
    for (char *end = unable.message; (end = strchr(end, '\n'));)
      *end = ' ';
    *outcome = unable;
  }
  wc_text_free(&log);
  return clean;
}

static void record(wc_result *result, const wc_job *job, const wc_shared_state *shared_state,
                   const wc_case *overrides, const char *tool) {
  if (shared_state->outcome.verdict != WC_FAILED) {
    wc_result_give_up(result, &shared_state->outcome);
    return;
  }
  wc_failure *failure = result->failure = wc_failure_new(job->entry, shared_state, overrides);
  failure->index = job->first;
  failure->seen = failure->tries = 1;
  snprintf(failure->tool, sizeof failure->tool, "%s", tool);
  wc_case_freeze(&failure->c, &failure->record);
}

/* A tool reports on a whole process, so the case is found by halving. Returns how many of the
 * sample's jobs, from the first, now have their result. */
static size_t run_until_finding(case_sample sample, const char *tool, wc_shared_state *shared_state,
                                wc_result *results) {
  size_t decided = sample.job_count;
  if (run_clean(&sample, tool, shared_state)) {
    for (size_t i = 0; i < decided; i++)
      results[sample.jobs[i].entry].sanitized++;
  } else if (shared_state->outcome.verdict == WC_UNABLE && shared_state->done == 0 &&
             shared_state->record.draw_count == 0) { /* not even the first case started */
    for (size_t i = 0; i < decided; i++)
      wc_result_give_up(&results[sample.jobs[i].entry], &shared_state->outcome);
  } else if (decided == 1)
    record(&results[sample.jobs->entry], sample.jobs, shared_state, sample.overrides, tool);
  else {
    const wc_outcome whole = shared_state->outcome;
    const wc_job *jobs = sample.jobs;
    const size_t count = shared_state->done < decided ? shared_state->done + 1 : decided;
    for (decided = 0; decided < count;) {
      sample.jobs = jobs + decided;
      sample.job_count = decided ? count - decided : (count + 1) / 2;
      decided += run_until_finding(sample, tool, shared_state, results);
      if (wc_result_status(&results[jobs[decided - 1].entry]) != WC_STATUS_PASS)
        return decided;
    }
    /* The whole sample had a finding, but none of its parts has. */
    wc_result_give_up(&results[jobs[count - 1].entry], &whole);
  }
  return decided;
}

/* Turns off the parts of a case's context that add calls or depend on timing or on poisoned memory.
 * The tools are slow, and they track memory and change timing themselves. */
static wc_case calm_settings(const wc_plan *plan) {
  static const wc_setting calm[] = {
      {"graph", "no"},        {"concurrent-calls", "0"},    {"load", "no"},
      {"repeats", "0"},       {"shared.poison", "as-left"}, {"stream", "own"},
      {"earlier-calls", "0"}, {"failed-allocation", "0"},   {"fresh", "no"}};
  wc_case overrides = wc_case_copy(&plan->settings);
  for (size_t i = 0; i < WC_COUNT(calm); i++)
    wc_case_set(&overrides, calm[i].name, calm[i].text);
  return overrides;
}

void wc_sanitize(const wc_plan *plan, wc_result *results) {
  wc_case overrides = calm_settings(plan);
  wc_shared_state *shared_state = wc_zalloc(1, sizeof *shared_state);
  const size_t total = plan->entries.count * WC_COUNT(indices);
  wc_job *jobs = wc_zalloc(total, sizeof *jobs);
  for (size_t tool = 0; tool < WC_COUNT(tools) - !plan->strict; tool++)
    for (size_t next = 0; next < total;) {
      size_t count = 0;
      for (size_t i = next; i < total; i++)
        if (wc_result_status(&results[i / WC_COUNT(indices)]) == WC_STATUS_PASS)
          jobs[count++] =
              (wc_job){i / WC_COUNT(indices), WC_MODE_RANDOM, indices[i % WC_COUNT(indices)], 1, 1};
      if (count == 0)
        break;
      const case_sample sample = {plan, jobs, count, &overrides, LARGEST_SIZE};
      const size_t decided = run_until_finding(sample, tools[tool], shared_state, results);
      next = (jobs[decided - 1].entry + 1) * WC_COUNT(indices);
    }
  free(jobs);
  free(shared_state);
  wc_case_free(&overrides);
}

void wc_sanitize_case(const wc_plan *plan, size_t entry, const wc_case *c, const char *tool,
                      wc_result *result) {
  const wc_job job = {entry, WC_MODE_EXACT, 0, 1, 1};
  wc_shared_state *shared_state = wc_zalloc(1, sizeof *shared_state);
  if (run_clean(&(case_sample){plan, &job, 1, c, UINT64_MAX}, tool, shared_state))
    result->sanitized++;
  else
    record(result, &job, shared_state, c, tool);
  free(shared_state);
}
