// Lookups of a hot key. The partitioned path gives each segment one block, so it is slow if many of
// a batch's keys lie in one segment. Its first kernel therefore samples the batch. If a segment is
// hot, that kernel answers the whole batch from global memory, and the later ones return at once.
#pragma once

#include "../common/sample.cuh"
#include "direct.cuh"

namespace wck::filter {

// A segment is hot if it has HOT_SAMPLES more than an even share. Its block then needs about as
// long for those keys as partitioning saves.
#ifdef WCK_SMALL_TILES
constexpr unsigned SKEW_SAMPLES = 32, HOT_SAMPLES = 8, SKEW_BINS = 32, SKEWED_KEYS = 2;
#else
constexpr unsigned SKEW_SAMPLES = 1024, HOT_SAMPLES = 28, SKEW_BINS = 512, SKEWED_KEYS = 8;
#endif
constexpr unsigned WITNESSES = 6; // the samples that choose the hot key

// With a thread for each sample. Every block takes the same sample, so all come to the same
// verdict. If that is true, `hot` most likely gets the hot key; any other would only cost time.
__device__ inline bool detect_skew(const Table &table, const Batch &batch, uint64_t *hot) {
  __shared__ unsigned counts[SKEW_BINS];
  __shared__ Count latest, chosen;
  const uint64_t key = batch.keys[sample_place(threadIdx.x, SKEW_SAMPLES, batch.n)];
  for (unsigned bin = threadIdx.x; bin < SKEW_BINS; bin += SKEW_SAMPLES)
    counts[bin] = 0;
  if (threadIdx.x == 0)
    latest = chosen = 0;
  __syncthreads();
  const unsigned earlier = atomicAdd(&counts[table.place(key).segment % SKEW_BINS], 1u);
  const unsigned limit = SKEW_SAMPLES / min(table.segments, SKEW_BINS) + HOT_SAMPLES;
  // The hot key has cold neighbours, so a key must come twice running among a bin's last few.
  if (earlier <= limit && earlier + WITNESSES > limit && atomicExch(&latest, key) == key)
    atomicExch(&chosen, key);
  const bool skewed = __syncthreads_or(earlier >= limit);
  *hot = chosen;
  return skewed;
}

// The whole grid sets the results to 1.
__device__ inline void fill_results(Batch batch) {
  constexpr uint32_t ONES = 0x01010101;
  const size_t head = unaligned_head<VECTOR_BYTES>(batch.results, batch.n);
  const size_t vectors = (batch.n - head) / VECTOR_BYTES, i = grid_thread();
  for (size_t vector = i; vector < vectors; vector += grid_threads())
    reinterpret_cast<uint4 *>(batch.results + head)[vector] = {ONES, ONES, ONES, ONES};
  if (i < batch.n - vectors * VECTOR_BYTES)
    batch.results[i < head ? i : i + vectors * VECTOR_BYTES] = 1;
}

// Copies of the hot key cost only a comparison. Each lane takes SKEWED_KEYS keys and looks up the
// others among them, so a warp needs fewer turns as the hot key's share grows.
template <unsigned VECTORS>
__device__ inline void look_up_beside(const Table &table, Batch batch, uint64_t hot) {
  const unsigned hot_answers = apply_to_key<Op::CONTAINS, VECTORS>(table, hot) ? ~0u : 0;
  const auto n = unsigned(batch.n), stride = unsigned(grid_threads()) * SKEWED_KEYS;
  for (unsigned first = unsigned(grid_thread()) / WARP * WARP * SKEWED_KEYS; first < n;
       first += stride) {
    const unsigned mine = first + lane_id();
    uint64_t keys[SKEWED_KEYS];
    unsigned cold = 0; // a bit for each key, as in `answers`
#pragma unroll
    for (unsigned i = 0; i < SKEWED_KEYS; i++)
      keys[i] = mine + i * WARP < n ? __ldcs(batch.keys + mine + i * WARP) : hot;
#pragma unroll
    for (unsigned i = 0; i < SKEWED_KEYS; i++)
      cold |= unsigned(keys[i] != hot) << i;
    unsigned answers = hot_answers & ~cold;
    for (; __any_sync(ALL_LANES, cold != 0); cold &= cold - 1) {
      const unsigned bit = cold & (0 - cold);
      uint64_t key = keys[0];
#pragma unroll
      for (unsigned i = 1; i < SKEWED_KEYS; i++)
        key = bit == 1u << i ? keys[i] : key;
      if (bit && apply_to_key<Op::CONTAINS, VECTORS>(table, key))
        answers |= bit;
    }
#pragma unroll
    for (unsigned i = 0; i < SKEWED_KEYS; i++)
      if (mine + i * WARP < n)
        batch.results[mine + i * WARP] = answers >> i & 1;
  }
}

// Otherwise it prepares the results for the partitioned path. One block for each multiprocessor: a
// second would make registers spill, which is dear while random reads flush the cache.
template <unsigned VECTORS>
__global__ void __launch_bounds__(SKEW_SAMPLES, 1)
    look_up_if_skewed(Table table, Batch batch, bool *skewed) {
  follow_previous_kernel();
  uint64_t hot;
  const bool is_skewed = detect_skew(table, batch, &hot);
  if (grid_thread() == 0)
    *skewed = is_skewed;
  if (is_skewed)
    look_up_beside<VECTORS>(table, batch, hot);
  else
    fill_results(batch);
}

} // namespace wck::filter
