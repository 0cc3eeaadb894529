#include "tools/bench/bench.h"

#include "base/memory.h"
#include "report/baseline.h"
#include "session/steps.h"
#include "tools/bench/measure.h"

static wc_exit bench(wc_session *session, const wc_bench_options *options, const json_t *baseline) {
  wc_plan *plan = &session->plan;
  wc_exit code = wc_session_prepare(session);
  if (code)
    return code;
  if (plan->backend != WC_BACKEND_GPU) {
    wc_warn("bench needs a GPU, since the emulator's times say nothing about one%s%s",
            session->fallback_reason[0] ? ": " : "", session->fallback_reason);
    return wc_session_finish(session, WC_EXIT_NOT_PROVEN);
  }
  session->load.with_peers = true;
  if ((code = wc_session_load(session, &session->config->paths)))
    return wc_session_finish(session, code);
  wc_session_announce_backend(session);
  plan->plain_memory = true;
  wc_session_start(session);
  for (size_t i = 0; i < plan->entries.count; i++)
    if (plan->entries.items[i].skip_reason) {
      session->results[i].reason = wc_strdup(plan->entries.items[i].skip_reason);
      wc_session_announce(session, i);
    }
  wc_measure_points(session, options);
  if (baseline)
    code = wc_compare_with_baseline(options->comparison, session->timings, baseline);
  return wc_session_finish(session, code);
}

wc_exit wc_bench(wc_session *session, const wc_bench_options *options) {
  wc_error error;
  json_t *baseline = options->baseline ? wc_baseline_load(options->baseline, &error) : NULL;
  if (options->baseline && !baseline)
    return wc_warn("--baseline: %s", error.text), WC_EXIT_USAGE;
  const wc_exit code = bench(session, options, baseline);
  json_decref(baseline);
  return code;
}
