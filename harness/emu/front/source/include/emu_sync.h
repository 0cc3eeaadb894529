/* Barriers, fences and the warp intrinsics. */
#ifndef WC_EMU_SYNC_H
#define WC_EMU_SYNC_H

#include "emu_language.h"

WC_EMU_INLINE void __syncthreads(int line = __builtin_LINE()) { wc_emu_barrier(line, 0); }
WC_EMU_INLINE int __syncthreads_count(int predicate, int line = __builtin_LINE()) {
  return static_cast<int>(wc_emu_barrier(line, predicate));
}
WC_EMU_INLINE int __syncthreads_or(int predicate, int line = __builtin_LINE()) {
  return wc_emu_barrier(line, predicate) != 0;
}
WC_EMU_INLINE int __syncthreads_and(int predicate, int line = __builtin_LINE()) {
  return wc_emu_barrier(line, !predicate) == 0;
}

WC_EMU_INLINE void __threadfence_block() { wc_emu_fence(WC_EMU_BLOCK); }
WC_EMU_INLINE void __threadfence() { wc_emu_fence(WC_EMU_DEVICE); }
WC_EMU_INLINE void __threadfence_system() { wc_emu_fence(WC_EMU_DEVICE); }
WC_EMU_INLINE void __nanosleep(unsigned) { wc_emu_sleep(); }
WC_EMU_INLINE long long clock64() { return static_cast<long long>(wc_emu_clock()); }
[[noreturn]] WC_EMU_INLINE void __trap() { wc_emu_trap(); }
[[noreturn]] WC_EMU_INLINE void __brkpt() { wc_emu_trap(); }

namespace wc_emu {
WC_EMU_INLINE unsigned lane_id() { return wc_emu_here.rank % 32; }

WC_EMU_INLINE unsigned collect(wc_emu_collective kind, unsigned mask, uint64_t value,
                               unsigned argument = 0) {
  return static_cast<unsigned>(wc_emu_collect(kind, mask, value, argument));
}

/* The lanes of a shuffle fall into segments of `width`; each of these picks the lane to read. */
WC_EMU_INLINE unsigned segment(int width) {
  return lane_id() & (0U - static_cast<unsigned>(width));
}
WC_EMU_INLINE unsigned pick_index(int source, int width) {
  return segment(width) | (static_cast<unsigned>(source & (width - 1)) % 32);
}
WC_EMU_INLINE unsigned pick_up(unsigned delta, int width) {
  return lane_id() >= segment(width) + delta % 32 ? lane_id() - delta % 32 : lane_id();
}
WC_EMU_INLINE unsigned unless_past(unsigned source, int width) {
  return source <= (lane_id() | static_cast<unsigned>(width - 1) % 32) ? source : lane_id();
}
WC_EMU_INLINE unsigned pick_down(unsigned delta, int width) {
  return unless_past(lane_id() + delta % 32, width);
}
WC_EMU_INLINE unsigned pick_xor(int bits, int width) {
  return unless_past(lane_id() ^ static_cast<unsigned>(bits) % 32, width);
}

template <typename T> WC_EMU_INLINE T shuffle(unsigned mask, T value, unsigned source) {
  return from_bits<T>(wc_emu_collect(WC_EMU_SHUFFLE, mask, to_bits(value), source));
}

WC_EMU_INLINE unsigned match_all(unsigned mask, uint64_t bits, int *same) {
  const unsigned peers = collect(WC_EMU_MATCH, mask, bits);
  *same = peers == collect(WC_EMU_BALLOT, mask, 1);
  return *same ? mask : 0;
}
} // namespace wc_emu

WC_EMU_INLINE void __syncwarp(unsigned mask = ~0U) { wc_emu::collect(WC_EMU_SYNCWARP, mask, 0); }
WC_EMU_INLINE unsigned __activemask(int line = __builtin_LINE()) {
  return wc_emu_active_mask(line);
}
WC_EMU_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
  return wc_emu::collect(WC_EMU_BALLOT, mask, predicate != 0);
}
WC_EMU_INLINE int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
WC_EMU_INLINE int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
WC_EMU_INLINE int __uni_sync(unsigned mask, int predicate) {
  const int any = __any_sync(mask, predicate);
  return __all_sync(mask, predicate) || !any;
}

#define WC_EMU_SHUFFLE_OF(Result, T, name, Selector, pick)                                         \
  Result name(unsigned mask, T value, Selector selector, int width = 32) {                         \
    return wc_emu::shuffle(mask, value, wc_emu::pick(selector, width));                            \
  }
#define WC_EMU_SHUFFLES(Result, T)                                                                 \
  WC_EMU_SHUFFLE_OF(Result, T, __shfl_sync, int, pick_index)                                       \
  WC_EMU_SHUFFLE_OF(Result, T, __shfl_up_sync, unsigned, pick_up)                                  \
  WC_EMU_SHUFFLE_OF(Result, T, __shfl_down_sync, unsigned, pick_down)                              \
  WC_EMU_SHUFFLE_OF(Result, T, __shfl_xor_sync, int, pick_xor)
WC_EMU_SHUFFLES(template <typename T> WC_EMU_INLINE wc_emu::float16<T>, T)

#define WC_EMU_EXCHANGES(T)                                                                        \
  WC_EMU_SHUFFLES(WC_EMU_INLINE T, T)                                                              \
  WC_EMU_INLINE unsigned __match_any_sync(unsigned mask, T value) {                                \
    return wc_emu::collect(WC_EMU_MATCH, mask, wc_emu::to_bits(value));                            \
  }                                                                                                \
  WC_EMU_INLINE unsigned __match_all_sync(unsigned mask, T value, int *same) {                     \
    return wc_emu::match_all(mask, wc_emu::to_bits(value), same);                                  \
  }
WC_EMU_EXCHANGES(int)
WC_EMU_EXCHANGES(unsigned)
WC_EMU_EXCHANGES(long)
WC_EMU_EXCHANGES(unsigned long)
WC_EMU_EXCHANGES(long long)
WC_EMU_EXCHANGES(unsigned long long)
WC_EMU_EXCHANGES(float)
WC_EMU_EXCHANGES(double)

#define WC_EMU_REDUCTION(T, name, operation, number)                                               \
  WC_EMU_INLINE T name(unsigned mask, T value) {                                                   \
    return static_cast<T>(wc_emu::collect(WC_EMU_REDUCE, mask, wc_emu::to_bits(value),             \
                                          WC_EMU_##operation + 256 * WC_EMU_##number));            \
  }
WC_EMU_REDUCTION(int, __reduce_add_sync, ADD, SIGNED)
WC_EMU_REDUCTION(int, __reduce_min_sync, MIN, SIGNED)
WC_EMU_REDUCTION(int, __reduce_max_sync, MAX, SIGNED)
WC_EMU_REDUCTION(unsigned, __reduce_add_sync, ADD, UNSIGNED)
WC_EMU_REDUCTION(unsigned, __reduce_min_sync, MIN, UNSIGNED)
WC_EMU_REDUCTION(unsigned, __reduce_max_sync, MAX, UNSIGNED)
WC_EMU_REDUCTION(unsigned, __reduce_and_sync, AND, UNSIGNED)
WC_EMU_REDUCTION(unsigned, __reduce_or_sync, OR, UNSIGNED)
WC_EMU_REDUCTION(unsigned, __reduce_xor_sync, XOR, UNSIGNED)

#endif
