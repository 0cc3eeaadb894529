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

template <Op OP, unsigned VECTORS> cudaError_t apply_directly(const Table &table, Batch batch) {
  return launch_each(apply_each<OP, VECTORS>, batch.n, batch.stream, table, batch);
}

} // namespace wck::filter
