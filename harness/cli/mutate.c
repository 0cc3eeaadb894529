#include "cli/commands.h"

#include "base/memory.h"
#include "subject/build_pair.h"
#include "tools/mutate/score.h"
#include "trial/draw/sizes.h"

#include <stdlib.h>
#include <string.h>

#define LEDGER_FILE "mutation.json"

static bool check_usage(const wc_options *options, wc_mutation_context *mutation, wc_error *error) {
  if (strcmp(options->backend, "gpu") == 0 || options->plan.tier == WC_TIER_HUGE)
    return wc_refuse(error, "mutate runs on the emulator only");
  if (options->mutation.resume && !(options->out && options->has_seed))
    return wc_refuse(error, "--resume needs the --out and the --seed of the earlier run");
  for (size_t i = 0; i < options->operands.count; i++) {
    const char *path = options->operands.items[i], *dot = strrchr(path, '.');
    if (wc_is_pair_source(path))
      continue;
    if (!dot || strcmp(dot, ".cu") != 0)
      return wc_refuse(error, "%s: mutate needs the source, a .cu file", path);
    for (size_t s = 0; s < mutation->subject_count; s++)
      if (strcmp(mutation->subjects[s].path, path) == 0)
        return wc_refuse(error, "%s is named twice", path);
    if (mutation->subject_count == WC_MAX_MUTATED_SUBJECTS)
      return wc_refuse(error, "mutate takes at most %d subjects", WC_MAX_MUTATED_SUBJECTS);
    mutation->subjects[mutation->subject_count++].path = path;
  }
  return mutation->subject_count || wc_refuse(error, "mutate needs a .cu file");
}

static wc_exit read_sources(wc_mutation_context *mutation) {
  for (size_t s = 0; s < mutation->subject_count; s++) {
    wc_error error;
    const wc_build_status status =
        wc_sources_add(&mutation->sources, s, mutation->subjects[s].path, mutation->build, &error);
    if (status != WC_BUILD_OK)
      return wc_warn("%s", error.text),
             status == WC_BUILD_FAILED ? WC_EXIT_USAGE : WC_EXIT_NOT_PROVEN;
  }
  return WC_EXIT_PASS;
}

static void list(const wc_mutant_ledger *ledger, const wc_mutation_options *options) {
  for (const wc_mutant_record *item = ledger->items; item < ledger->items + ledger->mutants.count;
       item++)
    if (wc_mutant_matches(item->mutant, options->keys))
      wc_print_mutant(item->reason ? "EQUIVALENT" : "MUTANT", item, &ledger->mutation->sources);
}

/* A subject's entries stand together in the plan. */
static wc_exit load_entries(wc_options *options, wc_mutation_context *mutation) {
  const wc_exit code = wc_load_entries(options, options->operands.items, options->operands.count);
  const wc_entries *entries = &options->plan.entries;
  for (size_t i = 0; !code && i < entries->count; i++) {
    const wc_entry *entry = &entries->items[i];
    if (entry->skip_reason)
      return wc_warn("%s cannot run: %s", entry->subject, entry->skip_reason), WC_EXIT_NOT_PROVEN;
    for (wc_subject_span *span = mutation->subjects;
         span < mutation->subjects + mutation->subject_count; span++)
      if (strcmp(span->path, entry->subject) == 0 && span->entry_count++ == 0)
        span->first_entry = i;
  }
  mutation->original_times = wc_zalloc(entries->count, sizeof(wc_round_times));
  return code;
}

static wc_exit run(wc_options *options, wc_mutation_context *mutation, wc_mutant_ledger *ledger) {
  wc_machine machine;
  options->backend = "emu";
  wc_exit code = wc_prepare_out(options);
  code = code ? code : wc_choose_backend(options, &machine);
  code = code ? code : load_entries(options, mutation);
  if (code)
    return code;
  if (options->plan.cases == 0)
    options->plan.cases = wc_default_cases(&options->plan);
  char *saved = options->out ? wc_format("%s/" LEDGER_FILE, options->out) : NULL;
  wc_error error;
  if (options->mutation.resume && !wc_mutant_ledger_resume(ledger, saved, &error)) {
    wc_warn("%s", error.text);
    code = WC_EXIT_USAGE;
  } else {
    wc_print_machine(stdout, options, &machine);
    code = wc_mutation_run(ledger, &options->mutation, saved);
  }
  free(saved);
  return code;
}

wc_exit wc_mutate_command(wc_options *options) {
  const wc_mutation_options *chosen = &options->mutation;
  wc_mutation_context mutation = {.plan = &options->plan, .build = &options->load.build};
  wc_mutant_ledger ledger = {0};
  wc_error error;
  if (!check_usage(options, &mutation, &error))
    return wc_warn("%s (see `warpcheck mutate --help`)", error.text), WC_EXIT_USAGE;
  options->load.build.backend = WC_BACKEND_EMU;
  wc_exit code = read_sources(&mutation);
  if (!code && (!wc_mutant_ledger_open(&ledger, &mutation, &error) ||
                (chosen->equivalents &&
                 !wc_mutant_ledger_read_equivalents(&ledger, chosen->equivalents, &error)))) {
    wc_warn("%s", error.text);
    code = WC_EXIT_USAGE;
  }
  if (!code && chosen->list)
    list(&ledger, chosen);
  else if (!code)
    code = run(options, &mutation, &ledger);
  wc_mutant_ledger_free(&ledger);
  wc_sources_free(&mutation.sources);
  free(mutation.original_times);
  return code;
}
