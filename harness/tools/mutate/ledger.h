/* What is known of each mutant: from the list of equivalent ones, an earlier run, and this one. */
#ifndef WC_TOOLS_MUTATE_LEDGER_H
#define WC_TOOLS_MUTATE_LEDGER_H

#include "tools/mutate/trial.h"

typedef struct {
  const wc_mutant *mutant;
  wc_fate fate;
  char *cause;
  char *reason; /* why it is equivalent, if it is listed */
  bool taken;   /* into this run's score */
} wc_item;

typedef struct {
  const wc_lab *lab;
  wc_mutants mutants;
  wc_item *items; /* one for each mutant */
} wc_ledger;

typedef struct {
  size_t of[WC_FATE_COUNT];
} wc_fate_counts;

bool wc_ledger_open(wc_ledger *ledger, const wc_lab *lab, wc_error *error);
void wc_ledger_free(wc_ledger *ledger);

/* Reads lines of a key and a reason. A key that names no mutant is an error. */
bool wc_ledger_read_equivalents(wc_ledger *ledger, const char *path, wc_error *error);

/* The items that have been taken. */
wc_fate_counts wc_ledger_count(const wc_ledger *ledger);
bool wc_ledger_save(const wc_ledger *ledger, bool complete, const char *path, wc_error *error);
/* Takes over the fates in a saved ledger, but for the survivors, which are to be tried again. The
 * subjects' files and flags, and the seed, must be the same. */
bool wc_ledger_resume(wc_ledger *ledger, const char *path, wc_error *error);

#endif
