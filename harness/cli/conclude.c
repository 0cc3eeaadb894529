#include "cli/commands.h"

#include "base/files.h"
#include "base/process.h"
#include "report/escape.h"
#include "report/folder.h"
#include "report/github.h"
#include "report/not_checked.h"
#include "report/source.h"
#include "report/terminal.h"
#include "report/tree.h"
#include "shrink/save.h"
#include "shrink/triage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_OUT "warpcheck-out" /* only for case files, and made only when there is one */

static wc_report with_options(wc_report report, const wc_options *options) {
  report.plan = &options->plan;
  report.command = options->command;
  report.words = &options->words;
  report.build = &options->load.build;
  report.only = options->load.only;
  report.sanitize = options->sanitize;
  return report;
}

/* Only a write tells: root passes every test of permissions, and a full disk does too. */
wc_exit wc_prepare_out(const wc_options *options) {
  wc_error error;
  if (!options->out)
    return WC_EXIT_PASS;
  const wc_report begun =
      with_options((wc_report){.device = "", .code = WC_EXIT_NOT_PROVEN}, options);
  json_t *tree = wc_report_json(&begun);
  const bool ok =
      wc_make_folder(options->out, &error) &&
      wc_folder_begin(options->out, strcmp(options->command, "run") ? NULL : tree, &error);
  json_decref(tree);
  if (!ok)
    wc_warn("--out: %s", error.text);
  return ok ? WC_EXIT_PASS : WC_EXIT_USAGE;
}

static void add_path(wc_strings *words, const char *folder, const char *name) {
  char *path = wc_path_argument(folder, name);
  wc_strings_add(words, path);
  free(path);
}

static void replay_words(const wc_options *options, const wc_machine *machine, const char *folder,
                         const wc_entry *entry, wc_result *result) {
  wc_strings *words = &result->replay;
  wc_strings_free(words);
  wc_strings_add(words, program_invocation_name);
  wc_strings_add(words, "replay");
  add_path(words, folder, result->case_file);
  if (strcmp(entry->subject, WC_BUILTIN) != 0)
    add_path(words, "", entry->subject);
  if (machine->by_choice) {
    wc_strings_add(words, "--backend");
    wc_strings_add(words, "emu");
  }
  if (result->failure->device) {
    wc_strings_add(words, "--device");
    wc_strings_add(words, wc_count_format((uint64_t)result->failure->device).text);
  }
  if (options->nvcc_flags) { /* a case file does not hold them, since they can run programs */
    wc_strings_add(words, "--nvcc-flags");
    wc_strings_add(words, options->nvcc_flags);
  }
}

wc_exit wc_announce(FILE *stream, const wc_options *options, const wc_machine *machine,
                    size_t entry, wc_result *result) {
  const char *folder = options->out ? options->out : DEFAULT_OUT;
  wc_text command = {0};
  wc_error error = {""};
  if (result->failure &&
      wc_failure_save(folder, &options->plan, result->failure, &options->load.build,
                      options->load.traits, &result->case_file, &error))
    replay_words(options, machine, folder, &options->plan.entries.items[entry], result);
  for (size_t i = 0; i < result->replay.count; i++) {
    const char *word = result->replay.items[i];
    if (wc_has_controls(word))
      wc_add_word(&command, word);
    else { /* a terminal, unlike a report, may have another encoding than UTF-8 */
      wc_text_add(&command, " ", i > 0);
      wc_text_add_quoted(&command, word);
    }
  }
  wc_print_result(stream, &options->plan, entry, result, command.data);
  if (error.text[0])
    wc_warn("the case was not saved: %s", error.text);
  wc_text_free(&command);
  return wc_result_exit(result);
}

wc_exit wc_announce_case(const wc_options *options, const wc_machine *machine, size_t entry,
                         const wc_shared_state *shared_state, const wc_case *overrides,
                         wc_result *result) {
  const wc_plan *plan = &options->plan;
  if (shared_state->outcome.verdict != WC_FAILED) {
    wc_result_give_up(result, &shared_state->outcome);
    wc_warn("%s: %s", plan->entries.items[entry].name, shared_state->outcome.message);
    return wc_result_exit(result);
  }
  result->failure = wc_failure_new(entry, shared_state, overrides);
  result->tally.checked++;
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, true);
  wc_triage(result->failure, &worker, &(wc_recent_cases){0}, plan->shrink_seconds);
  wc_worker_free(&worker);
  return wc_announce(stderr, options, machine, entry, result);
}

bool wc_publish(const wc_options *options, json_t *report) {
  wc_error error;
  wc_set_not_checked(report);
  const bool saved = !options->out || wc_folder_save(options->out, report, &error);
  if (!saved) {
    wc_warn("%s; any report in that folder is from an earlier run", error.text);
    json_array_append_new(json_object_get(report, "messages"), wc_json_text(error.text));
    json_object_set_new(report, "exit",
                        json_integer(wc_exit_worst(wc_totals_of(report).code, WC_EXIT_USAGE)));
  }
  const bool evaluating = strcmp(options->command, "eval") == 0;
  if (!evaluating || wc_totals_of(report).code) /* these two keep standard output for results */
    wc_tell_github(evaluating || options->json ? stderr : stdout, report);
  return saved;
}

wc_exit wc_finish(const wc_options *options, const wc_machine *machine, wc_report report) {
  const wc_exit code = report.code;
  report.device = machine->name;
  report.interrupted = wc_interrupted();
  if (report.interrupted && report.code != WC_EXIT_FAULT)
    report.code = WC_EXIT_NOT_PROVEN;
  report = with_options(report, options);
  json_t *tree = wc_report_json(&report);
  const bool saved = wc_publish(options, tree);
  json_decref(tree);
  json_decref(report.timings);
  for (size_t i = 0; report.results && i < options->plan.entries.count; i++)
    wc_result_free(&report.results[i]);
  free(report.results);
  return wc_exit_worst(code, saved ? WC_EXIT_PASS : WC_EXIT_USAGE);
}
