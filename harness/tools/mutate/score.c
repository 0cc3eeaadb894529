#include "tools/mutate/score.h"

#include <math.h>
#include <stdio.h>

void wc_print_mutant(const char *title, const wc_mutant_record *item, const wc_sources *sources) {
  const wc_mutant *mutant = item->mutant;
  wc_text diff = {0};
  wc_mutant_diff(mutant, sources, &diff);
  printf("%s  %s:%u  %s  %s\n%s\n", title, sources->items[mutant->source].shown, mutant->line,
         mutant->change, mutant->key, diff.data);
  wc_text_free(&diff);
}

/* Returns whether the list of equivalent mutants held. */
static bool print_items(const wc_mutant_ledger *ledger) {
  bool list_holds = true;
  for (const wc_mutant_record *item = ledger->items; item < ledger->items + ledger->mutants.count;
       item++) {
    if (item->taken && item->status == WC_MUTANT_SURVIVED)
      wc_print_mutant("SURVIVED", item, &ledger->mutation->sources);
    if (item->taken && item->status == WC_MUTANT_KILLED && item->reason) {
      wc_warn("%s is listed as equivalent, but fails: %s", item->mutant->key, item->cause);
      list_holds = false;
    }
  }
  return list_holds;
}

wc_exit wc_print_score(const wc_mutant_ledger *ledger, bool complete, double least) {
  const wc_exit code = print_items(ledger) ? WC_EXIT_PASS : WC_EXIT_USAGE;
  const wc_mutant_counts counts = wc_mutant_ledger_count(ledger);
  const size_t killed = counts.of[WC_MUTANT_KILLED],
               scored = killed + counts.of[WC_MUTANT_SURVIVED];
  printf("not counted: %zu listed as equivalent, %zu do not compile, %zu compile to the same code, "
         "%zu the emulator cannot judge\n",
         counts.of[WC_MUTANT_EQUIVALENT], counts.of[WC_MUTANT_NOT_COMPILED],
         counts.of[WC_MUTANT_SAME_CODE], counts.of[WC_MUTANT_NOT_EMULATED]);
  if (scored == 0) {
    fflush(stdout);
    wc_warn("no mutant counts, so there is no score");
    return wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
  }
  /* Rounded down, so that 94.96 does not read as a pass at 95. */
  printf("score %.1f%%%s: %zu of %zu mutants killed, %zu survived\n",
         floor(1000.0 * (double)killed / (double)scored) / 10, complete ? "" : " so far", killed,
         scored, scored - killed);
  fflush(stdout);
  if (!complete)
    return wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
  if (100.0 * (double)killed >= least * (double)scored)
    return code;
  wc_warn("the score is under --min-score %g", least);
  return WC_EXIT_FAULT;
}
