#include "emu/check/store_watch.h"

#include <string.h>

bool emu_is_watching_store;

static emu_mem_op store;
static uint8_t before[64];
static bool just_begun;

bool emu_watch_store(const emu_mem_op *op) {
  if (emu_is_watching_store)
    return true;
  if (op->bytes > sizeof before)
    return false;
  store = *op;
  emu_is_watching_store = just_begun = true;
  memcpy(before, (const void *)op->address, op->bytes);
  return true;
}

const emu_mem_op *emu_changing_store(void) {
  emu_is_watching_store = just_begun = false;
  return memcmp(before, (const void *)store.address, store.bytes) != 0 ? &store : NULL;
}

bool emu_store_may_be_ahead(void) {
  const bool ahead = just_begun;
  just_begun = false;
  return ahead;
}
