// A radix sort by one block, between two buffers that are usually in shared memory. It takes only
// the digits in which the keys can differ, given the least and the greatest.
#pragma once

#include "block_sort.cuh"
#include "shared_keys.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned RADIX_BITS = 6, SORTING_WARPS = 2, COMPARED_UP_TO = 24;
#else
constexpr unsigned RADIX_BITS = 8, SORTING_WARPS = 16;
constexpr unsigned COMPARED_UP_TO = 128; // so few keys are quicker to compare each with each
#endif
constexpr unsigned RADIX = 1u << RADIX_BITS;

// The lanes whose digit is the same as this one's. On a GPU, a vote for each bit is the quicker way
// to find them; on the emulator, one match is.
__device__ inline unsigned lanes_with(unsigned digit) {
#ifdef WCK_SMALL_TILES
  return __match_any_sync(ALL_LANES, digit);
#else
  // Integer logic instructions limit a sort's speed. Given a 1 that it cannot see, the compiler
  // tests a bit in one of them, and complements with a multiply-add, which runs on another unit.
  const unsigned one = blockDim.y;
  unsigned lanes = ALL_LANES;
#pragma unroll
  for (unsigned bit = 0; bit < RADIX_BITS; bit++) {
    const bool is_set = digit & one << bit;
    const unsigned voters = __ballot_sync(ALL_LANES, is_set);
    lanes &= is_set ? voters : voters * -one - one;
  }
  return lanes;
#endif
}

// The whole warp calls this. It is counts[digit]++ for one lane after the other.
__device__ inline unsigned take_in_order(uint32_t *counts, unsigned digit) {
  const unsigned lanes = lanes_with(digit);
  __syncwarp(); // a lane goes on to read a count that another has written
  const unsigned taken = counts[digit] + rank_among(lanes);
  __syncwarp(); // the last of the lanes goes on to change the count that all have read
  if (lanes >> lane_id() == 1)
    counts[digit] = taken + 1;
  return taken;
}

// With INDEXED, `places` move with the keys.
template <class W, bool INDEXED> struct BlockSort {
  struct Buffer {
    W *keys;
    uint32_t *places;
  };

  Buffer data, spare;
  uint32_t *counts; // count_words() of them

  __host__ __device__ static unsigned count_words(unsigned n, unsigned threads) {
    return n <= COMPARED_UP_TO ? 0 : (warps_for(n, threads) + 1) * RADIX;
  }

  // Sorts the first n of `data`, which it may swap with `spare`. Has a barrier before its first
  // access and after its last.
  __device__ void run(unsigned n) {
    __syncthreads();
    if (n <= COMPARED_UP_TO)
      return compare_all(n);
    const KeyRange<W> range = range_of<W>(SharedKeys<W>{data.keys, n});
    for (unsigned shift = 0; shift < bit_width(W(range.most - range.least)); shift += RADIX_BITS)
      sort_by(n, [=](W key) { return unsigned(W(key - range.least) >> shift) % RADIX; });
  }

private:
  __host__ __device__ static unsigned warps_for(unsigned n, unsigned threads) {
    return lesser(lesser(threads / WARP, SORTING_WARPS), n / (2 * WARP) + 1);
  }

  __device__ void move(unsigned from, W key, unsigned to) const {
    spare.keys[to] = key;
    if constexpr (INDEXED)
      spare.places[to] = data.places[from];
  }

  __device__ void compare_all(unsigned n) {
    for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
      const W key = data.keys[i];
      unsigned earlier = 0;
#pragma unroll 4
      for (unsigned j = 0; j < n; j++)
        earlier += j < i ? data.keys[j] <= key : data.keys[j] < key;
      move(i, key, earlier);
    }
    exchange(data, spare);
    __syncthreads();
  }

  // A stable counting sort. Each of the first warps has a stretch of the keys, and a row of counts.
  template <class Digit> __device__ void sort_by(unsigned n, Digit digit) {
    const unsigned warps = warps_for(n, blockDim.x), each = (n - 1) / (warps * WARP) * WARP + WARP;
    const unsigned first = warp_id() * each, end = min(first + each, n);
    const bool sorts = warp_id() < warps;
    uint32_t *const own = counts + warp_id() * RADIX, *const totals = counts + warps * RADIX;
    if (sorts) {
#pragma unroll
      for (unsigned i = 0; i < RADIX; i += WARP)
        own[i + lane_id()] = 0;
      __syncwarp();
#pragma unroll 4
      for (unsigned i = first + lane_id(); i < end; i += WARP)
        atomicAdd(&own[digit(data.keys[i])], 1u);
    }
    __syncthreads();
    for (unsigned value = threadIdx.x; value < RADIX; value += blockDim.x) {
      uint32_t in_warp[SORTING_WARPS], earlier = 0;
#pragma unroll
      for (unsigned warp = 0; warp < SORTING_WARPS; warp++)
        in_warp[warp] = warp < warps ? counts[warp * RADIX + value] : 0;
#pragma unroll
      for (unsigned warp = 0; warp < SORTING_WARPS; earlier += in_warp[warp++])
        if (warp < warps)
          counts[warp * RADIX + value] = earlier;
      totals[value] = earlier;
    }
    __syncthreads();
    if (sorts) {
      add_lesser_digits(own, totals);
      scatter(first, end, own, digit);
    }
    exchange(data, spare);
    __syncthreads();
  }

  __device__ static void add_lesser_digits(uint32_t *cursors, const uint32_t *totals) {
    constexpr unsigned OWN = RADIX / WARP;
    using Counts = Pack<uint32_t, OWN>;
    const Counts sizes = reinterpret_cast<const Counts *>(totals)[lane_id()];
    Counts starts = reinterpret_cast<Counts *>(cursors)[lane_id()];
    uint32_t sum = 0;
#pragma unroll
    for (unsigned i = 0; i < OWN; i++)
      sum += sizes.item[i];
    sum = warp_inclusive_scan<Sum<uint32_t>>(sum) - sum;
#pragma unroll
    for (unsigned i = 0; i < OWN; sum += sizes.item[i++])
      starts.item[i] += sum;
    reinterpret_cast<Counts *>(cursors)[lane_id()] = starts;
  }

  template <class Digit>
  __device__ void scatter(unsigned first, unsigned end, uint32_t *cursors, Digit digit) const {
#pragma unroll 4
    for (; first < end; first += WARP) {
      const unsigned i = first + lane_id();
      const W key = data.keys[min(i, end - 1)];
      const unsigned place = take_in_order(cursors, digit(key));
      if (i < end)
        move(i, key, place);
    }
  }
};

} // namespace wck
