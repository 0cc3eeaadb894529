// Writing out one level of a quiet list between two keys, in parallel.
//
// The range is cut at even steps of buckets and at even steps of express nodes, so every piece is
// short however the keys lie. A thread counts its piece, and then writes it after the earlier ones.
#pragma once

#include "search.cuh"

namespace wck::set {

struct Place {
  uint32_t bucket; // 0 on an express level
  Link node;       // END at the end of the bucket
};

struct Piece {
  Place from, to;
  uint64_t count;
};

struct Listing {
  uint64_t first, last;
  unsigned level;
  uint64_t *keys;
  uint8_t *heights; // null, or else `counts` also describes the whole list
  size_t room;
  uint64_t *counts;
};

struct Cuts {
  uint32_t count;                    // of each kind
  uint64_t *by_buckets, *by_express; // ascending
  Piece *pieces;                     // one from each cut

  // The cut at that place among both kinds.
  __device__ uint64_t operator[](uint32_t place) const {
    uint32_t low = place > count ? place - count : 0, high = min(place, count);
    while (low < high) { // how many of the earlier ones are `by_buckets`
      const uint32_t middle = (low + high) / 2;
      if (by_buckets[middle] <= by_express[place - 1 - middle])
        low = middle + 1;
      else
        high = middle;
    }
    return min(low < count ? by_buckets[low] : UINT64_MAX,
               place - low < count ? by_express[place - low] : UINT64_MAX);
  }
};

__device__ inline Place place_of(const List &list, uint64_t key, unsigned level) {
  Search<false> search(list, key);
  search.descend(level);
  return {level < SHORT_LEVELS ? search.bucket : 0, search.next};
}

__device__ inline Place place_after(const List &list, uint64_t key, unsigned level) {
  if (key < UINT64_MAX)
    return place_of(list, key + 1, level);
  return {level < SHORT_LEVELS ? list.buckets - 1 : 0, END};
}

// Visits nodes while `visit` returns true. It stops at a node, not at a key, so that the pieces of
// a damaged level still add up to what one walk along it would see.
template <class Visit>
__device__ inline void walk(const List &list, unsigned level, Place at, Place to, Visit visit) {
  while (at.bucket != to.bucket || at.node != to.node) {
    if (at.node == END && at.bucket >= to.bucket)
      return;
    if (at.node != END && !visit(at.node))
      return;
    const Link *tower = at.node == END ? list.head(++at.bucket, level) : list.tower(at.node);
    at.node = tower[level] & ~MARK;
  }
}

__device__ inline uint64_t count_nodes(const List &list, unsigned level, Place from, Place to) {
  uint64_t count = 0;
  walk(list, level, from, to, [&](Link) { return ++count, true; });
  return count;
}

__device__ inline uint64_t bucket_cut(const List &list, const Listing &job, size_t i, size_t cuts) {
  const uint32_t first = list.bucket_of(job.first);
  const uint64_t wanted = first + (list.bucket_of(job.last) - first + 1) * i / cuts;
  uint64_t low = job.first, high = wanted == first ? low : job.last;
  while (low < high) {
    const uint64_t middle = low + (high - low) / 2;
    if (list.bucket_of(middle) < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// Uses the highest level that has about as many nodes in the range as there are cuts.
__device__ inline uint64_t express_cut(const List &list, const Listing &job, size_t i,
                                       size_t cuts) {
  uint64_t cut = job.first;
  for (unsigned level = list.levels; i > 0 && level-- > SHORT_LEVELS;) {
    const Place from = place_of(list, job.first, level), to = place_after(list, job.last, level);
    const uint64_t count = count_nodes(list, level, from, to);
    if (2 * count < cuts && level > SHORT_LEVELS)
      continue;
    uint64_t steps = count * i / cuts;
    walk(list, level, from, to, [&](Link node) {
      cut = *List::key_in(list.tower(node));
      return steps-- > 0;
    });
    break;
  }
  return cut;
}

static __global__ void __launch_bounds__(THREADS)
    choose_cuts(const List list, const Listing job, const Cuts cuts) {
  const size_t i = thread_index();
  if (i >= cuts.count)
    return;
  cuts.by_buckets[i] = bucket_cut(list, job, i, cuts.count);
  cuts.by_express[i] = express_cut(list, job, i, cuts.count);
}

static __global__ void __launch_bounds__(THREADS)
    count_pieces(const List list, const Listing job, const Cuts cuts) {
  const auto i = uint32_t(thread_index());
  if (i >= 2 * cuts.count)
    return;
  const Place from = place_of(list, cuts[i], job.level);
  const Place to = i + 1 < 2 * cuts.count ? place_of(list, cuts[i + 1], job.level)
                                          : place_after(list, job.last, job.level);
  cuts.pieces[i] = {from, to, count_nodes(list, job.level, from, to)};
}

__device__ inline void describe(const List &list, uint64_t *counts) {
  unsigned levels = list.levels;
  while (levels > SHORT_LEVELS && list.express[levels - 1] == END)
    levels--;
  counts[1] = levels;
  counts[2] = list.short_nodes.size - list.short_nodes.counts->spare() + list.tall_nodes.size -
              list.tall_nodes.counts->spare();
}

static __global__ void __launch_bounds__(THREADS)
    write_pieces(const List list, const Listing job, const Cuts cuts) {
  const size_t i = thread_index(), pieces = 2 * size_t(cuts.count);
  uint64_t earlier = 0;
  for (size_t other = threadIdx.x; other < i; other += THREADS) // those of earlier blocks
    earlier += cuts.pieces[other].count;
  uint64_t at = block_scan<Sum<uint64_t>, THREADS>(earlier).total;
  __syncthreads();
  const Piece piece = i < pieces ? cuts.pieces[i] : Piece{};
  at += block_scan<Sum<uint64_t>, THREADS>(piece.count).before;
  if (i == pieces - 1) {
    job.counts[0] = at + piece.count;
    if (job.heights)
      describe(list, job.counts);
  }
  walk(list, job.level, piece.from, piece.to, [&](Link node) {
    if (at >= job.room)
      return false;
    Link *const tower = list.tower(node);
    job.keys[at] = *List::key_in(tower);
    if (job.heights)
      job.heights[at] = tower[job.level] & MARK ? 0 : uint8_t(height_of<false>(list, node));
    return ++at, true;
  });
}

} // namespace wck::set
