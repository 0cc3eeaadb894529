// Making a guide from a sample. Some of its keys are picked and sorted. Every so many become knots,
// and so do those at the edge of a cluster: a cell that spanned the gap between two clusters would
// give nearly all its ranks to that gap.
#pragma once

#include "../common/block_sort.cuh"
#include "../common/look_back.cuh"
#include "../common/order_key.cuh"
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

// How far a cluster may be expected to reach beyond its last pick. Without that margin, the keys
// there would crowd one bucket, and the slowest lookup sets the time of a small batch.
struct Margin {
  uint64_t width; // in keys
  uint32_t gaps;  // in the cluster's mean gap between picks
};

// The margin above sorted pick `i`, or with `upward` false below it. None unless it is at an edge.
__device__ inline Margin margin_of(Picks sorted, uint32_t ranks, uint32_t i, bool upward) {
  if (i >= sorted.count)
    return {};
  // Turned over if need be, so that the cluster lies below the pick.
  const auto key = [&](uint32_t at) {
    return upward ? sorted.keys[at] : ~sorted.keys[sorted.count - 1 - at];
  };
  const uint32_t edge = upward ? i : sorted.count - 1 - i;
  const auto extent = [&](uint32_t down) { return key(edge) - key(edge - down); };
  const bool outermost = edge == sorted.count - 1;
  const uint64_t gap = (outermost ? UINT64_MAX : key(edge + 1)) - key(edge);
  uint32_t taken = 0; // gaps of the cluster, from the pick down
  const auto ends_cluster = [&](uint64_t width) {
    return extent(taken) > 0 && (width >> (EDGE_BITS / min(taken, EDGE_PICKS))) > extent(taken);
  };
  const auto take_gaps = [&](uint32_t most) {
    while (taken < min(edge, most) && !ends_cluster(extent(taken + 1)))
      taken++;
  };
  take_gaps(EDGE_PICKS);
  if (outermost ? extent(taken) == 0 : !ends_cluster(gap))
    return {};
  take_gaps(MARGIN_PICKS);
  const uint64_t mean = (extent(taken) - 1) / taken + 1, room = outermost ? gap : gap / 2;
  // The more keys a pick stands for, the more it costs to leave some of them out.
  const uint32_t wanted = MARGIN_GAPS * bit_width(ranks / sorted.count + 1);
  const uint64_t width = mean > room / wanted ? room : mean * wanted;
  return {width, uint32_t(pieces(width, mean))};
}

// A thread for each pick. `total` starts as zero.
static __global__ void sum_margins(Picks sorted, uint32_t ranks, uint32_t *total) {
  const auto i = uint32_t(thread_index());
  if (const uint32_t gaps =
          margin_of(sorted, ranks, i, true).gaps + margin_of(sorted, ranks, i, false).gaps)
    atomicAdd(total, gaps);
}

// A thread for each pick. No margin passes the middle of its gap, so the knots ascend. A margin's
// gaps get ranks like those between picks, so that a cluster with few picks is not squeezed.
static __global__ void place_knots(Picks sorted, Guide guide, const uint32_t *margin_gaps,
                                   Chain chain) {
  const unsigned tile = claim_tile(chain);
  const uint32_t i = tile * THREADS + threadIdx.x, last = sorted.count - 1;
  const uint32_t step = max(PICKS_PER_CELL, last / MAX_CELLS + 1);
  const Margin above = margin_of(sorted, guide.ranks, i, true);
  const Margin below = margin_of(sorted, guide.ranks, i, false);
  const bool is_knot = i <= last && (i % step == 0 || i == last || above.gaps + below.gaps > 0);
  // One scan counts the knots in its low half, and the margins' gaps in its high half.
  const auto sums =
      block_scan<Sum<uint64_t>, THREADS>(uint64_t(above.gaps + below.gaps) << 32 | is_knot);
  const uint64_t before =
      look_back<Sum<uint64_t>, uint64_t>(chain, tile, sums.total, 0, false) + sums.before;
  const auto at = uint32_t(before);
  if (is_knot) {
    // The margins' gaps are scaled down if together they would exceed their share.
    const uint64_t all = max(*margin_gaps, 1u), counted = min(*margin_gaps, MARGIN_SHARE * last);
    const uint64_t place = i + ((before >> 32) + above.gaps) * counted / all;
    guide.knots[at] = sorted.keys[i] + above.width - below.width;
    guide.knot_ranks[at] = uint32_t(place * guide.ranks / (last + counted));
  }
  if (i == last)
    *guide.cells = at;
}

} // namespace wck::set
