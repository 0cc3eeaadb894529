// Top-k for k = 1, which is a reduction. Each block finds the largest of one part of a row, and a
// second launch the largest of those.
#pragma once

#include "block_top.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned LARGEST_THREADS = 32, LARGEST_RESIDENT = 2;
#else
constexpr unsigned LARGEST_THREADS = 512, LARGEST_RESIDENT = 3; // as their registers allow
#endif

// Row r of `to` gets the largest element of each of the `parts` parts of row r of `from`. A part
// has `each` elements, fewer than 2^32, and none is empty.
template <class K>
__global__ void __launch_bounds__(LARGEST_THREADS)
    find_largest(Rows<K> from, size_t n, Codec<K> codec, unsigned parts, size_t each, Rows<K> to) {
  __shared__ unsigned winner;
  follow_previous_kernel();
  const unsigned row = blockIdx.x / parts, part = blockIdx.x % parts;
  const List<K> list = from[row];
  const size_t first = part * each;
  Word<K> best = LAST_KEY<K>;
  unsigned best_place = 0; // if no key is less than the last, any place is right
  GlobalKeys<K>({list.bits + first, lesser(each, n - first), codec})
      .for_each([&](Word<K> key, unsigned place) {
        if (key < best)
          best = key, best_place = place;
      });
  if (threadIdx.x == 0)
    winner = ~0u;
  const Word<K> least = range_of<Word<K>>(KeyOfEachThread<Word<K>>{best}).least;
  if (best == least)
    atomicMin(&winner, best_place);
  __syncthreads();
  if (threadIdx.x == 0)
    to[row].set(part, codec.bits(K(least)), list.indices[first + winner]);
}

} // namespace wck
