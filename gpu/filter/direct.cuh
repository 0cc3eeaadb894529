// The direct path: a thread for each key, working on the table in global memory.
#pragma once

#include "operations.cuh"

namespace wck::filter {

template <Op OP, unsigned VECTORS>
__device__ inline bool apply_to_key(const Table &table, uint64_t key) {
  const Place place = table.place(key);
  const Segment<VECTORS, OP != Op::CONTAINS> segment = {table, table.segment(place.segment)};
  return apply<OP>(segment, place.item);
}

template <Op OP, unsigned VECTORS>
__global__ void __launch_bounds__(EACH_THREADS) apply_each(Table table, Batch batch) {
  const size_t i = each_index();
  if (i < batch.n)
    batch.results[i] = apply_to_key<OP, VECTORS>(table, __ldcs(batch.keys + i));
}

template <Op OP, unsigned VECTORS> cudaError_t apply_directly(const Table &table, Batch batch) {
  return launch_each(apply_each<OP, VECTORS>, batch.n, batch.stream, table, batch);
}

} // namespace wck::filter
