// The work of one block on one digit of a radix sort: counting the digits of some tiles, and moving
// a tile through shared memory. The lists between passes hold keys in the place of the elements'
// bits.
//
// A tile writes a run for each digit, and a run costs device memory about the same however short it
// is. So a long list has the largest tiles that static shared memory has room for.
#pragma once

#include "block_radix_sort.cuh"
#include "list.cuh"

namespace wck {

// A block has a thread for each value of a digit. A thread has whole batches of a tile's elements.
#ifdef WCK_SMALL_TILES
constexpr unsigned RADIX_BYTES_PER_THREAD = 32, RADIX_BATCH = 4;
#else
constexpr unsigned RADIX_BYTES_PER_THREAD = 128, RADIX_BATCH = 8;
#endif

struct NoIndex {};

template <class K, class Index> struct RadixPass {
  static constexpr bool INDEXED = !std::is_same<Index, NoIndex>::value;
  using Staged = std::conditional_t<sizeof(K) == 8 || sizeof(Index) == 8, uint64_t, uint32_t>;
  // Short keys alone gain more from a third block on each multiprocessor than from the last items.
  static constexpr bool IS_LIGHT = !INDEXED && sizeof(K) < 8;
  static constexpr unsigned MOST_ITEMS =
      RADIX_BYTES_PER_THREAD / sizeof(Staged) - (IS_LIGHT ? RADIX_BATCH : 0);
  static constexpr unsigned RESIDENT = IS_LIGHT || sizeof(Staged) == 8 ? 3 : 2;

  List<K> from, to;
  bool is_first, is_last;
  size_t wanted; // the elements that the last pass writes
  Codec<K> codec;
  unsigned shift;
  unsigned items; // of one thread

  // Returns how many of the elements have this thread's digit. At by_tile[i * RADIX], it stores how
  // many of them come before the i-th tile.
  __device__ uint32_t count(size_t first, size_t end, uint32_t *by_tile) const {
    __shared__ uint32_t counts[RADIX];
    uint32_t total = counts[threadIdx.x] = 0;
    for (; first < end; first += items * RADIX, by_tile += RADIX) {
      K keys[MOST_ITEMS];
      load_keys(keys, first, unsigned(lesser<size_t>(end - first, items * RADIX)));
      *by_tile = total;
      __syncthreads();
      for_items([&](unsigned i) { atomicAdd(&counts[digit(keys[i])], 1u); });
      __syncthreads();
      total = counts[threadIdx.x];
    }
    return total - (threadIdx.x == digit(LAST_KEY<K>) ? uint32_t(first - end) : 0); // the padding
  }

  // Moves one tile. Its elements with this thread's digit go to `next` and on.
  __device__ void scatter(size_t first, unsigned size, uint64_t next) const {
    __shared__ uint32_t counts[RADIX / WARP][RADIX];
    __shared__ uint64_t distances[RADIX]; // from a place in the sorted tile to that in `to`
    __shared__ Staged sorted[MOST_ITEMS * RADIX];
    uint32_t *const own = counts[warp_id()];
    K keys[MOST_ITEMS];
    unsigned places[MOST_ITEMS];
    load_keys(keys, first, size);
    rank_in_warp(keys, own, places);
    __syncthreads();
    distances[threadIdx.x] = next - count_to_starts(counts);
    __syncthreads();
    for_items([&](unsigned i) {
      places[i] = own[places[i] % RADIX] + places[i] / RADIX;
      sorted[places[i]] = keys[i];
    });
    [[maybe_unused]] Index indices[MOST_ITEMS];
    if constexpr (INDEXED)
      load_indices(indices, first, size);
    __syncthreads();

    // A thread now takes every RADIX-th element of the sorted tile. The indices follow their keys
    // through the same memory, so the keys' digits are kept, a byte each.
    [[maybe_unused]] uint32_t digits[(MOST_ITEMS + 3) / 4] = {};
    const auto store = [&](unsigned i, unsigned value, auto write) {
      const uint64_t place = distances[value] + (i * RADIX + threadIdx.x);
      if (i * RADIX + threadIdx.x < size && (!is_last || place < wanted))
        write(place);
    };
    for_items([&](unsigned i) {
      const K key = K(sorted[i * RADIX + threadIdx.x]);
      digits[i / 4] |= digit(key) << i % 4 * 8;
      store(i, digit(key), [&](uint64_t at) { to.bits[at] = is_last ? codec.bits(key) : key; });
    });
    if constexpr (INDEXED) {
      __syncthreads();
      for_items([&](unsigned i) { sorted[places[i]] = indices[i]; });
      __syncthreads();
      for_items([&](unsigned i) {
        const Index index = Index(sorted[i * RADIX + threadIdx.x]);
        store(i, digits[i / 4] >> i % 4 * 8 & 0xff,
              [&](uint64_t at) { to.indices.set(at, index); });
      });
    }
  }

private:
  __device__ unsigned digit(K key) const { return unsigned(key >> shift) % RADIX; }

  // Unrolled, so that arrays of items stay in registers.
  template <class Visit> __device__ void for_items(Visit visit) const {
#pragma unroll
    for (unsigned batch = 0; batch < MOST_ITEMS; batch += RADIX_BATCH)
      if (batch == 0 || batch < items) {
#pragma unroll
        for (unsigned i = batch; i < batch + RADIX_BATCH; i++)
          visit(i);
      }
  }

  // A warp has a stretch of the tile, and takes it in rows of one element for each lane.
  __device__ unsigned own_start() const { return warp_id() * items * WARP + lane_id(); }

  template <class T>
  __device__ void load(T (&loaded)[MOST_ITEMS], const T *tile, unsigned size, T padding) const {
    const int left = lesser(int(size - own_start()), int(items * WARP));
    const T *const mine = tile + own_start();
#pragma unroll
    for (unsigned i = 0; i < MOST_ITEMS; i++)
      loaded[i] = int(i * WARP) < left ? mine[i * WARP] : padding;
  }

  // Padding has the last key, so it stays at the end of its tile.
  __device__ void load_keys(K (&keys)[MOST_ITEMS], size_t first, unsigned size) const {
    load(keys, from.bits + first, size, is_first ? codec.bits(LAST_KEY<K>) : LAST_KEY<K>);
    if (is_first)
      for_items([&](unsigned i) { keys[i] = codec.key(keys[i]); });
  }

  __device__ void load_indices(Index (&indices)[MOST_ITEMS], size_t first, unsigned size) const {
    if (from.indices.data)
      return load(indices, static_cast<const Index *>(from.indices.data) + first, size, Index(0));
#pragma unroll
    for (unsigned i = 0; i < MOST_ITEMS; i++)
      indices[i] = Index(first + own_start()) + i * WARP;
  }

  // Counts the warp's digits. A key's rank is its digit, plus RADIX for each earlier key with it.
  __device__ void rank_in_warp(const K (&keys)[MOST_ITEMS], uint32_t *counts,
                               unsigned (&ranks)[MOST_ITEMS]) const {
#pragma unroll
    for (unsigned i = 0; i < RADIX; i += WARP)
      counts[i + lane_id()] = 0;
    for_items([&](unsigned i) {
      const unsigned value = digit(keys[i]);
      ranks[i] = take_in_order(counts, value) * RADIX + value;
    });
  }

  // Each warp's count of this thread's digit becomes the place of the first of those elements in
  // the sorted tile. Returns the first warp's.
  __device__ static uint32_t count_to_starts(uint32_t (&counts)[RADIX / WARP][RADIX]) {
    uint32_t total = 0;
#pragma unroll
    for (const auto &of_warp : counts)
      total += of_warp[threadIdx.x];
    const uint32_t first = block_scan<Sum<uint32_t>, RADIX>(total).before;
    uint32_t start = first;
#pragma unroll
    for (auto &of_warp : counts) {
      const uint32_t count = of_warp[threadIdx.x];
      of_warp[threadIdx.x] = start;
      start += count;
    }
    return first;
  }
};

} // namespace wck
