/* Whole rows at a time, in loops that the compiler vectorises. */
#include "emu/front/ptx/run/machine.h"

#define FOUR(n) UINT64_C(1) << (n), UINT64_C(2) << (n), UINT64_C(4) << (n), UINT64_C(8) << (n)
static const ptx_words lane_bits = {FOUR(0),  FOUR(4),  FOUR(8),  FOUR(12),
                                    FOUR(16), FOUR(20), FOUR(24), FOUR(28)};

/* A lane that is not running may hold anything, so only a word's lowest bit counts. */
uint32_t ptx_true_lanes(const uint64_t *row) {
  uint64_t lanes = 0;
  for (uint32_t lane = 0; lane < PTX_LANES; lane++)
    lanes |= -(row[lane] & 1) & lane_bits[lane];
  return (uint32_t)lanes;
}

uint32_t ptx_lanes_holding(const uint64_t *row, uint64_t value) {
  uint64_t lanes = 0;
  for (uint32_t lane = 0; lane < PTX_LANES; lane++) {
    const uint64_t difference = row[lane] ^ value;
    lanes |= (((difference | -difference) >> 63) - 1) & lane_bits[lane];
  }
  return (uint32_t)lanes;
}

void ptx_fill(uint64_t *row, uint32_t lanes, uint64_t value) {
  EMU_FOR_LANES(lane, lanes, row[lane] = value);
}

void ptx_add_to_row(uint64_t *to, const uint64_t *from, uint32_t lanes, uint64_t addend) {
  EMU_FOR_LANES(lane, lanes, to[lane] = from[lane] + addend);
}
