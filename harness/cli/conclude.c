#include "cli/commands.h"

#include "base/files.h"
#include "base/process.h"
#include "engine/triage.h"
#include "report/case_file.h"
#include "report/report.h"
#include "report/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_OUT "warpcheck-out" /* only for case files, and made only when there is one */

wc_exit wc_prepare_out(const wc_options *options) {
  wc_error error;
  if (!options->out)
    return WC_EXIT_PASS;
  if (!wc_make_folder(options->out, &error))
    wc_warn("--out: %s", error.text);
  else if (access(options->out, W_OK | X_OK) != 0)
    wc_warn("--out: cannot write in %s: %s", options->out, strerror(errno));
  else
    return WC_EXIT_PASS;
  return WC_EXIT_USAGE;
}

static void add_path(wc_text *command, const char *path) {
  wc_text_printf(command, " %s", *path == '-' ? "./" : "");
  wc_text_add_quoted(command, path);
}

static void replay_command(const wc_options *options, const wc_machine *machine, const char *path,
                           const wc_entry *entry, wc_text *command) {
  wc_text_add_quoted(command, program_invocation_name);
  wc_text_printf(command, " replay");
  add_path(command, path);
  if (strcmp(entry->subject, WC_BUILTIN) != 0)
    add_path(command, entry->subject);
  if (machine->by_choice)
    wc_text_printf(command, " --backend emu");
  if (options->nvcc_flags) { /* a case file does not hold them, since they can run programs */
    wc_text_printf(command, " --nvcc-flags ");
    wc_text_add_quoted(command, options->nvcc_flags);
  }
}

wc_exit wc_announce(FILE *stream, const wc_options *options, const wc_machine *machine,
                    size_t entry, wc_result *result) {
  const char *folder = options->out ? options->out : DEFAULT_OUT;
  wc_text command = {0};
  wc_error error = {""};
  if (result->failure &&
      wc_case_file_save(folder, &options->plan, result->failure, &options->load.build,
                        options->load.traits, &result->case_file, &error)) {
    char *path = wc_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                           result->case_file);
    replay_command(options, machine, path, &options->plan.entries.items[entry], &command);
    free(path);
  }
  wc_print_result(stream, &options->plan, entry, result, command.data);
  if (error.text[0])
    wc_warn("the case was not saved: %s", error.text);
  wc_text_free(&command);
  return wc_result_exit(result);
}

wc_exit wc_announce_case(const wc_options *options, const wc_machine *machine, size_t entry,
                         const wc_board *board, const wc_case *told, wc_result *result) {
  const wc_plan *plan = &options->plan;
  if (board->outcome.verdict != WC_FAILED) {
    wc_result_give_up(result, &board->outcome);
    wc_warn("%s: %s", plan->entries.items[entry].name, board->outcome.message);
    return wc_result_exit(result);
  }
  result->failure = wc_failure_new(entry, board, told);
  result->tally.checked++;
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, true);
  wc_triage(result->failure, &worker, &(wc_history){0}, plan->shrink_seconds);
  wc_worker_free(&worker);
  return wc_announce(stderr, options, machine, entry, result);
}

wc_exit wc_conclude(const wc_options *options, const wc_machine *machine, wc_result *results,
                    double seconds) {
  const wc_report report = {&options->plan, results, machine->name, seconds, wc_interrupted()};
  wc_error error;
  const bool saved = !options->out || wc_report_save(&report, options->out, &error);
  if (!saved)
    wc_warn("%s", error.text);
  for (size_t i = 0; i < options->plan.entries.count; i++)
    wc_result_free(&results[i]);
  free(results);
  return saved ? WC_EXIT_PASS : WC_EXIT_USAGE;
}
