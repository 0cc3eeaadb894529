// Making a guide from a sample. Some of its keys are picked and sorted. Every so many become knots,
// and so do those at the edge of a cluster: a cell that spanned the gap between two clusters would
// give nearly all its ranks to that gap.
#pragma once

#include "../common/block_sort.cuh"
#include "../common/look_back.cuh"
#include "guide.cuh"

namespace wck::set {

struct Picks {
  uint64_t *keys;
  uint32_t count; // at least 2
};

// One key from each of picks.count equal stretches, at a random place so that no period can hide.
// Each block sorts its own.
static __global__ void pick_keys(const uint64_t *sample, size_t n, Picks picks) {
  __shared__ uint64_t keys[SORTED_TOGETHER];
  const uint32_t first = blockIdx.x * SORTED_TOGETHER;
  const uint32_t count = min(picks.count - first, SORTED_TOGETHER);
  const size_t stretch = n / picks.count, longer = n % picks.count;
  for (size_t i = first + threadIdx.x; i < first + count; i += THREADS)
    keys[i - first] = sample[i * stretch + i * longer / picks.count + scramble(i + 1) % stretch];
  block_sort(keys, count);
  for (uint32_t i = threadIdx.x; i < count; i += THREADS)
    picks.keys[first + i] = keys[i];
}

// Each pick counts those before it in every block's sorted part.
static __global__ void merge_picks(Picks picks, uint64_t *sorted) {
  const size_t i = thread_index();
  if (i >= picks.count)
    return;
  const uint64_t key = picks.keys[i];
  uint32_t place = 0;
  for (uint32_t first = 0; first < picks.count; first += SORTED_TOGETHER)
    place += partition_point(min(picks.count - first, SORTED_TOGETHER), [&](uint32_t at) {
      const uint64_t other = picks.keys[first + at];
      return other < key || (other == key && first + at < i);
    });
  sorted[place] = key;
}

// If sorted pick `i` is the last of a cluster, or with `upward` false the first, this returns how
// far the cluster may be expected to reach beyond it, and otherwise 0. Without that margin, the
// keys there would crowd one bucket, and the slowest lookup sets the time of a small batch.
__device__ inline uint64_t margin_of(Picks sorted, uint32_t i, bool upward) {
  // Turned over if need be, so that the cluster lies below the pick.
  const auto key = [&](uint32_t at) {
    return upward ? sorted.keys[at] : ~sorted.keys[sorted.count - 1 - at];
  };
  const uint32_t edge = upward ? i : sorted.count - 1 - i;
  const bool outermost = edge == sorted.count - 1;
  const uint64_t gap = (outermost ? UINT64_MAX : key(edge + 1)) - key(edge);
  uint32_t gaps = min(edge, EDGE_PICKS);
  const uint64_t near = key(edge) - key(edge - gaps);
  if (near == 0 || (!outermost && (gaps < EDGE_PICKS || gap / EDGE_RATIO <= near)))
    return 0;
  while (gaps < min(edge, MARGIN_PICKS) &&
         (key(edge - gaps) - key(edge - gaps - 1)) / EDGE_RATIO <= near)
    gaps++;
  const uint64_t mean = (key(edge) - key(edge - gaps) - 1) / gaps + 1;
  return min(mean, gap / 2 / MARGIN_GAPS) * MARGIN_GAPS;
}

// A thread for each pick. No margin passes the middle of its gap, so the knots ascend.
static __global__ void place_knots(Picks sorted, Guide guide, Chain chain) {
  const unsigned tile = claim_tile(chain);
  const uint32_t i = tile * THREADS + threadIdx.x, last = sorted.count - 1;
  const uint32_t step = max(PICKS_PER_CELL, last / MAX_CELLS + 1);
  const uint64_t above = i <= last ? margin_of(sorted, i, true) : 0;
  const uint64_t below = i <= last ? margin_of(sorted, i, false) : 0;
  const bool is_knot = i <= last && (i % step == 0 || i == last || above > 0 || below > 0);
  const Scanned<uint32_t> knots = block_scan<Sum<uint32_t>, THREADS>(uint32_t(is_knot));
  const uint32_t at = look_back<Sum<uint32_t>>(chain, tile, knots.total, 0u, false) + knots.before;
  if (is_knot) {
    guide.knots[at] = sorted.keys[i] + above - below;
    guide.knot_ranks[at] = uint32_t(uint64_t(i) * guide.ranks / last);
  }
  if (i == last)
    *guide.cells = at;
}

} // namespace wck::set
