/* Keeps a subject's counters from the emulator, which would take them for the subject's own memory:
 * they would race, and each would be a step that changes the seed's schedule.
 *
 * With -fprofile-update=atomic every count is one call of this hook, which the linker wraps. */
#include "tools/cover/runtime/counters.h"

uint64_t emulated_add(uint64_t *address, uint64_t value,
                      int order) __asm__("__real___tsan_atomic64_fetch_add");
WC_COUNTERS_HIDDEN uint64_t add(uint64_t *address, uint64_t value,
                                int order) __asm__("__wrap___tsan_atomic64_fetch_add");

uint64_t add(uint64_t *address, uint64_t value, int order) {
  if ((uintptr_t)address < (uintptr_t)wc_counters_start ||
      (uintptr_t)address >= (uintptr_t)wc_counters_end)
    return emulated_add(address, value, order); /* a jump, so its caller is the subject's line */
  return (*address += value) - value;
}
