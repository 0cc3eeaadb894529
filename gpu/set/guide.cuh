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

// The knots numbered `low` and `high`, between which a key lies: from <= key < to.
struct Span {
  uint32_t low, high;
  uint64_t from, to;

  // By evenly spaced knots, whose loads wait for memory together.
  template <uint32_t PROBES> __device__ void narrow(const uint64_t *knots, uint64_t key) {
    const uint32_t start = low, step = (high - low) / (PROBES + 1);
    uint64_t seen[PROBES];
#pragma unroll
    for (uint32_t i = 0; i < PROBES; i++)
      seen[i] = __ldg(knots + start + (i + 1) * step);
#pragma unroll
    for (uint32_t up = 0; up < PROBES; up++) {
      const uint32_t down = PROBES - 1 - up;
      if (seen[up] <= key)
        low = start + (up + 1) * step, from = seen[up];
      if (seen[down] > key)
        high = start + (down + 1) * step, to = seen[down];
    }
  }
};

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
    Span span = {0, __ldg(cells), __ldg(knots), 0};
    span.to = __ldg(knots + span.high);
    if (key < span.from || key >= span.to)
      return key < span.from ? 0 : ranks - 1;
    while (span.high - span.low > KNOT_PROBES)
      span.narrow<KNOT_PROBES>(knots, key);
    while (span.high - span.low > 1)
      span.narrow<1>(knots, key);
    const uint32_t first = __ldg(knot_ranks + span.low);
    const uint32_t width = __ldg(knot_ranks + span.high) - first;
    const float slope = __fdividef(float(width), float(span.to - span.from));
    return first + min(uint32_t(float(key - span.from) * slope), max(width, 1u) - 1);
  }
};

} // namespace wck::set
