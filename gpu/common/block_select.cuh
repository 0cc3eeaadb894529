// The steps of radix selection by one block, among any number of keys. `keys` is anything with an
// operator[]. All the block's threads call each function, and all get its result.
#pragma once

#include "block_scan.cuh"
#include "block_sort.cuh"
#include "order_key.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned LOADS_IN_FLIGHT = 2;
constexpr size_t KEYS_PER_ROUND = 512;
#else
constexpr unsigned LOADS_IN_FLIGHT = 8;
constexpr size_t KEYS_PER_ROUND = size_t(1) << 31; // what 32-bit shared atomics can count
#endif

template <class T> struct Least {
  __device__ static constexpr T identity() { return LAST_KEY<T>; }
  __device__ static constexpr T combine(T a, T b) { return b < a ? b : a; }
};

// For an operator that commutes. Ends in a barrier.
template <class Op, unsigned THREADS, class T> __device__ inline T block_reduce(T value) {
  constexpr unsigned WARPS = THREADS / WARP;
  static_assert((WARPS & (WARPS - 1)) == 0, "the warps pair off");
  __shared__ T totals[WARPS];
  value = warp_inclusive_scan<Op>(value);
  if (lane_id() == WARP - 1)
    totals[warp_id()] = value;
  __syncthreads();
  value = totals[lane_id() % WARPS];
#pragma unroll
  for (unsigned distance = 1; distance < WARPS; distance *= 2)
    value = Op::combine(value, __shfl_xor_sync(ALL_LANES, value, int(distance)));
  __syncthreads();
  return value;
}

// Calls visit(keys[i], i) for each i in [first, end).
template <unsigned THREADS, class Keys, class Visit>
__device__ inline void for_each_key(const Keys &keys, size_t first, size_t end, Visit visit) {
  constexpr unsigned STEP = LOADS_IN_FLIGHT * THREADS;
  for (size_t i = first + threadIdx.x; i < end; i += STEP) {
    const unsigned left = end - i < STEP ? unsigned(end - i) : STEP;
    std::decay_t<decltype(keys[0])> loaded[LOADS_IN_FLIGHT];
#pragma unroll
    for (unsigned j = 0; j < LOADS_IN_FLIGHT; j++)
      loaded[j] = j * THREADS < left ? keys[i + j * THREADS] : 0;
#pragma unroll
    for (unsigned j = 0; j < LOADS_IN_FLIGHT; j++)
      if (j * THREADS < left)
        visit(loaded[j], i + j * THREADS);
  }
}

// The least and the greatest of the keys in `range`, of which there is at least one.
template <unsigned THREADS, class K, class Keys>
__device__ inline KeyRange<K> tighten(const Keys &keys, size_t count, KeyRange<K> range) {
  K least = range.most, most = range.least;
  for_each_key<THREADS>(keys, 0, count, [&](K key, size_t) {
    if (range.holds(key)) {
      least = key < least ? key : least;
      most = key > most ? key : most;
    }
  });
  least = block_reduce<Least<K>, THREADS>(least);
  return {least, K(~block_reduce<Least<K>, THREADS>(K(~most)))};
}

// A range cut into at most 2^BITS bins of one width.
template <class K, unsigned BITS> struct Bins {
  KeyRange<K> range;
  unsigned shift;

  __device__ explicit Bins(KeyRange<K> whole)
      : range(whole), shift(bit_width(K((whole.most - whole.least) >> BITS))) {}

  __device__ unsigned of(K key) const { return unsigned(K(key - range.least) >> shift); }
  __device__ KeyRange<K> keys_of(unsigned bin) const {
    const K least = range.least + (K(bin) << shift), span = (K(1) << shift) - 1;
    return {least, range.most - least < span ? range.most : least + span};
  }
};

// A histogram in shared memory. A thread owns OWN neighbouring bins.
template <unsigned THREADS, unsigned BITS> struct Tally {
  static constexpr unsigned BINS = 1u << BITS, OWN = BINS / THREADS;
  static_assert(OWN * THREADS == BINS, "the threads share the bins evenly");

  unsigned counts[BINS];     // free for other uses between calls
  uint64_t starts[BINS + 1]; // how many of the counted keys lie before each bin

  __device__ uint64_t size(unsigned bin) const { return starts[bin + 1] - starts[bin]; }
  __device__ unsigned bin_at(uint64_t position) const {
    return partition_point(BINS, [&](unsigned bin) { return starts[bin + 1] <= position; });
  }

  // Sets `starts` from the sizes of each thread's own bins. Ends in a barrier.
  __device__ void accumulate(const uint64_t (&sizes)[OWN]) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < OWN; i++)
      sum += sizes[i];
    sum = block_scan<Sum<uint64_t>, THREADS>(sum).before;
    if (threadIdx.x == 0)
      starts[0] = 0;
    for (unsigned i = 0; i < OWN; i++)
      starts[threadIdx.x * OWN + i + 1] = sum += sizes[i];
    __syncthreads();
  }

  template <class K, class Keys>
  __device__ void count(const Keys &keys, size_t n, Bins<K, BITS> bins) {
    uint64_t sizes[OWN] = {};
    for (size_t first = 0; first < n; first += KEYS_PER_ROUND) {
      for (unsigned i = 0; i < OWN; i++)
        counts[threadIdx.x * OWN + i] = 0;
      __syncthreads();
      const size_t end = n - first < KEYS_PER_ROUND ? n : first + KEYS_PER_ROUND;
      for_each_key<THREADS>(keys, first, end, [&](K key, size_t) {
        if (bins.range.holds(key))
          atomicAdd(&counts[bins.of(key)], 1u);
      });
      __syncthreads();
      for (unsigned i = 0; i < OWN; i++)
        sizes[i] += counts[threadIdx.x * OWN + i];
    }
    accumulate(sizes);
  }
};

} // namespace wck
