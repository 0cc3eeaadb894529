// A bitonic sort in shared memory. Every comparison puts the lesser key first, so a count that is
// no power of two needs no padding: the missing keys would never move.
#pragma once

#include "types.cuh"

namespace wck {

template <class T> __device__ inline void exchange(T &a, T &b) {
  const T held = a;
  a = b;
  b = held;
}

// Sorts keys[0, count), and each array of `followers` along with them. Not stable. Has a barrier
// before its first access and after its last.
template <class K, class... Follower>
__device__ inline void block_sort(K *keys, unsigned count, Follower *...followers) {
  __syncthreads();
  for (unsigned run = 1; run < count; run *= 2)
    for (unsigned distance = run; distance > 0; distance /= 2) {
      const unsigned flip = distance == run ? 2 * run - 1 : distance;
      for (unsigned pair = threadIdx.x;; pair += blockDim.x) {
        const unsigned low = 2 * pair - (pair & (distance - 1)), high = low ^ flip;
        if (low >= count)
          break;
        if (high < count && keys[high] < keys[low]) {
          exchange(keys[low], keys[high]);
          (exchange(followers[low], followers[high]), ...);
        }
      }
      __syncthreads();
    }
}

// The first i in [0, count) for which holds(i) is false; it is true for all before that.
template <class Index, class Holds>
__device__ inline Index partition_point(Index count, Holds holds) {
  Index low = 0;
  while (low < count) {
    const Index middle = low + (count - low) / 2;
    if (holds(middle))
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

} // namespace wck
