// The work of one block on one tile of a radix sort. The lists between passes hold keys in the
// place of the elements' bits.
//
// The block counts the tile's digits first and publishes the counts, so that they are there when
// later tiles look back. Then it sorts the tile in shared memory, and writes a run for each digit.
#pragma once

#include "block_radix_sort.cuh"
#include "list.cuh"

namespace wck {

// A multiprocessor holds RADIX_THREADS, as one block or two. A thread has whole batches of a tile's
// elements, up to RADIX_ITEMS and RADIX_BYTES_PER_THREAD.
#ifdef WCK_SMALL_TILES
constexpr unsigned RADIX_THREADS = 128, RADIX_ITEMS = 8, RADIX_BYTES_PER_THREAD = 64;
constexpr unsigned RADIX_WINDOW = 2;
#else
constexpr unsigned RADIX_THREADS = 1024, RADIX_ITEMS = 24, RADIX_BYTES_PER_THREAD = 128;
constexpr unsigned RADIX_WINDOW = 8;
#endif
constexpr unsigned RADIX_BATCH = 4;

struct NoIndex {};

// Evenly spaced keys have runs of one length, often a multiple of 32. A gap after every 32 elements
// of the sorted tile keeps those runs from starting in the same bank of shared memory.
__host__ __device__ inline unsigned padded(unsigned place) { return place + place / WARP; }

// The first RADIX threads of a block each look after one value of the digit.
__device__ inline bool has_digit() { return threadIdx.x < RADIX; }

// Decoupled look-back for the count of one digit. A tile has a word: a count of 30 bits, a bit that
// says if it includes the earlier tiles, and the parity of the pass. Every pass writes every word,
// so they are zeroed only once.
struct DigitChain {
  static constexpr uint32_t IS_PREFIX = 1u << 30, PARITY = 1u << 31;

  volatile uint32_t *words; // [tile * RADIX]
  unsigned tile;
  uint32_t parity; // PARITY in the first pass

  __device__ void publish(uint32_t count) const {
    words[tile * RADIX] = parity | (tile == 0 ? IS_PREFIX : 0) | count;
  }

  // Returns the count of all earlier tiles. Tiles finish faster than one load returns, so it loads
  // a window of them at a time, and goes on from the first that is not ready.
  __device__ uint32_t look_back(uint32_t count) const {
    if (tile == 0)
      return 0;
    uint32_t sum = 0;
    for (unsigned last = tile - 1;;) {
      uint32_t seen[RADIX_WINDOW];
#pragma unroll
      for (unsigned i = 0; i < RADIX_WINDOW; i++)
        seen[i] = i <= last ? (words + last * RADIX)[-int(i * RADIX)] : 0;
#pragma unroll
      for (unsigned i = 0; i < RADIX_WINDOW && (seen[i] & PARITY) == parity; i++, last--) {
        sum += seen[i];
        if (seen[i] & IS_PREFIX) {
          words[tile * RADIX] = parity | IS_PREFIX | (sum + count) % IS_PREFIX;
          return sum % IS_PREFIX;
        }
      }
    }
  }
};

// Where a tile's elements with one digit go.
struct DigitPlaces {
  const Count *total;   // of the whole list
  const Count *carried; // the count before the chain's first tile, or null for 0
  Count *carry;         // if not null, gets the count up to the tile's end
  DigitChain chain;
};

// What one pass does. It is kept in shared memory, which leaves the registers to the tile.
template <class K> struct PassPlan {
  List<K> from, to;
  unsigned digit; // its number, from the least significant
  bool is_first, is_last;
  size_t wanted; // the elements that the last pass writes
};

// The compiler cannot tell where a pointer leads that it has loaded from shared memory.
template <class T> __device__ inline T *in_global_memory(void *pointer) {
#ifdef __NVCC__
  __builtin_assume(__isGlobal(pointer));
#endif
  return static_cast<T *>(pointer);
}

template <class K, class Index> struct RadixPass {
  static constexpr bool INDEXED = !std::is_same<Index, NoIndex>::value;
  static constexpr unsigned PASSES = (pieces(KEY_BITS<K>, RADIX_BITS) + 1) / 2 * 2;
  static constexpr unsigned ITEM_BYTES = sizeof(Word<K>) + (INDEXED ? sizeof(Index) : 0);
  static constexpr unsigned MOST_ITEMS =
      lesser(RADIX_ITEMS, RADIX_BYTES_PER_THREAD / ITEM_BYTES / RADIX_BATCH * RADIX_BATCH);

  struct Memory {
    uint64_t *distances; // [digit], from a place in the sorted tile to that in `to`
    uint32_t *counts;    // [warp][digit], or [pass][digit]
    Word<K> *keys;
    Index *indices;

    __host__ __device__ Memory(SharedMemory &memory, unsigned threads, unsigned items)
        : distances(memory.take<uint64_t>(RADIX)),
          counts(memory.take<uint32_t>(greater(threads / WARP, PASSES) * RADIX)),
          keys(memory.take<Word<K>>(padded(items * threads))),
          indices(memory.take<Index>(INDEXED ? padded(items * threads) : 0)) {}
  };

  const PassPlan<K> &plan;
  Codec<K> codec;
  unsigned items; // of one thread
  Memory shared;

  // Adds a tile to the counts of every pass.
  __device__ void count(size_t first, unsigned size) const {
    Word<K> keys[MOST_ITEMS];
    load_keys(keys, first, size);
    const int left = int(size - own_start());
    for_items([&](unsigned i) {
      if (int(i * WARP) < left) {
#pragma unroll
        for (unsigned each = 0; each < PASSES; each++)
          atomicAdd(&shared.counts[each * RADIX + digit(keys[i], each)], 1u);
      }
    });
  }

  // places() gives the DigitPlaces of the thread's digit.
  template <class Places>
  __device__ void scatter(size_t first, unsigned size, Places places) const {
    __shared__ unsigned written; // the part of the sorted tile that is wanted
    Word<K> keys[MOST_ITEMS];
    load_keys(keys, first, size);
    const unsigned pass = plan.digit;
    const Count total = has_digit() ? *places().total : 0;
    uint32_t *const own = shared.counts + warp_id() * RADIX;
#pragma unroll
    for (unsigned i = 0; i < RADIX; i += WARP)
      own[i + lane_id()] = 0;
    if (threadIdx.x == 0)
      written = size;
    __syncwarp();
    for_items([&](unsigned i) { atomicAdd(&own[digit(keys[i], pass)], 1u); });
    [[maybe_unused]] Index indices[MOST_ITEMS];
    if constexpr (INDEXED)
      load_indices(indices, first, size);
    const Run run = counts_to_starts(total, places().chain);
    const auto stage = [&](unsigned i, unsigned place) {
      shared.keys[padded(place)] = keys[i];
      if constexpr (INDEXED)
        shared.indices[padded(place)] = indices[i];
    };
    if (__syncthreads_or(run.count == items * blockDim.x)) // one digit, so the order stays
      for_items([&](unsigned i) { stage(i, own_start() + i * WARP); });
    else
      for_items([&](unsigned i) { stage(i, take_in_order(own, digit(keys[i], pass))); });
    find_distance(run, places(), &written);
    __syncthreads();
    List<K> to = {in_global_memory<K>(plan.to.bits), {}};
    if constexpr (INDEXED)
      to.indices = {in_global_memory<void>(plan.to.indices.data), plan.to.indices.wide};
    if (plan.is_last)
      store(written, [&](uint64_t at, K key, [[maybe_unused]] unsigned i) {
        to.bits[at] = codec.bits(key);
        if constexpr (INDEXED)
          to.indices.set(at, shared.indices[i]);
      });
    else
      store(size, [&](uint64_t at, K key, [[maybe_unused]] unsigned i) {
        to.bits[at] = key;
        if constexpr (INDEXED)
          static_cast<Index *>(to.indices.data)[at] = shared.indices[i];
      });
  }

private:
  // The tile's elements with one digit.
  struct Run {
    uint32_t count, start; // in the sorted tile
    uint64_t list_start;   // of all elements with the digit
  };

  __device__ static unsigned digit(Word<K> key, unsigned of_pass) {
    return unsigned(key >> lesser(of_pass * RADIX_BITS, KEY_BITS<K> - 1)) % RADIX;
  }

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

  template <class Visit> __device__ static void for_warps(Visit visit) {
    constexpr unsigned HALF = RADIX_THREADS / 2 / WARP;
#pragma unroll 1
    for (unsigned first = 0; first < blockDim.x / WARP; first += HALF)
#pragma unroll
      for (unsigned i = 0; i < HALF; i++)
        visit(first + i);
  }

  // A warp has a stretch of the tile, and takes it in rows of one element for each lane.
  __device__ unsigned own_start() const { return warp_id() * items * WARP + lane_id(); }

  template <class To, class T>
  __device__ void load(To (&loaded)[MOST_ITEMS], const T *tile, unsigned size, T padding) const {
    const T *const mine = tile + own_start();
    if (size == MOST_ITEMS * blockDim.x) {
#pragma unroll
      for (unsigned i = 0; i < MOST_ITEMS; i++)
        loaded[i] = mine[i * WARP];
      return;
    }
    const int left = lesser(int(size - own_start()), int(items * WARP));
#pragma unroll
    for (unsigned i = 0; i < MOST_ITEMS; i++)
      loaded[i] = int(i * WARP) < left ? mine[i * WARP] : padding;
  }

  // Padding has the last key, so it stays at the end of its tile, which is the list's last.
  __device__ void load_keys(Word<K> (&keys)[MOST_ITEMS], size_t first, unsigned size) const {
    load(keys, in_global_memory<K>(plan.from.bits) + first, size,
         plan.is_first ? codec.bits(LAST_KEY<K>) : LAST_KEY<K>);
    if (plan.is_first)
      for_items([&](unsigned i) { keys[i] = codec.key(K(keys[i])); });
  }

  __device__ void load_indices(Index (&indices)[MOST_ITEMS], size_t first, unsigned size) const {
    if (void *const all = plan.from.indices.data)
      return load(indices, in_global_memory<Index>(all) + first, size, Index(0));
#pragma unroll
    for (unsigned i = 0; i < MOST_ITEMS; i++)
      indices[i] = Index(first + own_start()) + i * WARP;
  }

  // Publishes the tile's counts, and turns each warp's count of a digit into the place of the first
  // of those elements in the sorted tile. One scan serves the tile's counts and the list's, which
  // share a word. Has a barrier before its first access, and needs one after it.
  __device__ Run counts_to_starts(Count total, const DigitChain &chain) const {
    constexpr unsigned TILE_BITS = 16;
    static_assert(MOST_ITEMS * RADIX_THREADS < 1u << TILE_BITS, "a tile's counts do not overflow");
    __shared__ uint64_t of_warps[RADIX / WARP];
    uint32_t *const counts = shared.counts + threadIdx.x;
    Run run = {};
    uint64_t before = 0;
    __syncthreads();
    if (has_digit()) {
      for_warps([&](unsigned warp) { run.count += counts[warp * RADIX]; });
      chain.publish(run.count);
      const uint64_t both = total << TILE_BITS | run.count;
      before = warp_inclusive_scan<Sum<uint64_t>>(both) - both;
      if (lane_id() == WARP - 1)
        of_warps[warp_id()] = before + both;
    }
    __syncthreads();
    if (has_digit()) {
#pragma unroll
      for (unsigned warp = 0; warp < RADIX / WARP - 1; warp++)
        before += warp < warp_id() ? of_warps[warp] : 0;
      run.list_start = before >> TILE_BITS;
      uint32_t start = run.start = uint32_t(before % (1u << TILE_BITS));
      for_warps([&](unsigned warp) {
        const uint32_t count = counts[warp * RADIX];
        counts[warp * RADIX] = start;
        start += count;
      });
    }
    return run;
  }

  __device__ void find_distance(Run run, const DigitPlaces &places, unsigned *written) const {
    if (!has_digit())
      return;
    const Count earlier =
        places.chain.look_back(run.count) + (places.carried ? *places.carried : 0);
    if (places.carry)
      *places.carry = earlier + run.count;
    const uint64_t place = run.list_start + earlier;
    shared.distances[threadIdx.x] = place - run.start;
    if (const size_t wanted = plan.wanted; plan.is_last && place + run.count > wanted)
      atomicMin(written, run.start + unsigned(wanted - lesser<uint64_t>(place, wanted)));
  }

  // Calls write(place in `to`, key, padded place in the tile) for the first `size` of the sorted
  // tile.
  template <class Write> __device__ void store(unsigned size, Write write) const {
    const unsigned pass = plan.digit;
    unsigned at = padded(threadIdx.x);
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < size; i += blockDim.x, at += padded(blockDim.x)) {
      const Word<K> key = shared.keys[at];
      write(shared.distances[digit(key, pass)] + i, K(key), at);
    }
  }
};

} // namespace wck
