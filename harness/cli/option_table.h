/* Every option, with the commands that take it. The parser and the help both read this table. */
#ifndef WC_CLI_OPTION_TABLE_H
#define WC_CLI_OPTION_TABLE_H

#include "cli/options.h"

enum {
  CAMPAIGNS = WC_RUN | WC_COVER,
  CHECKS = CAMPAIGNS | WC_REPLAY | WC_EVAL | WC_BENCH,
  ALL = CHECKS | WC_LIST | WC_BUILD | WC_FUZZ | WC_MUTATE,
  TAKE_SUBJECTS = ALL & ~(WC_EVAL | WC_BUILD)
};

/* clang-format off */
#define OPTIONS(X) \
  X(BACKEND, "backend", "auto|gpu|emu", ALL | WC_EXEC, "auto takes a GPU if there is one; exec has only the emulator") \
  X(FRONTEND, "frontend", "auto|source|ptx", ALL | WC_EXEC, "the emulator's compiler; auto takes ptx if there is an nvcc") \
  X(ONLY, "only", "GLOB", CAMPAIGNS | WC_LIST | WC_BENCH | WC_FUZZ | WC_MUTATE, "only the entries whose names match") \
  X(SEED, "seed", "N", CHECKS | WC_FUZZ | WC_MUTATE | WC_EXEC, "decides every case (default: random, and printed)") \
  X(CASES, "cases", "N", CAMPAIGNS | WC_FUZZ | WC_MUTATE, "for each entry (default: by tier)") \
  X(TIME, "time", "SECONDS", CAMPAIGNS | WC_FUZZ, "stop then; without --cases, go on until then") \
  X(TIMEOUT, "timeout", "SECONDS", CHECKS | WC_FUZZ | WC_MUTATE | WC_EXEC, "for one case (default: 10, more for large ones; exec: none)") \
  X(SHRINK, "shrink", "SECONDS", (CHECKS & ~WC_REPLAY) | WC_FUZZ, "for shrinking one failure (default: 10)") \
  X(TIER, "tier", "quick|standard|huge", CHECKS | WC_MUTATE, "how large sizes get (default: quick)") \
  X(JOBS, "jobs", "N", CHECKS | WC_FUZZ | WC_MUTATE, "cases at a time (default: the cores, or 4 on a GPU)") \
  X(DEVICE, "device", "LIST", CHECKS & ~WC_COVER, "GPUs to use: 0,1 or all (default: 0)") \
  X(SHARD, "shard", "I/N", WC_RUN, "only the cases with i mod N = I; needs --seed") \
  X(TRAITS, "traits", "STRING", ALL & ~WC_BUILD, "added to the subject's own") \
  X(CALL, "call", "EXPRESSION", ALL, "runs the kernel, in place of the model's own call") \
  X(AGAINST, "against", "EXPRESSION", ALL, "runs a second kernel, which serves as the model") \
  X(OUT, "out", "PATH", (ALL & ~WC_LIST) | WC_NEW | WC_MERGE | WC_EXEC, "where the results are written") \
  X(SANITIZE, "sanitize", NULL, WC_RUN | WC_REPLAY, "also run a sample under compute-sanitizer") \
  X(JITTER, "jitter", "auto|off|always", WC_RUN | WC_REPLAY, "on a GPU, delay threads to show races; auto: in 1 case of 4") \
  X(STRICT, "strict", NULL, CHECKS | WC_FUZZ | WC_MUTATE | WC_EXEC, "also report idioms that are harmless on today's GPUs") \
  X(SUPPRESS, "suppress", "FILE", CHECKS | WC_FUZZ | WC_MUTATE | WC_EXEC, "findings to let through: KIND PLACE REASON a line") \
  X(SCHEDULES, "schedules", "N", WC_EXEC, "run the program under N schedules (default: 1)") \
  X(CORPUS, "corpus", "DIR", WC_FUZZ, "keeps the inputs that reach new code, for the next run") \
  X(REGRESSIONS, "regressions", "DIR", CAMPAIGNS, "first replay the .case files in this folder") \
  X(BASELINE, "baseline", "FILE", WC_BENCH, "fail if a ratio to a peer is below that of this --json output") \
  X(WARMUP, "warmup", "N", WC_BENCH, "calls before the timed ones (default: 3)") \
  X(REPETITIONS, "repetitions", "N", WC_BENCH, "timed calls (default: 21)") \
  X(JSON, "json", NULL, WC_BENCH, "print JSON lines, not a table") \
  X(SAMPLE, "sample", "N", WC_MUTATE, "try N mutants, drawn by the seed (default: all)") \
  X(MUTANTS, "mutants", "GLOB", WC_MUTATE, "only the mutants whose keys match: 'my.cu:merge:*'") \
  X(MIN_SCORE, "min-score", "PERCENT", WC_MUTATE, "exit 1 if fewer of the mutants are killed") \
  X(EQUIVALENT, "equivalent", "FILE", WC_MUTATE, "mutants that are no faults: a key and a reason a line") \
  X(RESUME, "resume", NULL, WC_MUTATE, "go on from --out, trying its survivors again") \
  X(DRY_RUN, "dry-run", NULL, WC_MUTATE, "print the mutants, and try none") \
  X(NVCC_FLAGS, "nvcc-flags", "STRING", ALL | WC_EXEC, "for building the subject; also -I DIR, -D NAME=VALUE") \
  X(HELP, "help", NULL, ALL | WC_NEW | WC_MERGE | WC_EXEC, "show this text")
/* clang-format on */

#define ENUMERATOR(id, name, value, commands, help) OPTION_##id,
typedef enum { OPTIONS(ENUMERATOR) OPTION_COUNT } option_id;

typedef struct {
  const char *name, *value; /* `value` is NULL if the option takes none */
  uint32_t commands;
  const char *help;
} option_row;

#define ROW(id, name, value, commands, help) {name, value, commands, help},
static const option_row option_table[] = {OPTIONS(ROW)};

#endif
