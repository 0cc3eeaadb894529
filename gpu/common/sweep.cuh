// One pass over a long array by a grid that stays resident. Each warp takes tiles on its own, with
// no barrier, and loads the next while it works on the last.
#pragma once

#include "launch.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned SWEEP_ROWS = 2, DRAIN_FROM = 16;
#else
constexpr unsigned SWEEP_ROWS = 4, DRAIN_FROM = 64;
#endif

template <class K> struct WarpTile {
  static constexpr unsigned N = VECTOR_BYTES / sizeof(K);
  static constexpr unsigned ITEMS = SWEEP_ROWS * N; // of one lane
  static constexpr unsigned SIZE = ITEMS * WARP;

  Pack<K> rows[SWEEP_ROWS];
  size_t first;

  __device__ K operator[](unsigned item) const { return rows[item / N].item[item % N]; }
  __device__ static unsigned offset(unsigned item) {
    return (item / N * WARP + lane_id()) * N + item % N;
  }
  __device__ void load_whole(const K *array, size_t from) {
    first = from;
#pragma unroll
    for (unsigned row = 0; row < SWEEP_ROWS; row++)
      rows[row] = reinterpret_cast<const Pack<K> *>(array + from)[row * WARP + lane_id()];
  }
};

// Whole warps call visit(tile, present), where bit i of `present` says that the lane's item i is in
// the array.
template <class K, class Visit>
__device__ inline void sweep(const K *array, size_t n, Visit visit) {
  using Tile = WarpTile<K>;
  const size_t head = unaligned_head<LINE_BYTES>(array, n), tail = n - (n - head) % Tile::SIZE;
  const size_t warp = grid_thread() / WARP, warps = grid_threads() / WARP;

  Tile next = {};
  size_t from = head + warp * Tile::SIZE;
  if (from < tail)
    next.load_whole(array, from);
  while (from < tail) {
    const Tile tile = next;
    from += warps * Tile::SIZE;
    if (from < tail)
      next.load_whole(array, from);
    visit(tile, (1u << Tile::ITEMS) - 1);
  }

  // The two ragged ends go to the last warps, which have had the least to do.
#pragma unroll 1
  for (size_t end = warps - 1 - warp; end < 2; end += warps) {
    const unsigned count = unsigned(end == 0 ? n - tail : head);
    if (count == 0)
      continue;
    next.first = end == 0 ? tail : 0;
    load_rows(next.rows, array + next.first, count, K(0));
    unsigned present = 0;
#pragma unroll
    for (unsigned item = 0; item < Tile::ITEMS; item++)
      present |= unsigned(Tile::offset(item) < count) << item;
    visit(next, present);
  }
}

// Collects what a warp keeps from its tiles, so that the slow work on it is done by all lanes at
// once. It must be emptied whenever it is due.
template <class Item, unsigned ITEMS> struct WarpQueue {
  static constexpr unsigned ROOM = DRAIN_FROM + ITEMS * WARP;

  Item *items; // ROOM of them in shared memory, the warp's own
  unsigned size = 0;

  // Appends make(i) for each bit i of the lane's `chosen`.
  template <class Make> __device__ void push(unsigned chosen, Make make) {
    if (!__any_sync(ALL_LANES, chosen != 0))
      return;
    const unsigned count = unsigned(__popc(chosen));
    const unsigned through = warp_inclusive_scan<Sum<unsigned>>(count);
    Item *to = items + size + through - count;
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++)
      if (chosen >> i & 1)
        *to++ = make(i);
    size += __shfl_sync(ALL_LANES, through, WARP - 1);
    __syncwarp(); // a lane goes on to read what others pushed
  }

  __device__ bool is_due() const { return size >= DRAIN_FROM; }

  __device__ void clear() {
    size = 0;
    __syncwarp(); // a lane goes on to overwrite what others read
  }
};

// Enough blocks to fill the chip, and for each to count its share of a sweep in 32 bits.
template <class K>
size_t sweep_blocks(Device device, size_t n, unsigned threads, unsigned resident) {
  const size_t multiprocessors = size_t(device.multiprocessors);
  return lesser(pieces(n, 2 * threads * WarpTile<K>::ITEMS),
                multiprocessors * resident * (1 + (n >> 31) / multiprocessors));
}

} // namespace wck
