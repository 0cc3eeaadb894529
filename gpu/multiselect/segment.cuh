// One block answers any number of ranks, in any order, within one segment of any length.
//
// A round starts from the least position that is still open. It narrows a histogram until that
// position's bin is small, then gathers and sorts as many of the wanted bins as fit in shared
// memory. So every round answers a position, and most segments take one round.
#pragma once

#include "../common/block_select.cuh"
#include "entries.cuh"

namespace wck {

// A block, the bits of its histogram's bins, and the keys that it sorts at once. Many small blocks
// finish many short segments sooner than a few large ones do.
template <unsigned THREADS_, unsigned BITS_, unsigned BATCH_> struct SegmentShape {
  static constexpr unsigned THREADS = THREADS_, BITS = BITS_, BINS = 1u << BITS, BATCH = BATCH_;
  static constexpr unsigned RESIDENT = 1024 / greater(THREADS, 64u);
  using Histogram = Tally<THREADS, BITS>;
};

#ifdef WCK_SMALL_TILES
using LargeBlock = SegmentShape<32, 6, 128>;
using SmallBlock = LargeBlock;
#else
using LargeBlock = SegmentShape<512, 11, 2048>;
using SmallBlock = SegmentShape<128, 9, 512>;
#endif

constexpr uint64_t NO_POSITION = LAST_KEY<uint64_t>;

// The ranks that fall in one segment. A position counts from 0 within it.
template <class S, class K> struct Questions {
  Ranks<K> all;
  const uint64_t *which; // their indices in `all`; null if they are all of them
  size_t count;
  uint64_t before; // elements in earlier segments
  Codec<K> codec;

  // Calls answer(position, &key) for each position from `first` on. Stores the key where that
  // returns true, and returns the least of the other positions. Ends in a barrier.
  template <class Answer> __device__ uint64_t offer(uint64_t first, Answer answer) const {
    uint64_t open = NO_POSITION;
    for (size_t i = threadIdx.x; i < count; i += S::THREADS) {
      const size_t index = which ? which[i] : i;
      const uint64_t position = all.ranks[index] - 1 - before;
      K key;
      if (position < first)
        continue;
      if (answer(position, &key))
        all.out[index] = codec.bits(key);
      else if (position < open)
        open = position;
    }
    return block_reduce<Least<uint64_t>, S::THREADS>(open);
  }
};

constexpr unsigned LEFT_OUT = ~0u;

// On entry tally.counts is LEFT_OUT but for the wanted bins. Leaves out those that do not fit as
// well, and gives each other one its place in the sorted batch.
template <class S> __device__ inline void place_bins(typename S::Histogram &tally) {
  const unsigned first = threadIdx.x * S::Histogram::OWN, end = first + S::Histogram::OWN;
  const auto room = [&](unsigned bin) -> uint64_t {
    return tally.counts[bin] == LEFT_OUT ? 0 : tally.size(bin);
  };
  uint64_t place = 0;
  for (unsigned bin = first; bin < end; bin++)
    place += room(bin);
  place = block_scan<Sum<uint64_t>, S::THREADS>(place).before;
  for (unsigned bin = first; bin < end; bin++) {
    const uint64_t size = room(bin);
    tally.counts[bin] = size > 0 && place + size <= S::BATCH ? unsigned(place) : LEFT_OUT;
    place += size;
  }
  __syncthreads();
}

// Answers positions from `first` on, among the keys that `tally` counted, which follow `before`
// others. Returns the least position that is left.
template <class S, class K, class Keys>
__device__ inline uint64_t answer_batch(typename S::Histogram &tally, const Keys &keys, size_t n,
                                        Bins<K, S::BITS> bins, uint64_t before, uint64_t first,
                                        const Questions<S, K> &questions) {
  __shared__ K batch[S::BATCH];
  __shared__ unsigned gathered;
  const uint64_t end = before + tally.starts[S::BINS];
  for (unsigned bin = threadIdx.x; bin < S::BINS; bin += S::THREADS)
    tally.counts[bin] = LEFT_OUT;
  if (threadIdx.x == 0)
    gathered = 0;
  __syncthreads();
  questions.offer(first, [&](uint64_t position, K *) {
    if (position < end)
      atomicExch(&tally.counts[tally.bin_at(position - before)], 0u);
    return false;
  });
  place_bins<S>(tally);
  for_each_key<S::THREADS>(keys, 0, n, [&](K key, size_t) {
    if (bins.range.holds(key) && tally.counts[bins.of(key)] != LEFT_OUT)
      batch[atomicAdd(&gathered, 1u)] = key;
  });
  __syncthreads();
  block_sort(batch, gathered);
  return questions.offer(first, [&](uint64_t position, K *key) {
    if (position >= end)
      return false;
    const unsigned bin = tally.bin_at(position - before);
    if (tally.counts[bin] == LEFT_OUT)
      return false;
    *key = batch[tally.counts[bin] + (position - before - tally.starts[bin])];
    return true;
  });
}

template <class S, class K, class Keys>
__device__ inline void answer_segment(const Keys &keys, size_t n,
                                      const Questions<S, K> &questions) {
  __shared__ typename S::Histogram tally;
  const KeyRange<K> whole = tighten<S::THREADS>(keys, n, all_keys<K>());
  uint64_t open = questions.offer(0, [&](uint64_t, K *key) {
    *key = whole.least;
    return whole.least == whole.most;
  });
  while (open != NO_POSITION) {
    Bins<K, S::BITS> bins(whole);
    uint64_t before = 0;
    for (;;) {
      tally.count(keys, n, bins);
      const unsigned bin = tally.bin_at(open - before);
      if (bins.shift == 0 || tally.size(bin) <= S::BATCH)
        break;
      before += tally.starts[bin];
      bins = Bins<K, S::BITS>(tighten<S::THREADS>(keys, n, bins.keys_of(bin)));
    }
    if (bins.shift > 0)
      open = answer_batch(tally, keys, n, bins, before, open, questions);
    else // a bin is a key
      open = questions.offer(open, [&](uint64_t position, K *key) {
        *key = bins.range.least + tally.bin_at(position - before);
        return position - before < tally.starts[S::BINS];
      });
  }
}

} // namespace wck
