// Top-k of rows that are so few and so short that the device is mostly idle. An element's place in
// the result is the number of elements that come before it, which a comparison with every other one
// gives. A block does that for 32 elements, one for each lane, and its warps share the others.
#pragma once

#include "whole_rows.cuh"

namespace wck {

template <class K> __host__ __device__ inline Word<K> *take_row(SharedMemory &memory, size_t n) {
  return memory.take<Word<K>>(unsigned(pieces(n, WARP) * WARP));
}

// How many of the keys [first, end) pass the test. Both ends are multiples of 32.
template <class W, class Test>
__device__ inline unsigned count_in_warps(const W *keys, unsigned first, unsigned end, Test test) {
  constexpr unsigned N = VECTOR_BYTES / sizeof(W);
  unsigned count = 0;
#pragma unroll 4
  for (unsigned i = first + warp_id() * N; i < end; i += blockDim.x / WARP * N) {
    const Pack<W> pack = *reinterpret_cast<const Pack<W> *>(keys + i);
#pragma unroll
    for (unsigned j = 0; j < N; j++)
      if (test(pack.item[j], i + j))
        count++;
  }
  return count;
}

template <class K>
__global__ void __launch_bounds__(TOP_THREADS) compare_all_pairs(TopCall<K> call) {
  using W = Word<K>;
  __shared__ unsigned slots[WARP];
  const unsigned n = unsigned(call.n), parts = (n + WARP - 1) / WARP, row = blockIdx.x / parts;
  const unsigned first = blockIdx.x % parts * WARP, own = first + lane_id();
  const GlobalKeys<K> all({call.in[row].bits, n, call.codec});
  SharedMemory memory = SharedMemory::of_block();
  W *const keys = take_row<K>(memory, n);
  all.copy_to(keys);
  if (warp_id() == 0) {
    slots[lane_id()] = 0;
    if (n + lane_id() < parts * WARP)
      keys[n + lane_id()] = LAST_KEY<W>;
  }
  __syncthreads();

  // Of equal keys, the earlier comes first.
  const W key = keys[own];
  const unsigned before =
      count_in_warps(keys, 0, first, [&](W other, unsigned) { return other <= key; }) +
      count_in_warps(keys, first, first + WARP,
                     [&](W other, unsigned i) { return i < own ? other <= key : other < key; }) +
      count_in_warps(keys, first + WARP, parts * WARP,
                     [&](W other, unsigned) { return other < key; });
  atomicAdd(&slots[lane_id()], before);
  __syncthreads();
  if (warp_id() == 0 && slots[lane_id()] < call.k)
    call.out[row].set(slots[lane_id()], call.codec.bits(K(key)), all.place_of_copy(own));
}

} // namespace wck
