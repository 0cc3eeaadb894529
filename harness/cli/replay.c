#include "cli/commands.h"

#include "base/memory.h"
#include "campaign/case_paths.h"
#include "campaign/rerun.h"
#include "campaign/sanitize.h"
#include "case/case_file.h"
#include "report/terminal.h"
#include "subject/build_pair.h"

#include <stdlib.h>
#include <string.h>

/* The case's own flags come first, so that the command line's can override them. */
static void adopt_options(wc_options *options, const wc_saved_case *saved) {
  wc_strings flags = {0};
  wc_strings_add_all(&flags, &saved->preprocessor);
  wc_strings_add_all(&flags, &options->load.build.preprocessor);
  wc_strings_free(&options->load.build.preprocessor);
  options->load.build.preprocessor = flags;
  options->plan.strict |= saved->strict;
}

/* Drops the entries that the case does not use, and puts the failing one first. */
static wc_exit keep_entries(wc_options *options, const wc_saved_case *saved, size_t *places) {
  for (size_t i = 0; i < saved->call_count; i++)
    if (wc_find_entry(options, saved->calls[saved->call_count - 1 - i].entry, &places[i]))
      return WC_EXIT_NOT_PROVEN;
  wc_entries_keep(&options->plan.entries, places, saved->call_count);
  return WC_EXIT_PASS;
}

static size_t count_subjects(const wc_strings *operands) {
  size_t count = 0;
  for (size_t i = 1; i < operands->count; i++)
    count += !wc_is_pair_source(operands->items[i]);
  return count;
}

/* The case's own pairs, and its own subject, serve unless the command line names others. */
static void drop_replaced_paths(const wc_strings *operands, wc_saved_case *saved) {
  const size_t subjects = count_subjects(operands);
  if (subjects)
    saved->subject[0] = '\0';
  if (operands->count > 1 + subjects)
    wc_strings_free(&saved->pairs);
}

static wc_exit load_entries(wc_options *options, const wc_saved_case *saved) {
  const wc_strings *operands = &options->operands;
  wc_strings paths = {0};
  for (size_t i = 1; i < operands->count; i++)
    wc_strings_add(&paths, operands->items[i]);
  wc_strings_add_all(&paths, &saved->pairs);
  if (count_subjects(operands) == 0)
    wc_strings_add(&paths, saved->subject[0] ? saved->subject : WC_BUILTIN);
  const wc_exit code = wc_load_entries(options, paths.items, paths.count);
  if (code == WC_EXIT_USAGE && (paths.count >= operands->count || saved->preprocessor.count))
    wc_warn("paths in a case file start from here or from a folder above it; if the files have "
            "moved, name the %ssubject and any -I",
            saved->pairs.count ? "pair, the " : "");
  wc_strings_free(&paths);
  return code;
}

static wc_exit replay(wc_options *options, const wc_saved_case *saved) {
  wc_plan *plan = &options->plan;
  wc_machine machine;
  size_t places[WC_MAX_BEFORE + 1];
  wc_exit code = wc_prepare_out(options);
  if (code)
    return code;
  if ((code = wc_choose_backend(options, &machine)))
    return wc_finish(options, &(wc_machine){.name = "none"}, (wc_report){.code = code});
  if ((code = load_entries(options, saved)) || (code = keep_entries(options, saved, places)))
    return wc_finish(options, &machine, (wc_report){.code = code});
  wc_print_machine(stdout, options, &machine);
  const double start = wc_now();
  wc_result *result = wc_zalloc(plan->entries.count, sizeof *result);
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, false);
  wc_rerun(&worker, saved, places, result);
  wc_worker_free(&worker);
  for (size_t i = 1; i < plan->entries.count; i++)
    result[i].reason = wc_strdup("it ran only to prepare for the case");
  if (options->sanitize && wc_result_status(result) == WC_STATUS_PASS && !result->sanitized) {
    if (plan->backend == WC_BACKEND_GPU)
      wc_sanitize_case(plan, 0, &saved->calls[saved->call_count - 1].c, "memcheck", result);
    else
      wc_result_give_up(result, &(wc_outcome){.message = "--sanitize needs a GPU"});
  }

  if (options->out)
    wc_announce(stdout, options, &machine, 0, result);
  else
    wc_print_result(stdout, plan, 0, result, NULL);
  code = wc_result_exit(result);
  if (!code && saved->backend[0] && strcmp(saved->backend, wc_backend_name(plan->backend)) != 0)
    printf("It failed on the other backend, which may see what this one cannot.\n");
  return wc_finish(options, &machine,
                   (wc_report){.results = result, .seconds = wc_now() - start, .code = code});
}

wc_exit wc_replay_command(wc_options *options) {
  if (options->operands.count < 1 || count_subjects(&options->operands) > 1)
    return wc_warn("replay takes a .case file, and may take pairs and one subject"), WC_EXIT_USAGE;
  wc_saved_case saved;
  wc_error error;
  wc_exit code = WC_EXIT_USAGE;
  if (wc_case_file_load(options->operands.items[0], &saved, &error)) {
    char *traits =
        wc_format("%s %s", saved.traits, options->load.traits ? options->load.traits : "");
    options->load.traits = traits;
    drop_replaced_paths(&options->operands, &saved);
    wc_locate_case_paths(options->operands.items[0], &saved);
    adopt_options(options, &saved);
    code = replay(options, &saved);
    free(traits);
  } else
    wc_warn("%s", error.text);
  wc_saved_case_free(&saved);
  return code;
}
