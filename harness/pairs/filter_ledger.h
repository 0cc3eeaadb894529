/* How many copies of each key a filter has reported stored and not yet been asked to erase. */
#ifndef WC_PAIRS_FILTER_LEDGER_H
#define WC_PAIRS_FILTER_LEDGER_H

#include <warpcheck/pair.h>

/* Zeroed, it is empty. Its memory is the test's. */
typedef struct {
  uint64_t *keys, *copies; /* of every key that it has met, oldest first */
  uint64_t count, room;
  uint64_t *index; /* a hash table of 2 * room places, each 0 or 1 + a position in `keys` */
  uint64_t total;  /* of `copies` */
} wc_filter_ledger;

/* `copies` may be 0, which only makes the key known. */
void wc_filter_ledger_add(wc_test *t, wc_filter_ledger *ledger, uint64_t key, uint64_t copies);
/* Takes one copy away, if there is one. */
bool wc_filter_ledger_take(wc_filter_ledger *ledger, uint64_t key);
uint64_t wc_filter_ledger_copies(const wc_filter_ledger *ledger, uint64_t key);
/* All `total` copies, oldest key first. */
uint64_t *wc_filter_ledger_list(wc_test *t, const wc_filter_ledger *ledger);

#endif
