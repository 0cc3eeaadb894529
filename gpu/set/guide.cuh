// What a sample says about the keys to come: an estimate of each key's rank. Knots taken from the
// sample cut the keys into cells, and the rank is interpolated within a cell.
//
// The estimate never falls as the key grows, whatever the sample. Correctness needs no more.
#pragma once

#include "tuning.cuh"

#include <cuda_runtime.h>

namespace wck::set {

__host__ __device__ inline uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93u;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93u;
  return x ^ x >> 32;
}

__device__ inline size_t thread_index() { return size_t(blockIdx.x) * THREADS + threadIdx.x; }

struct Guide {
  uint32_t ranks;       // 0 without a usable sample, and then there is nothing else
  uint32_t *cells;      // how many there are; the sample decides
  uint64_t *knots;      // *cells + 1 of them, ascending
  uint32_t *knot_ranks; // from 0 to `ranks`

  __device__ bool covers(uint64_t key) const {
    return ranks > 0 && key >= knots[0] && key < knots[*cells];
  }

  // In [0, ranks).
  __device__ uint32_t rank(uint64_t key) const {
    uint32_t low = 0, high = __ldg(cells);
    uint64_t from = __ldg(knots + low), to = __ldg(knots + high);
    if (key < from || key >= to)
      return key < from ? 0 : ranks - 1;
    while (high - low > 1) { // from <= key < to
      const uint32_t middle = (low + high) / 2;
      const uint64_t knot = __ldg(knots + middle);
      if (knot <= key)
        low = middle, from = knot;
      else
        high = middle, to = knot;
    }
    const uint32_t first = __ldg(knot_ranks + low), width = __ldg(knot_ranks + high) - first;
    const float slope = __fdividef(float(width), float(to - from));
    return first + min(uint32_t(float(key - from) * slope), max(width, 1u) - 1);
  }
};

} // namespace wck::set
