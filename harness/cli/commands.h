/* The commands, and the steps that they share. Each prints its own errors. */
#ifndef WC_CLI_COMMANDS_H
#define WC_CLI_COMMANDS_H

#include "cli/options.h"
#include "report/report.h"

wc_exit wc_run_command(wc_options *options);
wc_exit wc_replay_command(wc_options *options);
wc_exit wc_eval_command(wc_options *options);
wc_exit wc_list_command(wc_options *options);
wc_exit wc_bench_command(wc_options *options);
wc_exit wc_cover_command(wc_options *options);
wc_exit wc_build_command(wc_options *options);
wc_exit wc_mutate_command(wc_options *options);
wc_exit wc_merge_command(wc_options *options);

/* ---- Before (prepare.c) ---- */

typedef struct {
  char name[256];   /* "NVIDIA H100 (sm_90)" */
  char remark[512]; /* why `auto` took the emulator, or "" */
  bool by_choice;   /* `auto` might take another */
} wc_machine;

/* Sets the plan's backend and devices. */
wc_exit wc_choose_backend(wc_options *options, wc_machine *machine);
void wc_print_machine(FILE *stream, const wc_options *options, const wc_machine *machine);

/* Sets the plan's entries; with no path, to the built-in kernels'. It goes on past a bad subject.
 */
wc_exit wc_load_entries(wc_options *options, char *const *paths, size_t count);

/* The place of the entry called `name`, which must be able to run. */
wc_exit wc_find_entry(const wc_options *options, const char *name, size_t *index);

/* Fails if one of `settings` is not among what the run drew: a misspelling must not pass. */
wc_exit wc_check_settings(const wc_case *settings, const wc_record *record);

/* ---- Users' numbers (eval.c) ---- */

/* Whether NAME=VALUE says how a file is read. */
bool wc_is_file_setting(const char *assignment);
/* Adds to `c` the array that the entry takes from a file, and its size. */
bool wc_read_file_input(const wc_entry *entry, const char *path, const wc_strings *assignments,
                        wc_case *c, wc_error *error);

/* ---- After (conclude.c) ---- */

/* Makes the folder of --out, so that a run does not end with nowhere to write. */
wc_exit wc_prepare_out(const wc_options *options);

/* Prints the result, having saved its failure as a case file. */
wc_exit wc_announce(FILE *stream, const wc_options *options, const wc_machine *machine,
                    size_t entry, wc_result *result);

/* For a single case that did not pass: triages and announces a failure, or warns of the reason. */
wc_exit wc_announce_case(const wc_options *options, const wc_machine *machine, size_t entry,
                         const wc_shared_state *shared_state, const wc_case *overrides,
                         wc_result *result);

/* Publishes the report, of which the caller gives the results (one for each entry), the seconds,
 * the exit code so far and any timings. Frees them, and returns the command's exit code. */
wc_exit wc_finish(const wc_options *options, const wc_machine *machine, wc_report report);
/* Writes the files if --out asks for them, and tells GitHub Actions. False if a write failed. */
bool wc_publish(const wc_options *options, json_t *report);

#endif
