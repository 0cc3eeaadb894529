#include "pairs/filter_ledger.h"

/* Where the key is in the index, or would go. */
static uint64_t *place_of(const wc_filter_ledger *ledger, uint64_t key) {
  for (uint64_t at = wc_scramble(key);; at++) {
    uint64_t *place = &ledger->index[at & (2 * ledger->room - 1)];
    if (*place == 0 || ledger->keys[*place - 1] == key)
      return place;
  }
}

static void grow(wc_test *t, wc_filter_ledger *ledger) {
  const wc_filter_ledger old = *ledger;
  ledger->room = old.room ? 4 * old.room : 256;
  ledger->keys = wc_alloc(t, ledger->room, sizeof *ledger->keys);
  ledger->copies = wc_alloc(t, ledger->room, sizeof *ledger->copies);
  ledger->index = wc_alloc(t, 2 * ledger->room, sizeof *ledger->index);
  for (uint64_t i = 0; i < old.count; i++) {
    ledger->keys[i] = old.keys[i];
    ledger->copies[i] = old.copies[i];
    *place_of(ledger, old.keys[i]) = i + 1;
  }
}

void wc_filter_ledger_add(wc_test *t, wc_filter_ledger *ledger, uint64_t key, uint64_t copies) {
  if (ledger->count == ledger->room)
    grow(t, ledger);
  uint64_t *place = place_of(ledger, key);
  if (*place == 0) {
    ledger->keys[ledger->count] = key;
    *place = ++ledger->count;
  }
  ledger->copies[*place - 1] += copies;
  ledger->total += copies;
}

uint64_t wc_filter_ledger_copies(const wc_filter_ledger *ledger, uint64_t key) {
  const uint64_t place = ledger->count ? *place_of(ledger, key) : 0;
  return place ? ledger->copies[place - 1] : 0;
}

bool wc_filter_ledger_take(wc_filter_ledger *ledger, uint64_t key) {
  if (wc_filter_ledger_copies(ledger, key) == 0)
    return false;
  ledger->copies[*place_of(ledger, key) - 1]--;
  ledger->total--;
  return true;
}

uint64_t *wc_filter_ledger_list(wc_test *t, const wc_filter_ledger *ledger) {
  uint64_t *list = wc_alloc(t, ledger->total, sizeof *list), *end = list;
  for (uint64_t i = 0; i < ledger->count; i++)
    for (uint64_t copy = 0; copy < ledger->copies[i]; copy++)
      *end++ = ledger->keys[i];
  return list;
}
