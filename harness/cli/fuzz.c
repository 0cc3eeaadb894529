#include "cli/fuzz.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "cli/watcher.h"
#include "subject/paths.h"
#include "tools/fuzz/instrument.h"
#include "tools/fuzz/supervisor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { USUAL_SECONDS = 60 };

static void on_finished(void *watcher, size_t entry) {
  wc_watcher *w = watcher;
  w->finished++;
  wc_watcher_announce(w, entry);
}

static bool choose_emulator(wc_options *options) {
  if (strcmp(options->backend, "gpu") == 0)
    return wc_warn("fuzz runs on the emulator alone; a case that it saves replays on a GPU"), false;
  options->backend = "emu";
  return true;
}

wc_exit wc_fuzz_load(wc_options *options, wc_machine *machine) {
  if (!choose_emulator(options))
    return WC_EXIT_USAGE;
  wc_exit code = wc_prepare_out(options);
  if (code || (code = wc_choose_backend(options, machine)))
    return code;
  wc_print_machine(stdout, options, machine);
  wc_emu_variant *variant = &options->load.build.emu;
  wc_instrument(variant);
  code = wc_load_entries(options, options->operands.items, options->operands.count);
  wc_rebuild_builtin(&options->plan.entries, &options->load.build);
  wc_strings_free(&variant->compile_flags);
  wc_strings_free(&variant->link_flags);
  return code;
}

static double workers_cpu_seconds(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void print_rate(const wc_plan *plan, const wc_result *results, double seconds) {
  uint64_t runs = 0;
  for (size_t i = 0; i < plan->entries.count; i++)
    runs += results[i].tally.checked + results[i].tally.skipped;
  const wc_number_text count = wc_count_format(runs);
  const wc_number_text rate = wc_count_format((uint64_t)((double)runs / (seconds + 1e-9)));
  printf("%s executions in %.1f CPU seconds (%s/s)\n", count.text, seconds, rate.text);
}

wc_exit wc_fuzz_run(wc_options *options, const wc_machine *machine, const wc_fuzzer *fuzzer,
                    wc_exit so_far) {
  wc_plan *plan = &options->plan;
  plan->cases = plan->cases ? plan->cases : UINT64_MAX;
  wc_watcher w = wc_watcher_new(options, machine, so_far);
  if (plan->entries.count) {
    const double before = workers_cpu_seconds();
    printf("fuzzing, seed %" PRIu64 "\n", plan->seed);
    wc_fuzz(plan, fuzzer, w.results, &(wc_watch){on_finished, wc_watcher_progress, &w});
    wc_watcher_summarize(&w);
    print_rate(plan, w.results, workers_cpu_seconds() - before);
  }
  return wc_watcher_finish(&w);
}

/* Returns its path, which libFuzzer cannot take for a flag, or NULL. The caller frees it. */
static char *make_corpus(const char *chosen) {
  wc_error error;
  char *path = chosen ? wc_absolute_path(chosen) : wc_temporary_folder("warpcheck-corpus-", &error);
  if (!path || (chosen && !wc_make_folder(chosen, &error)))
    wc_warn("%s%s", chosen ? "--corpus: " : "", error.text);
  else if (access(path, R_OK | W_OK | X_OK) != 0)
    wc_warn("cannot keep a corpus in %s: %s", path, strerror(errno));
  else
    return path;
  free(path);
  return NULL;
}

static wc_exit fuzz_with(wc_options *options, wc_fuzzer *fuzzer, const char *corpus) {
  wc_machine machine = {.name = "none"};
  wc_error error;
  if (!wc_libfuzzer_load(&fuzzer->libfuzzer, &error)) {
    wc_warn("%s", error.text); /* with a report, or an earlier one would stand for this run */
    options->plan.backend = WC_BACKEND_EMU;
    const wc_exit code = wc_prepare_out(options);
    return code ? code : wc_finish(options, &machine, (wc_report){.code = WC_EXIT_NOT_PROVEN});
  }
  const wc_exit code = wc_fuzz_load(options, &machine);
  if (code == WC_EXIT_USAGE && !machine.by_choice) /* it failed before any subject was read */
    return code;
  wc_strings_add(&fuzzer->arguments, "warpcheck");
  wc_strings_add(&fuzzer->arguments, corpus);
  return wc_fuzz_run(options, &machine, fuzzer, code);
}

wc_exit wc_fuzz_command(wc_options *options) {
  if (!choose_emulator(options)) /* bad usage outranks a missing libFuzzer */
    return WC_EXIT_USAGE;
  if (options->plan.seconds == 0 && options->plan.cases == 0)
    options->plan.seconds = USUAL_SECONDS;
  char *corpus = make_corpus(options->corpus);
  if (!corpus)
    return WC_EXIT_USAGE;
  wc_fuzzer fuzzer = {.test = wc_fuzz_input};
  const wc_exit code = fuzz_with(options, &fuzzer, corpus);
  if (!options->corpus)
    wc_remove_tree(corpus);
  wc_strings_free(&fuzzer.arguments);
  free(corpus);
  return code;
}
