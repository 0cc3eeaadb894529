// Two maps from keys to buckets, both made from a sample to give buckets of about one size. Each is
// monotone whatever the sample, so the sample decides only the speed.
#pragma once

#include "../common/block_radix_sort.cuh"
#include "../common/block_select.cuh"
#include "../common/launch.cuh"

namespace wck {

// There are as many samples as buckets.
#ifdef WCK_SMALL_TILES
constexpr unsigned PLAN_THREADS = 32, CELL_BITS = 2, PIVOT_BITS = 2, SAMPLES_PER_PIVOT = 1;
constexpr unsigned FEWEST_BUCKETS = 8, MOST_BUCKETS = 128, KEYS_PER_BUCKET = 512, CROWD = 6;
#else
constexpr unsigned PLAN_THREADS = 1024, CELL_BITS = 12, PIVOT_BITS = 10, SAMPLES_PER_PIVOT = 4;
constexpr unsigned FEWEST_BUCKETS = 8192, MOST_BUCKETS = 32768, KEYS_PER_BUCKET = 1024;
constexpr unsigned CROWD = 64; // so many samples in one bucket rule out the cells
#endif
constexpr unsigned CELLS = 1u << CELL_BITS, PIVOTS = 1u << PIVOT_BITS;
constexpr unsigned PIVOT_SAMPLES = PIVOTS * SAMPLES_PER_PIVOT;
static_assert(MOST_BUCKETS < 1u << 16, "a cell packs two bucket numbers into a word");
static_assert(PIVOT_SAMPLES <= FEWEST_BUCKETS, "they are taken from the sample");

// The fast map, with one look-up. The sample's range is cut into equal cells, and each cell into
// equal buckets, as many as its share of the sample earns it.
template <class K> struct CellMap {
  static constexpr bool BY_PIVOTS = false;

  KeyRange<K> range;
  K shift;               // makes the range fill a key
  uint32_t cells[CELLS]; // the first bucket over the number of buckets

  __device__ uint32_t fraction(K key) const {
    const K clamped = key < range.least ? range.least : key;
    const K offset = (clamped > range.most ? range.most : clamped) - range.least;
    return uint32_t(K(offset << unsigned(shift)) >> (KEY_BITS<K> - 32));
  }
  __device__ unsigned bucket(K key) const {
    const uint32_t where = fraction(key), cell = cells[where >> (32 - CELL_BITS)];
    return (cell >> 16) + __umulhi(where << CELL_BITS, cell & 0xffff);
  }

  __device__ void fit(const K *sample, unsigned buckets, unsigned *counts) {
    const KeyRange<K> seen = tighten<PLAN_THREADS>(sample, buckets, all_keys<K>());
    if (threadIdx.x == 0) {
      range = seen;
      shift = KEY_BITS<K> - bit_width(K((seen.most - seen.least) | 1));
    }
    constexpr unsigned OWN = (CELLS + PLAN_THREADS - 1) / PLAN_THREADS;
    const unsigned first = min(threadIdx.x * OWN, CELLS), end = min(first + OWN, CELLS);
    for (unsigned cell = first; cell < end; cell++)
      counts[cell] = 0;
    __syncthreads();
    for_each_key<PLAN_THREADS>(sample, 0, buckets, [&](K key, size_t) {
      atomicAdd(&counts[fraction(key) >> (32 - CELL_BITS)], 1u);
    });
    __syncthreads();
    unsigned before = 0;
    for (unsigned cell = first; cell < end; cell++)
      before += counts[cell];
    before = block_scan<Sum<unsigned>, PLAN_THREADS>(before).before;
    // Each cell has one bucket, and the rest are shared out.
    const auto start = [&](unsigned cell) { return cell + before * (buckets - CELLS) / buckets; };
    for (unsigned cell = first; cell < end; cell++) {
      const unsigned mine = start(cell);
      before += counts[cell];
      cells[cell] = mine << 16 | (start(cell + 1) - mine);
    }
    __syncthreads();
  }

  // True if fewer than `too_many` pairs of samples share a bucket. Heavy duplicates, and clusters
  // narrower than a cell, give many.
  __device__ bool spreads(const K *sample, unsigned buckets, unsigned too_many,
                          unsigned *counts) const {
    for (unsigned i = threadIdx.x; i < buckets; i += PLAN_THREADS)
      counts[i] = 0;
    __syncthreads();
    unsigned pairs = 0;
    for_each_key<PLAN_THREADS>(sample, 0, buckets, [&](K key, size_t) {
      const unsigned earlier = atomicAdd(&counts[bucket(key)], 1u);
      pairs += earlier < CROWD ? earlier : too_many;
    });
    return block_reduce<Sum<unsigned>, PLAN_THREADS>(pairs) < too_many;
  }
};

// The map that suits any data, with a binary search. Pivots from the sorted sample cut the keys
// into intervals. An interval's first bucket holds only its pivot, so a frequent value is counted
// and never copied; its other buckets share the rest evenly.
template <class K> struct PivotMap {
  static constexpr bool BY_PIVOTS = true;

  K pivots[PIVOTS];     // ascending from 0; of equal ones, the last has the keys
  K tree[PIVOTS];       // the same from 1 on, in breadth-first order, for fewer bank conflicts
  float scales[PIVOTS]; // buckets for each key, at most 1
  unsigned each, last;  // buckets of one interval, and one less

  __device__ unsigned bucket(K key) const {
    unsigned node = 1;
#pragma unroll
    for (unsigned level = 0; level < PIVOT_BITS; level++)
      node = 2 * node + (tree[node] <= key);
    const unsigned i = node - PIVOTS;
    // Rounding is monotone, and gives 0 only for the pivot.
    return i * each + min(__float2uint_ru(float(K(key - pivots[i])) * scales[i]), last);
  }

  // True if only one key maps to the bucket.
  __device__ bool sole_key(unsigned bucket, K *key) const {
    const unsigned i = bucket / each, step = bucket % each;
    *key = pivots[i] + step;
    return step == 0 || span(i) < each;
  }

  __device__ K span(unsigned i) const {
    const K last = i + 1 < PIVOTS ? pivots[i + 1] - 1 : LAST_KEY<K>;
    return last - pivots[i];
  }

  // The sample is followed by room for twice PIVOT_SAMPLES.
  __device__ void fit(K *sample, unsigned buckets, unsigned *counts) {
    BlockSort<K, false> sort = {
        {sample + buckets, nullptr}, {sample + buckets + PIVOT_SAMPLES, nullptr}, counts};
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < PIVOT_SAMPLES; i += PLAN_THREADS)
      sort.data.keys[i] = sample[i * (buckets / PIVOT_SAMPLES)];
    sort.run(PIVOT_SAMPLES);
    for (unsigned i = threadIdx.x; i < PIVOTS; i += PLAN_THREADS)
      pivots[i] = i == 0 ? 0 : sort.data.keys[i * SAMPLES_PER_PIVOT];
    if (threadIdx.x == 0) {
      each = buckets / PIVOTS;
      last = each - 1;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < PIVOTS; i += PLAN_THREADS) {
      scales[i] = span(i) < each ? 1.0f : float(last) / float(span(i));
      const unsigned below = PIVOT_BITS - bit_width(i); // levels under node i
      tree[i] = i == 0 ? 0 : pivots[((2 * i + 1) << below) - PIVOTS];
    }
  }
};

template <class K> struct Maps {
  CellMap<K> cells;
  PivotMap<K> pivots;
  bool by_pivots;
};

// Copies between global and shared memory, and ends in a barrier. A map has no padding.
template <class Map> __device__ inline void copy_map(Map *to, const Map *from) {
  for (unsigned i = threadIdx.x; i < sizeof(Map) / sizeof(uint32_t); i += blockDim.x)
    reinterpret_cast<uint32_t *>(to)[i] = reinterpret_cast<const uint32_t *>(from)[i];
  __syncthreads();
}

// Even buckets give buckets / 2 pairs of samples that share one, and the pivots a quarter more. The
// elements that each of k ranks keeps grow with the pairs, and the pivots' search costs as much as
// keeping an eighth of the input. Beyond buckets / 4 ranks, both maps begin to keep everything.
inline unsigned pairs_that_need_pivots(unsigned buckets, size_t k) {
  const size_t ranks = k < buckets / 4 ? k : buckets / 4;
  const size_t pairs = buckets * 5 / 8 + size_t(buckets) * buckets / 16 / ranks;
  return pairs < 2 * buckets ? unsigned(pairs) : 2 * buckets;
}

// One block, with a counter for each bucket in dynamic shared memory.
template <class K>
__global__ void __launch_bounds__(PLAN_THREADS, 1)
    choose_map(K *sample, unsigned buckets, unsigned too_many, Maps<K> *maps) {
  extern __shared__ uint4 bucket_memory[];
  __shared__ CellMap<K> cells;
  follow_previous_kernel();
  unsigned *counts = reinterpret_cast<unsigned *>(bucket_memory);
  cells.fit(sample, buckets, counts);
  const bool by_pivots = !cells.spreads(sample, buckets, too_many, counts);
  if (threadIdx.x == 0)
    maps->by_pivots = by_pivots;
  if (by_pivots)
    maps->pivots.fit(sample, buckets, counts);
  else
    copy_map(&maps->cells, &cells);
}

} // namespace wck
