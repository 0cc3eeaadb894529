// For the variants that sort: where each rank lies once the elements are sorted as unsigned words.
// That order needs no pass to transform the keys, and one sort serves three types.
#pragma once

#include "block_sort.cuh"
#include "order_key.cuh"

namespace wck {

// Ascending words are the values without a sign bit, then the negative ones, then negative NaNs.
struct SortedBits {
  size_t n, negatives, nans; // the last two are where those begin
  bool mirrored;             // negative values descend

  template <class K> __device__ static SortedBits of(Input<K> sorted) {
    const auto first_above = [&](K word) {
      return partition_point(sorted.n, [&](size_t i) { return sorted.bits[i] <= word; });
    };
    const bool real = sorted.codec.mirrored != 0, is_unsigned = sorted.codec.origin == LAST_KEY<K>;
    return {sorted.n, is_unsigned ? sorted.n : first_above(LAST_KEY<K> / 2),
            real ? first_above(sorted.codec.bits(LAST_KEY<K>)) : sorted.n, real};
  }

  __host__ __device__ size_t place(uint64_t rank) const {
    if (rank <= n - nans)
      return n - rank;
    rank -= n - nans;
    if (rank <= negatives)
      return negatives - rank;
    return mirrored ? rank - 1 : n - (rank - negatives);
  }
};

template <class K> __global__ void describe_sorted(Input<K> sorted, SortedBits *layout) {
  *layout = SortedBits::of(sorted);
}

} // namespace wck
