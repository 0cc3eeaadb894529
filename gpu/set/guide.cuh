// What a sample says about the keys to come: an estimate of each key's rank. Quantiles of the
// sample bound cells of equal weight, and the rank is interpolated within a cell.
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
  uint64_t *knots; // cells + 1 of them, ascending
  uint32_t cells;  // 0 without a usable sample
  uint32_t ranks_per_cell;

  __host__ __device__ uint32_t ranks() const { return cells * ranks_per_cell; }

  __device__ bool covers(uint64_t key) const {
    return cells > 0 && key >= knots[0] && key < knots[cells];
  }

  // In [0, ranks()). There must be cells.
  __device__ uint32_t rank(uint64_t key) const {
    uint32_t low = 0, high = cells;
    uint64_t from = __ldg(knots + low), to = __ldg(knots + high);
    if (key < from || key >= to)
      return key < from ? 0 : ranks() - 1;
    while (high - low > 1) { // from <= key < to
      const uint32_t middle = (low + high) / 2;
      const uint64_t knot = __ldg(knots + middle);
      if (knot <= key)
        low = middle, from = knot;
      else
        high = middle, to = knot;
    }
    const float slope = __fdividef(float(ranks_per_cell), float(to - from));
    const auto within = uint32_t(float(key - from) * slope);
    return low * ranks_per_cell + min(within, ranks_per_cell - 1);
  }
};

// One key from each of `count` equal stretches, at a random place so that no period can hide.
static __global__ void pick_keys(const uint64_t *sample, size_t n, uint64_t *picks,
                                 uint32_t count) {
  const size_t i = thread_index();
  if (i >= count)
    return;
  const size_t stretch = n / count, longer = n % count;
  picks[i] = sample[i * stretch + i * longer / count + scramble(i + 1) % stretch];
}

// There are so few picks that each can count the ones before it.
static __global__ void place_knots(const uint64_t *picks, uint32_t count, Guide guide) {
  const size_t i = thread_index();
  if (i >= count)
    return;
  const uint64_t key = picks[i];
  uint32_t place = 0;
  for (uint32_t other = 0; other < count; other++) {
    const uint64_t rival = picks[other];
    place += rival < key || (rival == key && other < i);
  }
  const uint32_t last = count - 1, knot = (place * guide.cells + last - 1) / last;
  if (knot * last / guide.cells == place)
    guide.knots[knot] = key;
}

// Some keys lie beyond the least and the greatest pick. Without a margin they would crowd the two
// outer buckets, and the slowest lookup sets the time of a small batch. One thread.
static __global__ void widen_outer_cells(Guide guide) {
  uint64_t *const first = guide.knots, *const last = guide.knots + guide.cells;
  const uint64_t below = (first[1] - first[0]) / 4, above = (last[0] - last[-1]) / 4;
  *first -= min(below, *first);
  *last += min(above, UINT64_MAX - *last);
}

} // namespace wck::set
