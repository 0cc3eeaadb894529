#include "cli/commands.h"

#include "base/json.h"
#include "base/process.h"
#include "base/suggest.h"
#include "cli/fuzz.h"
#include "cli/new.h"
#include "cli/version.h"
#include "pairs/pairs.h"
#include "worker/exec.h"

#include <string.h>

typedef struct {
  const char *name, *operands, *summary;
  wc_command_bit bit;
  wc_exit (*run)(wc_options *);
} command;

static const command commands[] = {
    {"run", "[SUBJECT...] [NAME=VALUE...]", "generate cases, run both sides, diff, shrink, report",
     WC_RUN, wc_run_command},
    {"replay", "FILE.case [SUBJECT]", "rerun one saved case, on either backend", WC_REPLAY,
     wc_replay_command},
    {"eval", "ENTRY FILE [NAME=VALUE...]", "run both sides on your numbers and print the result",
     WC_EVAL, wc_eval_command},
    {"list", "[SUBJECT...]", "print the entry names, one a line", WC_LIST, wc_list_command},
    {"bench", "[SUBJECT...] [NAME=VALUE...]", "check, then time beside the other variants",
     WC_BENCH, wc_bench_command},
    {"fuzz", "[SUBJECT...]", "search for faults, guided by the kernel's branches", WC_FUZZ,
     wc_fuzz_command},
    {"cover", "[SUBJECT...] [NAME=VALUE...]", "run on the emulator, and list the lines not reached",
     WC_COVER, wc_cover_command},
    {"merge", "DIR...", "join the reports of a campaign's shards", WC_MERGE, wc_merge_command},
    {"new", "subject ENTRY | pair NAME", "write a working skeleton to start from", WC_NEW,
     wc_new_command},
    {"build", "FILE.cu --out LIBRARY.so", "compile a subject here, to check it on a GPU elsewhere",
     WC_BUILD, wc_build_command},
    {"mutate", "FILE.cu...", "plant small faults, and count how many a campaign finds", WC_MUTATE,
     wc_mutate_command},
};

static const struct {
  uint32_t commands;
  const char *text;
} notes[] = {
    {~(uint32_t)(WC_EVAL | WC_BUILD | WC_MUTATE | WC_NEW | WC_MERGE),
     "A SUBJECT is a .cu file, a .so library (GPU only), or `builtin`, the default.\n"
     "A .c file among them is a pair: your own algorithm's model and test.\n"},
    {WC_RUN | WC_BENCH | WC_COVER,
     "NAME=VALUE sets what a case file calls NAME: n=2^20, pattern=normal.\n"},
    {WC_FUZZ,
     "fuzz runs on the emulator, for 60 s unless --time or --cases is given, and needs clang.\n"},
    {WC_NEW, "new writes ENTRY.cu, or NAME_pair.c and NAME.cu. It never overwrites a file.\n"},
    {WC_BENCH, "In bench, a list is swept: selectivity=0.1,0.5 or n=2^10..2^28.\n"},
    {WC_EVAL, "FILE is text, CSV, TSV, .npy, raw binary, or - for standard input. eval also takes\n"
              "column=NAME, subject=PATH, pair=PATH, format=, decimal=, delimiter= and header=:\n"
              "  warpcheck eval select_less_f32 weather.csv column=temp_min cut=0\n"},
};

static void print_help(FILE *stream, uint32_t chosen) {
  fputs("warpcheck checks CUDA kernels against plain-C models, on a GPU or on the CPU.\n\nUsage:\n",
        stream);
  for (const command *c = commands; c < commands + WC_COUNT(commands); c++)
    if (c->bit & chosen)
      fprintf(stream, "  warpcheck %-6s %-29s %s\n", c->name, c->operands, c->summary);
  if (chosen == UINT32_MAX)
    fprintf(stream, "  warpcheck %-36s %s\n", "--version", "name the version, backends and GPUs");
  fputs("\n", stream);
  for (size_t i = 0; i < WC_COUNT(notes); i++)
    if (notes[i].commands & chosen)
      fputs(notes[i].text, stream);
  fputs("\nOptions:\n", stream);
  wc_options_help(stream, chosen);
  fputs("\nExit codes: 0 all passed, 1 a fault was found, 2 bad usage or input, 3 not proven.\n",
        stream);
}

static wc_exit run_command(const command *c, int argc, char **argv) {
  wc_options options;
  wc_error error;
  wc_exit code = WC_EXIT_PASS;
  if (!wc_options_parse(c->bit, argc, argv, &options, &error)) {
    wc_warn("%s (see `warpcheck %s --help`)", error.text, c->name);
    code = WC_EXIT_USAGE;
  } else if (options.help)
    print_help(stdout, c->bit);
  else {
    wc_json_start();
    wc_catch_interrupts();
    code = c->run(&options);
  }
  wc_options_free(&options);
  if (wc_interrupted()) { /* whatever it broke off is not the user's error */
    wc_warn("interrupted");
    return code == WC_EXIT_FAULT ? code : WC_EXIT_NOT_PROVEN;
  }
  return code;
}

static wc_exit dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr, UINT32_MAX);
    return WC_EXIT_USAGE;
  }
  const char *name = argv[1];
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    print_help(stdout, UINT32_MAX);
    return WC_EXIT_PASS;
  }
  if (!strcmp(name, "--version")) {
    wc_print_version();
    return WC_EXIT_PASS;
  }
  if (!strcmp(name, WC_WORKER_COMMAND) && argc == 3)
    wc_serve_after_exec(argv[2], wc_builtin_pairs);
  wc_suggestion suggestion = {.typed = name};
  for (const command *c = commands; c < commands + WC_COUNT(commands); c++) {
    if (!strcmp(name, c->name))
      return run_command(c, argc - 1, argv + 1);
    wc_suggest(&suggestion, c->name);
  }
  wc_warn("unknown command \"%s\"%s (see `warpcheck --help`)", name, suggestion.text);
  return WC_EXIT_USAGE;
}

int main(int argc, char **argv) {
  const wc_exit code = dispatch(argc, argv);
  if (fflush(stdout) == 0 && !ferror(stdout))
    return (int)code;
  wc_warn("cannot write to standard output");
  return (int)wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
}
