/* A racy kernel makes the same finding millions of times. A key tells a repeat by its sites, before
 * anything is formatted or resolved. */
#ifndef EMU_COMMON_REPEATS_H
#define EMU_COMMON_REPEATS_H

#include "emu/common/basics.h"

/* `variety` tells apart the findings that the same sites can have. The key is never 0. */
static inline uint64_t emu_finding_key(uint64_t variety, emu_site site, emu_site other) {
  return emu_mix(emu_mix(emu_mix(~variety) + site) + other) | 1;
}

/* If a finding with this key has a counter, adds one to that and is true. */
bool emu_count_repeat(uint64_t key);
void emu_remember_counter(uint64_t key, wc_counter *counter);

#endif
