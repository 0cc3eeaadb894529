/* A mutation run: the unchanged entries first, then mutants in an order that the seed decides. */
#ifndef WC_TOOLS_MUTATE_MUTATION_H
#define WC_TOOLS_MUTATE_MUTATION_H

#include "tools/mutate/ledger.h"

typedef struct {
  uint64_t sample;         /* how many are to be scored or listed as equivalent; 0 is all */
  double least_score;      /* percent */
  const char *keys;        /* a glob, or NULL */
  const char *equivalents; /* the list's path, or NULL */
  bool resume, list;
  bool seed_is_given; /* the user chose the seed, as resuming requires */
} wc_mutation_options;

/* Runs them, and prints progress, errors and the score. `saved` is the ledger's path, or NULL. */
wc_exit wc_mutation_run(wc_mutant_ledger *ledger, const wc_mutation_options *options,
                        const char *saved);

#endif
