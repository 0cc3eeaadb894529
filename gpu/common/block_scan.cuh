// Scans across a warp and across a one-dimensional block of whole warps.
#pragma once

#include "types.cuh"

namespace wck {

constexpr unsigned WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffu;

__device__ inline unsigned lane_id() { return threadIdx.x % WARP; }
__device__ inline unsigned warp_id() { return threadIdx.x / WARP; }

template <class T> struct Scanned {
  T before; // all earlier participants combined
  T total;  // all participants combined
};

template <class Op, class T> __device__ inline T warp_inclusive_scan(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < WARP; distance *= 2) {
    const T earlier = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane_id() >= distance)
      value = Op::combine(earlier, value);
  }
  return value;
}

__device__ inline unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(ALL_LANES, value);
#else
  return __shfl_sync(ALL_LANES, warp_inclusive_scan<Sum<unsigned>>(value), WARP - 1);
#endif
}

// How many of `lanes` come before this one.
__device__ inline unsigned rank_among(unsigned lanes) {
  return unsigned(__popc(lanes & ((1u << lane_id()) - 1)));
}

// Scans one value per warp, taken from its last lane. Holds one barrier; a kernel that calls it
// twice needs another between the calls.
template <class Op, unsigned THREADS, class T> __device__ inline Scanned<T> scan_warps(T value) {
  static_assert(THREADS % WARP == 0, "a block is whole warps");
  __shared__ T totals[THREADS / WARP];
  if (lane_id() == WARP - 1)
    totals[warp_id()] = value;
  __syncthreads();
  Scanned<T> result = {Op::identity(), totals[0]};
#pragma unroll
  for (unsigned warp = 1; warp < THREADS / WARP; warp++) {
    if (warp == warp_id())
      result.before = result.total;
    result.total = Op::combine(result.total, totals[warp]);
  }
  return result;
}

// Scans one value per thread, with the barrier of scan_warps. The exclusive value comes from the
// neighbouring lane: subtracting would lose it to rounding, or to an infinity.
template <class Op, unsigned THREADS, class T> __device__ inline Scanned<T> block_scan(T value) {
  const T inclusive = warp_inclusive_scan<Op>(value);
  const T exclusive = __shfl_up_sync(ALL_LANES, inclusive, 1);
  Scanned<T> result = scan_warps<Op, THREADS>(inclusive);
  if (lane_id() > 0)
    result.before = Op::combine(result.before, exclusive);
  return result;
}

} // namespace wck
