// Sorting a batch by segment, one tile at a time, and putting its results back in order.
#pragma once

#include "operations.cuh"

namespace wck::filter {

#ifdef WCK_SMALL_TILES
constexpr unsigned SORT_THREADS = 64, SORT_TILE_BYTES = 512, SORT_GROUP = 1,
                   MAX_SORTED_SEGMENTS = 80;
constexpr unsigned RESTORE_THREADS = 32;
#else
constexpr unsigned SORT_THREADS = 512, SORT_TILE_BYTES = 128 << 10, SORT_GROUP = 8;
constexpr unsigned MAX_SORTED_SEGMENTS = 16384, RESTORE_THREADS = 512;
#endif

// An entry is an item in one integer: the fingerprint in the low half, the bucket in the high.
template <class Entry> __device__ inline Entry to_entry(Item item) {
  return Entry(item.bucket) << sizeof(Entry) * 4 | item.fingerprint;
}

template <class Entry> __device__ inline Item to_item(Entry entry) {
  constexpr unsigned HALF = sizeof(Entry) * 4;
  return {uint32_t(entry >> HALF), uint32_t(entry & (~Entry(0) >> HALF))};
}

__device__ inline bool is_set(const bool *flag) { return flag != nullptr && *flag; }

template <class Entry> struct Partition {
  static constexpr unsigned TILE = SORT_TILE_BYTES / sizeof(Entry);
  static_assert(TILE <= UINT16_MAX && MAX_SORTED_SEGMENTS <= UINT16_MAX,
                "both are kept in 16 bits");

  uint32_t tiles;
  Entry *entries;            // each tile's, as one run for each segment
  uint16_t *ranks;           // where in its tile each key's entry went
  uint16_t *ends_by_tile;    // [tile][segment]: where in the tile that run ends
  uint16_t *ends_by_segment; // the same, transposed
  bool *skewed;              // the batch takes the direct path instead; null if it cannot

  Partition(Scratch &scratch, const Table &table, size_t n)
      : tiles(uint32_t(divide_up<size_t>(n, TILE))),
        entries(scratch.take<Entry>(size_t(tiles) * TILE)),
        ranks(scratch.take<uint16_t>(size_t(tiles) * TILE)),
        ends_by_tile(scratch.take<uint16_t>(size_t(tiles) * table.segments)),
        ends_by_segment(scratch.take<uint16_t>(size_t(tiles) * table.segments)),
        skewed(scratch.take<bool>(1)) {}
};

inline unsigned sort_shared_bytes(const Table &table) {
  return SORT_TILE_BYTES + (table.segments + 1) * unsigned(sizeof(uint32_t));
}

// Replaces each count by the sum of those before it.
__device__ inline void scan_counts(uint32_t *counts, unsigned bins) {
  const unsigned share = divide_up(bins, SORT_THREADS);
  const unsigned first = threadIdx.x * share, end = min(first + share, bins);
  uint32_t sum = 0;
  for (unsigned bin = first; bin < end; bin++)
    sum += counts[bin];
  sum = block_scan<Sum<uint32_t>, SORT_THREADS>(sum).before;
  for (unsigned bin = first; bin < end; bin++) {
    const uint32_t count = counts[bin];
    counts[bin] = sum;
    sum += count;
  }
}

// A counting sort. The last tile is padded with entries of one more segment, which nobody reads.
template <class Entry>
__global__ void __launch_bounds__(SORT_THREADS, 1)
    sort_tiles(Table table, Batch batch, Partition<Entry> partition) {
  constexpr unsigned TILE = Partition<Entry>::TILE, ITEMS = TILE / SORT_THREADS;
  static_assert(ITEMS % SORT_GROUP == 0, "a thread's keys are whole groups");
  extern __shared__ uint4 block_memory[];
  follow_previous_kernel();
  if (is_set(partition.skewed))
    return;
  Entry *sorted = reinterpret_cast<Entry *>(block_memory);
  uint32_t *cursors = reinterpret_cast<uint32_t *>(sorted + TILE);
  const size_t first = size_t(blockIdx.x) * TILE;
  const unsigned count = unsigned(min(batch.n - first, size_t(TILE)));
  for (unsigned bin = threadIdx.x; bin <= table.segments; bin += SORT_THREADS)
    cursors[bin] = 0;
  __syncthreads();

  // The tile waits in registers, which have room only if two segment numbers share one.
  Entry entries[ITEMS];
  uint32_t bins[(ITEMS + 1) / 2];
  const uint64_t *mine = batch.keys + first + threadIdx.x;
  const int left = int(count) - int(threadIdx.x);
#pragma unroll
  for (unsigned group = 0; group < ITEMS; group += SORT_GROUP) {
    uint64_t keys[SORT_GROUP];
#pragma unroll
    for (unsigned i = group; i < group + SORT_GROUP; i++)
      keys[i - group] = int(i * SORT_THREADS) < left ? __ldcs(mine + i * SORT_THREADS) : 0;
#pragma unroll
    for (unsigned i = group; i < group + SORT_GROUP; i++) {
      const Place place = table.place(keys[i - group]);
      const uint32_t bin = int(i * SORT_THREADS) < left ? place.segment : table.segments;
      atomicAdd(cursors + bin, 1u);
      entries[i] = to_entry<Entry>(place.item);
      bins[i / 2] = i % 2 ? __byte_perm(bins[i / 2], bin, 0x5410) : bin;
    }
  }
  __syncthreads();
  scan_counts(cursors, table.segments + 1);
  __syncthreads();

  uint16_t *ranks = partition.ranks + first + threadIdx.x;
#pragma unroll
  for (unsigned group = 0; group < ITEMS; group += SORT_GROUP) {
    uint32_t at[SORT_GROUP];
#pragma unroll
    for (unsigned i = group; i < group + SORT_GROUP; i++)
      at[i - group] = atomicAdd(cursors + (bins[i / 2] >> i % 2 * 16 & 0xffff), 1u);
#pragma unroll
    for (unsigned i = group; i < group + SORT_GROUP; i++) {
      sorted[at[i - group]] = entries[i];
      ranks[i * SORT_THREADS] = uint16_t(at[i - group]);
    }
  }
  __syncthreads();

  uint4 *to = reinterpret_cast<uint4 *>(partition.entries + first);
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < SORT_TILE_BYTES / VECTOR_BYTES; i += SORT_THREADS)
    to[i] = block_memory[i];
  uint16_t *ends = partition.ends_by_tile + size_t(blockIdx.x) * table.segments;
  for (unsigned bin = threadIdx.x; bin < table.segments; bin += SORT_THREADS)
    ends[bin] = uint16_t(cursors[bin]);
}

constexpr unsigned TRANSPOSE_WARPS = 4;

// A block takes a square of WARP by WARP.
static __global__ void transpose(const uint16_t *from, uint16_t *to, unsigned rows,
                                 unsigned columns, const bool *skewed) {
  __shared__ uint32_t square[WARP][WARP + 1];
  follow_previous_kernel();
  if (is_set(skewed))
    return;
  const unsigned across = divide_up(columns, WARP);
  const unsigned row = blockIdx.x / across * WARP, column = blockIdx.x % across * WARP;
#pragma unroll
  for (unsigned step = 0; step < WARP; step += TRANSPOSE_WARPS)
    if (const unsigned i = step + warp_id(); row + i < rows && column + lane_id() < columns)
      square[i][lane_id()] = from[size_t(row + i) * columns + column + lane_id()];
  __syncthreads();
#pragma unroll
  for (unsigned step = 0; step < WARP; step += TRANSPOSE_WARPS)
    if (const unsigned i = step + warp_id(); column + i < columns && row + lane_id() < rows)
      to[size_t(column + i) * rows + row + lane_id()] = uint16_t(square[lane_id()][i]);
}

// Turns each tile's results from the order of its entries to that of its keys, in place.
template <unsigned TILE>
__global__ void __launch_bounds__(RESTORE_THREADS)
    restore_order(Batch batch, const uint16_t *ranks, const bool *skewed) {
  constexpr uint32_t ALL_TRUE = 0x01010101;
  __shared__ uint4 vectors[TILE / VECTOR_BYTES];
  follow_previous_kernel();
  if (is_set(skewed))
    return;
  uint8_t *staged = reinterpret_cast<uint8_t *>(vectors);
  const size_t first = size_t(blockIdx.x) * TILE;
  const unsigned count = unsigned(min(batch.n - first, size_t(TILE)));
  uint8_t *results = batch.results + first;
  const unsigned whole = is_aligned_for<uint4>(results) ? count / VECTOR_BYTES : 0;
  bool all_true = true;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < whole; i += RESTORE_THREADS) {
    const uint4 vector = vectors[i] = reinterpret_cast<const uint4 *>(results)[i];
    all_true &= (vector.x & vector.y & vector.z & vector.w) == ALL_TRUE;
  }
#pragma unroll 8
  for (unsigned i = whole * VECTOR_BYTES + threadIdx.x; i < count; i += RESTORE_THREADS)
    all_true &= (staged[i] = results[i]) != 0;
  if (__syncthreads_and(all_true)) // right in any order
    return;

  using Ranks = Pack<uint16_t, 4>;
  using Results = Pack<uint8_t, 4>;
  const unsigned packs = is_aligned_for<Results>(results) ? count / 4 : 0;
  const Ranks *__restrict__ packed = reinterpret_cast<const Ranks *>(ranks + first);
  Results *__restrict__ to = reinterpret_cast<Results *>(results);
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < packs; i += RESTORE_THREADS) {
    const Ranks at = packed[i];
    to[i] = {{staged[at.item[0]], staged[at.item[1]], staged[at.item[2]], staged[at.item[3]]}};
  }
#pragma unroll 8
  for (unsigned i = packs * 4 + threadIdx.x; i < count; i += RESTORE_THREADS)
    results[i] = staged[__ldg(ranks + first + i)];
}

} // namespace wck::filter
