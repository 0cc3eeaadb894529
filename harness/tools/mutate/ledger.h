/* What is known of each mutant: from the list of equivalent ones, an earlier run, and this one. */
#ifndef WC_TOOLS_MUTATE_LEDGER_H
#define WC_TOOLS_MUTATE_LEDGER_H

#include "tools/mutate/trial.h"

typedef struct {
  const wc_mutant *mutant;
  wc_mutant_status status;
  char *cause;
  char *reason; /* why it is equivalent, if it is listed */
  bool taken;   /* it belongs to this run's sample */
} wc_mutant_record;

typedef struct {
  const wc_mutation_context *mutation;
  wc_mutants mutants;
  wc_mutant_record *items; /* one for each mutant */
} wc_mutant_ledger;

typedef struct {
  size_t of[WC_MUTANT_STATUS_COUNT];
} wc_mutant_counts;

bool wc_mutant_ledger_open(wc_mutant_ledger *ledger, const wc_mutation_context *mutation,
                           wc_error *error);
void wc_mutant_ledger_free(wc_mutant_ledger *ledger);

/* Reads lines of a key and a reason. A key that names no mutant is an error. */
bool wc_mutant_ledger_read_equivalents(wc_mutant_ledger *ledger, const char *path, wc_error *error);

/* Counts the mutants of this run's sample by status. */
wc_mutant_counts wc_mutant_ledger_count(const wc_mutant_ledger *ledger);
bool wc_mutant_ledger_save(const wc_mutant_ledger *ledger, bool complete, const char *path,
                           wc_error *error);
/* Takes over the statuses in a saved ledger, but for the survivors, which are to be tried again.
 * The subjects' files and flags, and the seed, must be the same. */
bool wc_mutant_ledger_resume(wc_mutant_ledger *ledger, const char *path, wc_error *error);

#endif
