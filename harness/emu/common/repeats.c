#include "emu/common/repeats.h"

enum { SLOTS = 1 << 14, PROBES = 8 };

typedef struct {
  uint64_t key;
  wc_counter *counter;
} slot;

static slot slots[SLOTS];

/* When all of a key's slots are taken, it replaces another, whose next repeat is merely slow. */
static slot *slot_of(uint64_t key) {
  slot *at = &slots[(key >> 32) % (SLOTS - PROBES)];
  for (const slot *last = at + PROBES; at < last && at->key && at->key != key;)
    at++;
  return at;
}

bool emu_count_repeat(uint64_t key) {
  const slot *found = slot_of(key);
  if (found->key == key)
    ++*found->counter;
  return found->key == key;
}

void emu_remember_counter(uint64_t key, wc_counter *counter) {
  *slot_of(key) = (slot){key, counter};
}
