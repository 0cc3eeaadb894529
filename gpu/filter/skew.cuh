// Lookups of a hot key. The partitioned path gives each segment one block, so it is slow if many of
// a batch's keys lie in one segment; the direct path then finds their buckets in the cache. A
// sample of the batch chooses between the two on the device, and the other's kernels return at
// once.
#pragma once

#include "../common/sample.cuh"
#include "operations.cuh"

namespace wck::filter {

// A segment is hot if it has HOT_SAMPLES more than an even share. Its block then needs about as
// long for those keys as partitioning saves.
#ifdef WCK_SMALL_TILES
constexpr unsigned SKEW_SAMPLES = 32, HOT_SAMPLES = 8, SKEW_BINS = 32, SKEWED_BLOCKS = 1;
#else
constexpr unsigned SKEW_SAMPLES = 1024, HOT_SAMPLES = 36, SKEW_BINS = 4096;
constexpr unsigned SKEWED_BLOCKS = 24; // for each multiprocessor
#endif

// One block, with a thread for each sample.
static __global__ void __launch_bounds__(SKEW_SAMPLES)
    detect_skew(Table table, Batch batch, bool *skewed) {
  __shared__ unsigned counts[SKEW_BINS];
  follow_previous_kernel();
  const uint64_t key = batch.keys[sample_place(threadIdx.x, SKEW_SAMPLES, batch.n)];
  for (unsigned bin = threadIdx.x; bin < SKEW_BINS; bin += SKEW_SAMPLES)
    counts[bin] = 0;
  __syncthreads();
  const unsigned earlier = atomicAdd(&counts[table.place(key).segment % SKEW_BINS], 1u);
  const bool found = __syncthreads_or(earlier >= SKEW_SAMPLES / table.segments + HOT_SAMPLES);
  if (threadIdx.x == 0)
    *skewed = found;
}

// The whole grid sets the results to 1.
__device__ inline void fill_results(Batch batch) {
  constexpr uint32_t ONES = 0x01010101;
  const size_t head = (0 - reinterpret_cast<uintptr_t>(batch.results)) % VECTOR_BYTES;
  const size_t vectors = (batch.n - head) / VECTOR_BYTES, i = grid_thread();
  for (size_t vector = i; vector < vectors; vector += grid_threads())
    reinterpret_cast<uint4 *>(batch.results + head)[vector] = {ONES, ONES, ONES, ONES};
  if (i < batch.n - vectors * VECTOR_BYTES)
    batch.results[i < head ? i : i + vectors * VECTOR_BYTES] = 1;
}

// Otherwise it prepares the results for the partitioned path.
template <unsigned VECTORS>
__global__ void __launch_bounds__(EACH_THREADS)
    look_up_if_skewed(Table table, Batch batch, const bool *skewed) {
  follow_previous_kernel();
  if (!*skewed)
    return fill_results(batch);
  const size_t each = pieces(pieces(batch.n, gridDim.x), EACH_THREADS) * EACH_THREADS;
  const size_t end = lesser(batch.n, (blockIdx.x + 1) * each);
  for (size_t i = blockIdx.x * each + threadIdx.x; i - threadIdx.x < end; i += EACH_THREADS) {
    if (i < end) {
      const Place place = table.place(__ldcs(batch.keys + i));
      const Segment<VECTORS, false> segment = {table, table.segment(place.segment)};
      batch.results[i] = apply<Op::CONTAINS>(segment, place.item);
    }
    __syncwarp(); // or the lanes that needed a second bucket would stay behind
  }
}

} // namespace wck::filter
