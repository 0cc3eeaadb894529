/* The command line. */
#ifndef WC_CLI_OPTIONS_H
#define WC_CLI_OPTIONS_H

#include "session/config.h"
#include "tools/mutate/mutation.h"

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
  WC_MERGE = 1024,
  WC_EXEC = 2048
} wc_command_bit;

/* A parsed command line. It owns the strings and lists that its config borrows. */
typedef struct {
  wc_config config;
  wc_strings operands; /* all but the NAME=VALUE; those that name subjects or pairs are in the
                          config too */
  wc_strings program_arguments; /* exec's, which follow -- */
  uint64_t schedules;
  wc_mutation_options mutation;
  const char *corpus, *baseline;
  wc_text only, traits, nvcc_flags; /* these options add up when they are repeated */
  bool has_seed, has_shard, json, help;
} wc_arguments;

/* `argv[0]` is the command's name. The caller frees `arguments` also after an error. */
bool wc_arguments_parse(wc_command_bit command, int argc, char **argv, wc_arguments *arguments,
                        wc_error *error);
void wc_arguments_free(wc_arguments *arguments);

#endif
