/* How many blocks one multiprocessor holds. A count of 0 registers stands for an unknown one. */
#ifndef EMU_CORE_OCCUPANCY_H
#define EMU_CORE_OCCUPANCY_H

#include "emu/common/basics.h"

static inline uint32_t emu_least(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* Each quarter of a multiprocessor has registers of its own, and gives a thread a multiple of 8. */
static inline uint32_t emu_warps_by_registers(uint32_t registers) {
  const uint32_t of_warp = emu_later((registers + 7) / 8, 1) * 8 * EMU_LANES;
  return emu_least(EMU_PROCESSOR_REGISTERS / 4 / of_warp * 4, EMU_PROCESSOR_THREADS / EMU_LANES);
}

/* `shared_bytes` is static and dynamic together. A block gets a multiple of 128. */
static inline uint32_t emu_occupancy(uint32_t threads, size_t shared_bytes, uint32_t registers) {
  const uint32_t warps = (threads + EMU_LANES - 1) / EMU_LANES;
  const size_t shared = (shared_bytes + EMU_RESERVED_SHARED + 127) / 128 * 128;
  const uint32_t by_shared = (uint32_t)(EMU_PROCESSOR_SHARED / shared);
  return emu_least(emu_least(emu_warps_by_registers(registers) / warps, by_shared),
                   EMU_PROCESSOR_BLOCKS);
}

#endif
