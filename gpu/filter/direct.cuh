// The direct path: a thread for each key, working on the table in global memory.
#pragma once

#include "operations.cuh"

namespace wck::filter {

template <Op OP, unsigned VECTORS>
__global__ void __launch_bounds__(EACH_THREADS) apply_each(Table table, Batch batch) {
  const size_t i = each_index();
  if (i >= batch.n)
    return;
  const Place place = table.place(__ldcs(batch.keys + i));
  const Segment<VECTORS, OP != Op::CONTAINS> segment = {table, table.segment(place.segment)};
  batch.results[i] = apply<OP>(segment, place.item);
}

// For buckets of two vectors. A load costs by the lines that its warp touches, so two neighbouring
// lanes read one's bucket together and then the other's. The whole warp calls this.
__device__ inline bool pair_holds(const Table &table, Place place, bool wanted) {
  constexpr uint32_t UNWANTED = ~0u;
  const Segment<2, false> whole = {table, table.words};
  const unsigned half = threadIdx.x % 2;
  const uint32_t mine = place.segment * (table.segment_words / (2 * VECTOR_WORDS));
  uint32_t buckets[2] = {wanted ? mine + place.item.bucket : UNWANTED, 0};
  uint32_t patterns[2] = {place.item.fingerprint * table.lows, 0}, hits[2] = {0, 0};
  buckets[1] = __shfl_xor_sync(ALL_LANES, buckets[0], 1);
  patterns[1] = __shfl_xor_sync(ALL_LANES, patterns[0], 1);
  uint4 seen[2] = {};
#pragma unroll
  for (unsigned turn = 0; turn < 2; turn++)
    if (const uint32_t bucket = turn == half ? buckets[0] : buckets[1]; bucket != UNWANTED)
      seen[turn] = __ldg(reinterpret_cast<const uint4 *>(table.words) + size_t(bucket) * 2 + half);
#pragma unroll
  for (unsigned turn = 0; turn < 2; turn++) {
    const uint32_t pattern = turn == half ? patterns[0] : patterns[1];
    hits[turn] =
        whole.zero_slots(seen[turn].x ^ pattern) | whole.zero_slots(seen[turn].y ^ pattern) |
        whole.zero_slots(seen[turn].z ^ pattern) | whole.zero_slots(seen[turn].w ^ pattern);
  }
  return (half ? hits[1] : hits[0]) | __shfl_xor_sync(ALL_LANES, half ? hits[0] : hits[1], 1);
}

static __global__ void __launch_bounds__(EACH_THREADS) look_up_in_pairs(Table table, Batch batch) {
  const size_t i = each_index();
  const bool wanted = i < batch.n;
  Place place = table.place(wanted ? __ldcs(batch.keys + i) : 0);
  const bool in_first = pair_holds(table, place, wanted);
  place.item.bucket = table.other_bucket(place.item.bucket, place.item.fingerprint);
  const bool in_second = pair_holds(table, place, wanted && !in_first);
  if (wanted)
    batch.results[i] = in_first || in_second;
}

template <Op OP, unsigned VECTORS> cudaError_t apply_directly(const Table &table, Batch batch) {
  if (OP == Op::CONTAINS && table.bucket_bits == 2 * VECTOR_BYTES * 8)
    return launch_each(look_up_in_pairs, batch.n, batch.stream, table, batch);
  return launch_each(apply_each<OP, VECTORS>, batch.n, batch.stream, table, batch);
}

} // namespace wck::filter
