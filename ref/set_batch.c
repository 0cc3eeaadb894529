#include "set_batch.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 48 };

/* Successful inserts and erases must alternate. If there is one at all, the key is both present and
 * absent at some moment, and every other result has a place. */
bool wck_ref_set_explains(const wck_ref_set_tally *tally, bool *held_after) {
  const size_t *lookups = tally->counts[WCK_SET_CONTAINS], *inserts = tally->counts[WCK_SET_INSERT],
               *erases = tally->counts[WCK_SET_ERASE];
  const size_t arrivals = tally->held + inserts[WCK_SET_YES], departures = erases[WCK_SET_YES];
  *held_after = arrivals > departures;
  if (lookups[WCK_SET_FULL] || erases[WCK_SET_FULL] || arrivals < departures ||
      arrivals > departures + 1)
    return false;
  if (inserts[WCK_SET_YES] || departures)
    return true;
  return tally->held ? !lookups[WCK_SET_NO] && !erases[WCK_SET_NO]
                     : !lookups[WCK_SET_YES] && !inserts[WCK_SET_NO];
}

static void insertion_sort(wck_ref_set_event *events, size_t n) {
  for (size_t i = 1; i < n; i++) {
    const wck_ref_set_event event = events[i];
    size_t at = i;
    for (; at > 0 && events[at - 1].key > event.key; at--)
      events[at] = events[at - 1];
    events[at] = event;
  }
}

/* A radix sort from the highest bits that differ, so at most eight calls deep. qsort would take
 * several times as long as everything else in a large case. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void sort(wck_ref_set_event *events, wck_ref_set_event *spare, size_t n) {
  if (n <= FEW) {
    insertion_sort(events, n);
    return;
  }
  uint64_t differing = 0;
  for (size_t i = 1; i < n; i++)
    differing |= events[i].key ^ events[0].key;
  if (differing == 0)
    return;
  unsigned shift = 0;
  while (differing >> shift >= DIGITS)
    shift++;
  size_t places[DIGITS + 1] = {0};
  for (size_t i = 0; i < n; i++)
    places[(events[i].key >> shift) % DIGITS + 1]++;
  for (size_t digit = 0; digit < DIGITS; digit++)
    places[digit + 1] += places[digit];
  for (size_t i = 0; i < n; i++)
    spare[places[(events[i].key >> shift) % DIGITS]++] = events[i];
  memcpy(events, spare, n * sizeof *events);
  for (size_t digit = 0, start = 0; digit < DIGITS; start = places[digit++])
    sort(events + start, spare, places[digit] - start);
}

bool wck_ref_set_judge(const wck_ref_set *before, wck_ref_set_event *events, size_t n,
                       wck_ref_set *after, wck_ref_set_tally *culprit) {
  sort(events, events + n, n);
  size_t old = 0;
  after->count = 0;
  for (size_t i = 0; i < n;) {
    wck_ref_set_tally tally = {.key = events[i].key};
    for (; i < n && events[i].key == tally.key; i++)
      tally.counts[events[i].op][events[i].result]++;
    while (old < before->count && before->keys[old] < tally.key)
      after->keys[after->count++] = before->keys[old++];
    tally.held = old < before->count && before->keys[old] == tally.key;
    old += tally.held;
    bool held = false;
    if (!wck_ref_set_explains(&tally, &held)) {
      *culprit = tally;
      return false;
    }
    if (held)
      after->keys[after->count++] = tally.key;
  }
  while (old < before->count)
    after->keys[after->count++] = before->keys[old++];
  return true;
}

void wck_ref_set_of(wck_ref_set_event *events, size_t n, wck_ref_set *set) {
  sort(events, events + n, n);
  set->count = 0;
  for (size_t i = 0; i < n; i++)
    if (i == 0 || events[i].key != events[i - 1].key)
      set->keys[set->count++] = events[i].key;
}
