/* The end of a mutation run, for a person to read. */
#ifndef WC_TOOLS_MUTATE_SCORE_H
#define WC_TOOLS_MUTATE_SCORE_H

#include "tools/mutate/ledger.h"

/* The mutant's place, kind and key after `title`, and its diff. */
void wc_print_mutant(const char *title, const wc_mutant_record *item, const wc_sources *sources);

/* Prints the survivors and the score, and judges it against `least` percent. */
wc_exit wc_print_score(const wc_mutant_ledger *ledger, bool complete, double least);

#endif
