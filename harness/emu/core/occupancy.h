/* How many blocks one multiprocessor holds. */
#ifndef EMU_CORE_OCCUPANCY_H
#define EMU_CORE_OCCUPANCY_H

#include "emu/common/basics.h"

static inline uint32_t emu_occupancy(uint32_t threads, size_t shared_bytes) {
  const uint32_t warps = (threads + EMU_LANES - 1) / EMU_LANES;
  const uint32_t by_threads = EMU_PROCESSOR_THREADS / EMU_LANES / warps;
  const uint32_t by_shared =
      (uint32_t)(EMU_PROCESSOR_SHARED / (shared_bytes + EMU_RESERVED_SHARED));
  const uint32_t blocks = by_threads < by_shared ? by_threads : by_shared;
  return blocks < EMU_PROCESSOR_BLOCKS ? blocks : EMU_PROCESSOR_BLOCKS;
}

#endif
