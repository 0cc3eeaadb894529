// Keys in the shared memory of a block of any number of warps. All its threads call each function.
#pragma once

#include "order_key.cuh"
#include "tile.cuh"

namespace wck {

// What a key is held in while a block works on it.
template <class K> using Word = std::conditional_t<sizeof(K) == 8, uint64_t, uint32_t>;

// Hands out dynamic shared memory. On the host it only counts, so that the two cannot disagree.
class SharedMemory {
public:
  SharedMemory() = default;
  __device__ static SharedMemory of_block() {
    extern __shared__ uint4 dynamic_memory[];
    SharedMemory memory;
    memory.base = dynamic_memory;
    return memory;
  }

  template <class T> __host__ __device__ T *take(unsigned count) {
    const unsigned first = used;
    used += (count * unsigned(sizeof(T)) + VECTOR_BYTES - 1) / VECTOR_BYTES;
    return reinterpret_cast<T *>(base + first);
  }
  size_t bytes() const { return size_t(used) * VECTOR_BYTES; }

private:
  uint4 *base = nullptr;
  unsigned used = 0;
};

// A source of keys has a for_each, which calls visit(key, place) for each key. The same thread gets
// the same keys every time.
template <class W> struct SharedKeys {
  const W *keys; // from SharedMemory
  unsigned n;

  template <class Visit> __device__ void for_each(Visit visit) const {
    constexpr unsigned N = VECTOR_BYTES / sizeof(W);
#pragma unroll 1
    for (unsigned first = threadIdx.x * N; first + N <= n; first += blockDim.x * N) {
      const Pack<W> pack = *reinterpret_cast<const Pack<W> *>(keys + first);
#pragma unroll
      for (unsigned i = 0; i < N; i++)
        visit(pack.item[i], first + i);
    }
    if (const unsigned from_end = blockDim.x - 1 - threadIdx.x; from_end < n % N)
      visit(keys[n - 1 - from_end], n - 1 - from_end);
  }
};

template <class W> struct KeyOfEachThread {
  W key;
  template <class Visit> __device__ void for_each(Visit visit) const { visit(key, threadIdx.x); }
};

template <class W> __device__ inline KeyRange<W> warp_range(KeyRange<W> range) {
#pragma unroll
  for (int distance = 1; distance < int(WARP); distance *= 2)
    range = {lesser(range.least, __shfl_xor_sync(ALL_LANES, range.least, distance)),
             greater(range.most, __shfl_xor_sync(ALL_LANES, range.most, distance))};
  return range;
}

#if __CUDA_ARCH__ >= 800
__device__ inline KeyRange<uint32_t> warp_range(KeyRange<uint32_t> range) {
  return {__reduce_min_sync(ALL_LANES, range.least), __reduce_max_sync(ALL_LANES, range.most)};
}
#endif

// The least and the greatest key. Holds one barrier; two calls need another between them.
template <class W, class Keys> __device__ inline KeyRange<W> range_of(const Keys &keys) {
  __shared__ KeyRange<W> of_warps[WARP];
  KeyRange<W> range = {LAST_KEY<W>, 0};
  keys.for_each([&](W key, unsigned) {
    range = {lesser(range.least, key), greater(range.most, key)};
  });
  range = warp_range(range);
  if (lane_id() == 0)
    of_warps[warp_id()] = range;
  __syncthreads();
  return warp_range(of_warps[min(lane_id(), blockDim.x / WARP - 1)]);
}

} // namespace wck
