#include "cli/commands.h"

#include "cli/printer.h"
#include "cli/streams.h"
#include "tools/bench/bench.h"
#include "tools/cover/cover.h"
#include "tools/eval/eval.h"
#include "tools/exec/exec.h"
#include "tools/fuzz/fuzz.h"
#include "tools/merge/merge.h"
#include "tools/mutate/mutate.h"
#include "tools/new/new.h"

#include <string.h>

static wc_exit run_command(wc_session *session, const wc_arguments *arguments) {
  (void)arguments;
  return wc_session_run(session);
}

static wc_exit replay_command(wc_session *session, const wc_arguments *arguments) {
  const wc_strings *operands = &arguments->operands;
  return wc_session_replay(session, operands->count ? operands->items[0] : NULL);
}

static wc_exit eval_command(wc_session *session, const wc_arguments *arguments) {
  const wc_strings *operands = &arguments->operands;
  if (operands->count != 2)
    return wc_warn("eval takes an entry and a file, then NAME=VALUE"), WC_EXIT_USAGE;
  return wc_eval(session, operands->items[0], operands->items[1]);
}

static wc_exit list_command(wc_session *session, const wc_arguments *arguments) {
  (void)arguments;
  wc_exit code = wc_session_list(session);
  const wc_entries *entries = &session->plan.entries;
  for (size_t i = 0; i < entries->count; i++) {
    const wc_entry *entry = &entries->items[i];
    if (entry->pair)
      puts(entry->name);
    if (entry->pair && entry->library)
      continue;
    if (i == 0 || entry[-1].library || !entry->pair)
      wc_warn("%s: the list may lack entries: %s", entry->subject, entry->skip_reason);
    code = wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
  }
  return code;
}

static void print_table(void *stream, const wc_timings *timings) {
  wc_print_timings(stream, timings);
}

static void print_json_lines(void *stream, const wc_timings *timings) {
  wc_print_timings_json(stream, timings);
}

static wc_exit bench_command(wc_session *session, const wc_arguments *arguments) {
  return wc_bench(session,
                  &(wc_bench_options){.measured = arguments->json ? print_json_lines : print_table,
                                      .context = stdout,
                                      .baseline = arguments->baseline,
                                      .comparison = arguments->json ? stderr : stdout});
}

static wc_exit fuzz_command(wc_session *session, const wc_arguments *arguments) {
  return wc_fuzz_subjects(session, arguments->corpus);
}

static wc_exit cover_command(wc_session *session, const wc_arguments *arguments) {
  (void)arguments;
  return wc_cover(session);
}

static wc_exit merge_command(wc_session *session, const wc_arguments *arguments) {
  return wc_merge(session, &arguments->operands);
}

static wc_exit new_command(wc_session *session, const wc_arguments *arguments) {
  char *const *words = arguments->operands.items;
  if (arguments->operands.count == 2 && strcmp(words[0], "pair") == 0)
    return wc_new_pair(session, words[1]);
  if (arguments->operands.count == 2 && strcmp(words[0], "subject") == 0)
    return wc_new_subject(session, words[1]);
  if (arguments->operands.count == 3 && strcmp(words[0], "model") == 0)
    return wc_new_model(session, words[1], words[2]);
  return wc_warn("new takes `model FILE.cu KERNEL`, `subject ENTRY` or `pair NAME`"), WC_EXIT_USAGE;
}

static wc_exit build_command(wc_session *session, const wc_arguments *arguments) {
  if (arguments->operands.count != 1 + arguments->config.paths.count || !arguments->config.out)
    return wc_warn("build takes one .cu file, any models, and --out LIBRARY.so"), WC_EXIT_USAGE;
  return wc_session_compile(session, arguments->operands.items[0], arguments->config.out);
}

static wc_exit mutate_command(wc_session *session, const wc_arguments *arguments) {
  return wc_mutate(session, &arguments->mutation);
}

static wc_exit exec_command(wc_session *session, const wc_arguments *arguments) {
  if (!arguments->operands.count)
    return wc_warn("exec takes a program or its sources, then -- and its arguments"), WC_EXIT_USAGE;
  return wc_exec_program(session,
                         &(wc_exec_options){&arguments->operands, &arguments->program_arguments,
                                            arguments->schedules, stderr});
}

const wc_command wc_commands[] = {
    {"run", "[SUBJECT...] [NAME=VALUE...]", "generate cases, run both sides, diff, shrink, report",
     WC_RUN, run_command},
    {"exec", "FILE... [-- ARGUMENT...]", "check a whole program or its sources, on the emulator",
     WC_EXEC, exec_command},
    {"replay", "FILE.case [SUBJECT]", "rerun one saved case, on either backend", WC_REPLAY,
     replay_command},
    {"eval", "ENTRY FILE [NAME=VALUE...]", "run both sides on your numbers and print the result",
     WC_EVAL, eval_command},
    {"list", "[SUBJECT...]", "print the entry names, one a line", WC_LIST, list_command},
    {"bench", "[SUBJECT...] [NAME=VALUE...]", "check, then time beside the other variants",
     WC_BENCH, bench_command},
    {"fuzz", "[SUBJECT...]", "search for faults, guided by the kernel's branches", WC_FUZZ,
     fuzz_command},
    {"cover", "[SUBJECT...] [NAME=VALUE...]", "run on the emulator, and list the lines not reached",
     WC_COVER, cover_command},
    {"merge", "DIR...", "join the reports of a campaign's shards", WC_MERGE, merge_command},
    {"new", "model FILE.cu KERNEL | subject ENTRY | pair NAME",
     "write a working skeleton to start from", WC_NEW, new_command},
    {"build", "FILE.cu [MODEL.c...] --out LIBRARY.so",
     "compile a subject here, to check it on a GPU elsewhere", WC_BUILD, build_command},
    {"mutate", "FILE.cu...", "plant small faults, and count how many a campaign finds", WC_MUTATE,
     mutate_command},
    {0},
};

wc_exit wc_command_run(const wc_command *command, const wc_arguments *arguments) {
  wc_printer printer = {.heading =
                            command->bit & (WC_EVAL | WC_EXEC) || arguments->json ? stderr : stdout,
                        .results = command->bit & (WC_EVAL | WC_BENCH | WC_EXEC) ? stderr : stdout,
                        .quiet_if_passed = command->bit == WC_EVAL};
  wc_error error;
  wc_session *session = wc_session_open(&arguments->config, wc_print_event, &printer, &error);
  if (!session)
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  wc_exit code = wc_flush_output(command->run(session, arguments));
  /* The others write no report, or may have been given a folder whose report must stay. */
  if (session->report || !(command->bit & (WC_LIST | WC_NEW | WC_BUILD | WC_MERGE)))
    code = wc_session_conclude(session, code);
  wc_session_close(session);
  return code;
}
