/* What every part of the emulator shares: the device's limits, and names for threads and code. */
#ifndef EMU_COMMON_BASICS_H
#define EMU_COMMON_BASICS_H

#include "emu/emu.h"

#include <stddef.h>

#define EMU_INTERNAL extern __attribute__((visibility("hidden")))
#define EMU_RARE(condition) __builtin_expect(!!(condition), 0)
#define EMU_HOT static inline __attribute__((always_inline))

/* An H100's limits. */
enum {
  EMU_LANES = 32,
  EMU_RANK_BITS = 10,
  EMU_BLOCK_THREADS = 1 << EMU_RANK_BITS,
  EMU_BLOCK_WARPS = EMU_BLOCK_THREADS / EMU_LANES,
  EMU_PROCESSOR_THREADS = 2048,
  EMU_PROCESSOR_BLOCKS = 32,
  EMU_PROCESSOR_REGISTERS = 65536,
  EMU_PROCESSOR_SHARED = 228 * 1024,
  EMU_RESERVED_SHARED = 1024,
  EMU_DEFAULT_SHARED = 48 * 1024,
  EMU_MAX_SHARED = 227 * 1024
};
enum { EMU_DEVICES = 2 }; /* that have streams and memory of their own */
#define EMU_MEMORY_BYTES (UINT64_C(4) << 30)

/* A place in a subject's code, or 0 for none. In host code it is a return address. In a kernel it
 * is opaque: only the kernel's front end can resolve it. */
typedef uintptr_t emu_site;
#define EMU_CALLER() ((emu_site)__builtin_return_address(0))

/* The serial number of a thread's block, above its rank in that block. 0 stands for no thread. */
typedef uint32_t emu_thread_id;

typedef enum { EMU_SCOPE_THREAD, EMU_SCOPE_BLOCK, EMU_SCOPE_DEVICE } emu_scope;

static inline uint32_t emu_rank(emu_thread_id thread) { return thread % EMU_BLOCK_THREADS; }
static inline uint32_t emu_serial(emu_thread_id thread) { return thread >> EMU_RANK_BITS; }
static inline uint32_t emu_lowest(uint32_t set) { return (uint32_t)__builtin_ctz(set); }
static inline uint32_t emu_later(uint32_t a, uint32_t b) { return a > b ? a : b; }

#define EMU_EACH_LANE(lane, lanes)                                                                 \
  for (uint32_t rest_##lane = (lanes), lane; rest_##lane && ((lane) = emu_lowest(rest_##lane), 1); \
       rest_##lane &= rest_##lane - 1)

/* The same for hot code, where a whole warp gets a loop that can be unrolled or vectorised. */
#define EMU_FOR_LANES(lane, lanes, statement)                                                      \
  do {                                                                                             \
    if ((lanes) == UINT32_MAX) {                                                                   \
      _Pragma("GCC unroll 8") for (uint32_t lane = 0; (lane) < EMU_LANES; (lane)++) { statement; } \
    } else                                                                                         \
      EMU_EACH_LANE (lane, lanes) {                                                                \
        statement;                                                                                 \
      }                                                                                            \
  } while (0)

/* One round of wyhash. */
EMU_HOT uint64_t emu_mix(uint64_t bits) {
  const __uint128_t product = (__uint128_t)bits * (bits ^ UINT64_C(0xe7037ed1a0b428db));
  return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

#endif
