#include "tools/bench/measure.h"

#include "base/memory.h"
#include "base/process.h"
#include "report/baseline.h"

typedef struct {
  bool json;
  json_t *rows;
} collector;

static void on_measured(void *watcher, const wc_timings *timings) {
  const collector *c = watcher;
  (c->json ? wc_print_timings_json : wc_print_timings)(stdout, timings);
  wc_add_timings(c->rows, timings);
}

static wc_exit bench(wc_options *options, const json_t *baseline) {
  wc_plan *plan = &options->plan;
  wc_machine machine;
  wc_exit code = wc_prepare_out(options);
  if (code)
    return code;
  if ((code = wc_choose_backend(options, &machine)))
    return wc_finish(options, &(wc_machine){.name = "none"}, (wc_report){.code = code});
  if (plan->backend != WC_BACKEND_GPU) {
    wc_warn("bench needs a GPU, since the emulator's times say nothing about one%s%s",
            machine.remark[0] ? ": " : "", machine.remark);
    return wc_finish(options, &machine, (wc_report){.code = WC_EXIT_NOT_PROVEN});
  }
  options->load.with_peers = true;
  if ((code = wc_load_entries(options, options->operands.items, options->operands.count)))
    return wc_finish(options, &machine, (wc_report){.code = code});
  FILE *stream = options->json ? stderr : stdout;
  wc_print_machine(stream, options, &machine);
  const double start = wc_now();
  plan->plain_memory = true;
  wc_result *results = wc_zalloc(plan->entries.count, sizeof *results);
  for (size_t i = 0; i < plan->entries.count; i++)
    if (plan->entries.items[i].skip_reason) {
      results[i].reason = wc_strdup(plan->entries.items[i].skip_reason);
      code = wc_exit_worst(code, wc_announce(stderr, options, &machine, i, &results[i]));
    }
  collector all = {options->json, json_array()};
  code = wc_exit_worst(
      code, wc_measure_points(&(wc_bench){options, &machine, results, on_measured, &all}));
  if (baseline)
    code = wc_exit_worst(code, wc_compare_with_baseline(stream, all.rows, baseline));
  return wc_finish(
      options, &machine,
      (wc_report){
          .results = results, .seconds = wc_now() - start, .code = code, .timings = all.rows});
}

wc_exit wc_bench_command(wc_options *options) {
  wc_error error;
  json_t *baseline = options->baseline ? wc_baseline_load(options->baseline, &error) : NULL;
  if (options->baseline && !baseline)
    return wc_warn("--baseline: %s", error.text), WC_EXIT_USAGE;
  const wc_exit code = bench(options, baseline);
  json_decref(baseline);
  return code;
}
