/* The command line. */
#ifndef WC_CLI_OPTIONS_H
#define WC_CLI_OPTIONS_H

#include "subject/load.h"
#include "tools/mutate/mutation.h"
#include "trial/plan.h"

#include <stdio.h>

/* Bits, so that an option can name the commands that take it. */
typedef enum {
  WC_RUN = 1,
  WC_REPLAY = 2,
  WC_EVAL = 4,
  WC_LIST = 8,
  WC_BENCH = 16,
  WC_BUILD = 32,
  WC_COVER = 64,
  WC_FUZZ = 128,
  WC_NEW = 256,
  WC_MUTATE = 512,
  WC_MERGE = 1024
} wc_command_bit;

typedef struct {
  const char *command;
  wc_strings words; /* the options and operands again, without --shard and --out */
  wc_plan plan;     /* all but its backend and entries; `cases` is 0 if it was not given */
  wc_load_options load;
  wc_mutation_options mutation;
  const char *backend, *out, *nvcc_flags, *corpus, *baseline;
  wc_text only, traits, flags; /* these options add up when they are repeated */
  bool has_seed, has_shard, all_devices, sanitize, json, help;
  wc_strings operands, regressions;
  wc_strings assignments; /* NAME=VALUE */
} wc_options;

/* `argv[0]` is the command's name. The caller frees `options` also after an error. */
bool wc_options_parse(wc_command_bit command, int argc, char **argv, wc_options *options,
                      wc_error *error);
void wc_options_free(wc_options *options);
void wc_options_help(FILE *stream, uint32_t commands);

/* The value of the last assignment to `name`, or NULL. */
const char *wc_assigned(const wc_strings *assignments, const char *name);
/* Adds NAME=VALUE to a case. */
bool wc_assign(wc_case *c, const char *assignment, wc_error *error);

#endif
