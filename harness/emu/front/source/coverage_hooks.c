/* The hooks of -fsanitize-coverage, in a subject that was built for fuzzing. */
#include "emu/core/guidance.h"

#include <string.h>

#define HOOK(name, parameters)                                                                     \
  EMU_EXPORT void __wrap___sanitizer_cov_trace_##name parameters;                                  \
  void __wrap___sanitizer_cov_trace_##name parameters

HOOK(pc, (void)) { emu_count_basic_block(EMU_CALLER()); }

#define INTEGER_HOOKS(bytes, T)                                                                    \
  HOOK(cmp##bytes, (T a, T b)) { emu_compare_variables(EMU_CALLER(), a, b); }                      \
  HOOK(const_cmp##bytes, (T constant, T seen)) {                                                   \
    emu_compare_with_constant(EMU_CALLER(), constant, seen);                                       \
  }
INTEGER_HOOKS(1, uint8_t)
INTEGER_HOOKS(2, uint16_t)
INTEGER_HOOKS(4, uint32_t)
INTEGER_HOOKS(8, uint64_t)

/* Only gcc has these two, and does not tell whether a side is constant. */
#define FLOAT_HOOK(name, T)                                                                        \
  HOOK(name, (T a, T b)) {                                                                         \
    uint64_t bits[2] = {0};                                                                        \
    memcpy(&bits[0], &a, sizeof a);                                                                \
    memcpy(&bits[1], &b, sizeof b);                                                                \
    emu_compare_variables(EMU_CALLER(), bits[0], bits[1]);                                         \
  }
FLOAT_HOOK(cmpf, float)
FLOAT_HOOK(cmpd, double)

/* `cases` is their count, their width, and then the constants. Each call notes the next one. */
HOOK(switch, (uint64_t seen, const uint64_t *cases)) {
  static uint64_t turn;
  const uint64_t which = cases[0] ? turn++ % cases[0] : 0;
  if (cases[0])
    emu_compare_with_constant(EMU_CALLER() + which, cases[2 + which], seen);
}
