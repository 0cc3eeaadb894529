// Writing out one level of a quiet list between two keys, in parallel.
//
// The range is cut into pieces at every few buckets and at every node of a higher, express level,
// so every piece is short however the keys lie. A thread counts its piece, and then writes it after
// the earlier ones. The nodes of the higher level are listed in the same way, from the top down.
// A very short range is written by one thread instead.
#pragma once

#include "../common/block_sort.cuh"
#include "../common/launch.cuh"
#include "../common/team.cuh"
#include "search.cuh"

namespace wck::set {

struct alignas(8) Place {
  uint32_t bucket; // 0 on an express level
  Link node;       // END at the end of the bucket

  __device__ bool operator==(Place other) const {
    return bucket == other.bucket && node == other.node;
  }
};

struct Listing {
  uint64_t first, last;
  unsigned level;
  uint64_t *keys;
  uint8_t *heights; // null, or else `counts` also describes the whole list
  size_t room;
  uint64_t *counts;
};

struct ListingState {
  TeamCounters team;
  Place ends[MAX_LEVELS][2];  // the range on each level: its first node, and the one after its last
  uint32_t sizes[MAX_LEVELS]; // its nodes on each express level, once that is listed
  uint32_t part_sizes[MAX_LISTING_PARTS];
  bool written; // the range was short
};

struct ListingSpace {
  ListingState *state;
  Place *cuts[2]; // the nodes of an express level, and of the next
  uint32_t *piece_sizes;
};

__host__ __device__ inline size_t most_pieces(const List &list) {
  return size_t(list.tall_nodes.size) + list.buckets / BUCKETS_PER_PIECE + 1;
}

// Visits nodes while `visit` returns true. It stops at a node, not at a key, so that the pieces of
// a damaged level still add up to what one walk along it would see. False if `visit` stopped it.
template <class Visit>
__device__ inline bool walk(const List &list, unsigned level, Place at, Place to, Visit visit) {
  while (!(at == to) && (at.node != END || at.bucket < to.bucket)) {
    if (at.node != END && !visit(at.node))
      return false;
    const Link *tower = at.node == END ? list.head(++at.bucket, level) : list.tower(at.node);
    at.node = tower[level] & ~MARK;
  }
  return true;
}

// Where the range begins on a level or, if `after`, where it has ended.
__device__ inline Place end_of_range(const List &list, const Listing &job, unsigned level,
                                     bool after) {
  if (after && job.last == UINT64_MAX)
    return {level < SHORT_LEVELS ? list.buckets - 1 : 0, END};
  Search<false> search(list, after ? job.last + 1 : job.first);
  search.descend(level);
  return {level < SHORT_LEVELS ? search.bucket : 0, search.next};
}

__device__ inline void write_node(const List &list, const Listing &job, size_t at, Link node) {
  Link *const tower = list.tower(node);
  job.keys[at] = *List::key_in(tower);
  if (job.heights)
    job.heights[at] = tower[job.level] & MARK ? 0 : uint8_t(height_of<false>(list, node));
}

__device__ inline void describe(const List &list, uint64_t *counts) {
  unsigned levels = list.levels;
  while (levels > SHORT_LEVELS && list.express[levels - 1] == END)
    levels--;
  counts[1] = levels;
  counts[2] = list.short_nodes.size - list.short_nodes.counts->spare() + list.tall_nodes.size -
              list.tall_nodes.counts->spare();
}

// True if the range was short enough for this thread to write it all.
__device__ inline bool write_if_short(const List &list, const Listing &job, Place from, Place to) {
  size_t count = 0;
  if (to.bucket - from.bucket > SHORT_RANGE || !walk(list, job.level, from, to, [&](Link node) {
        if (count < job.room)
          write_node(list, job, count, node);
        return ++count <= SHORT_RANGE;
      }))
    return false;
  job.counts[0] = count;
  return true;
}

// Two warps. The first takes the job's own level, and the second has two lanes for each higher one.
static __global__ void begin_listing(const List list, const Listing job, ListingState *state) {
  static_assert(2 * MAX_LEVELS <= WARP, "there are lanes for every level");
  follow_previous_kernel();
  const unsigned level = warp_id() == 0 ? job.level : lane_id() / 2, side = lane_id() % 2;
  const bool is_higher = level > job.level && level >= SHORT_LEVELS && level < list.levels;
  if (warp_id() == 0 ? lane_id() < 2 : is_higher)
    state->ends[level][side] = end_of_range(list, job, level, side);
  __syncwarp();
  if (threadIdx.x > 0)
    return;
  state->team.tickets = state->team.finished = 0;
  state->written = write_if_short(list, job, state->ends[level][0], state->ends[level][1]);
  if (job.heights)
    describe(list, job.counts);
}

// The pieces of the range on one level.
struct Pieces {
  const List &list;
  unsigned level;
  Place from, to;
  const Place *cuts; // the range's nodes on a higher level
  uint32_t cut_count;

  __device__ uint32_t count() const {
    return cut_count + (to.bucket - from.bucket) / BUCKETS_PER_PIECE + 1;
  }

  // The start of a piece, or the end of the range for count().
  __device__ Place start(uint32_t piece) const {
    if (piece == 0 || piece == count())
      return piece == 0 ? from : to;
    const auto piece_at = [&](uint32_t cut) {
      return cut + (cuts[cut].bucket - from.bucket) / BUCKETS_PER_PIECE + 1;
    };
    const uint32_t earlier =
        partition_point(cut_count, [&](uint32_t cut) { return piece_at(cut) < piece; });
    if (earlier < cut_count && piece_at(earlier) == piece)
      return cuts[earlier];
    const uint32_t bucket = from.bucket + (piece - earlier) * BUCKETS_PER_PIECE;
    return {bucket, list.head(bucket, level)[level]};
  }

  template <class Visit> __device__ void visit(uint32_t piece, Visit each) const {
    walk(list, level, start(piece), start(piece + 1), each);
  }
};

// The team calls write(place, node) for the first `room` nodes, and stores how many there are.
template <class Size, class Write>
__device__ inline void list_pieces(Team &team, const Pieces &range, const ListingSpace &space,
                                   size_t room, Size *size, Write write) {
  const uint32_t count = range.count();
  const auto each = uint32_t(pieces(count, MAX_LISTING_PARTS * THREADS) * THREADS);
  const auto parts = unsigned(pieces(count, each));
  team.step(parts, [&](unsigned part) {
    uint32_t total = 0;
    for (uint32_t piece = part * each + threadIdx.x; piece < min((part + 1) * each, count);
         piece += THREADS) {
      uint32_t nodes = 0;
      range.visit(piece, [&](Link) { return ++nodes, true; });
      total += space.piece_sizes[piece] = nodes;
    }
    total = block_scan<Sum<uint32_t>, THREADS>(total).total;
    if (threadIdx.x == 0)
      space.state->part_sizes[part] = total;
  });
  team.step(parts, [&](unsigned part) {
    uint32_t done = 0;
    for (unsigned other = threadIdx.x; other < part; other += THREADS)
      done += space.state->part_sizes[other];
    done = block_scan<Sum<uint32_t>, THREADS>(done).total;
    for (uint32_t first = part * each; first < min((part + 1) * each, count); first += THREADS) {
      const uint32_t piece = first + threadIdx.x;
      const uint32_t nodes = piece < count ? space.piece_sizes[piece] : 0;
      __syncthreads();
      const Scanned<uint32_t> scanned = block_scan<Sum<uint32_t>, THREADS>(nodes);
      uint32_t at = done + scanned.before;
      done += scanned.total;
      if (nodes > 0 && at < room)
        range.visit(piece, [&](Link node) { return write(at, node), ++at < room; });
    }
    if (part == parts - 1 && threadIdx.x == 0)
      *size = done;
  });
}

static __global__ void __launch_bounds__(THREADS, LISTING_BLOCKS)
    write_long_listing(const List list, const Listing job, const ListingSpace space) {
  follow_previous_kernel();
  ListingState &state = *space.state;
  if (state.written)
    return;
  Team team(&state.team, gridDim.x);
  Place *cuts = space.cuts[0], *next_cuts = space.cuts[1];
  uint32_t cut_count = 0;
  const auto pieces_of = [&](unsigned level) -> Pieces {
    return {list, level, state.ends[level][0], state.ends[level][1], cuts, cut_count};
  };
  for (unsigned level = list.levels - 1; level > job.level && level >= SHORT_LEVELS; level--) {
    if (state.ends[level][0] == state.ends[level][1])
      continue;
    list_pieces(team, pieces_of(level), space, list.tall_nodes.size, &state.sizes[level],
                [&](uint32_t at, Link node) {
                  const uint64_t *key = List::key_in(list.tower(node));
                  next_cuts[at] = {level == SHORT_LEVELS ? list.bucket_of(*key) : 0, node};
                });
    team.wait();
    cut_count = min(state.sizes[level], list.tall_nodes.size);
    exchange(cuts, next_cuts);
  }
  list_pieces(team, pieces_of(job.level), space, job.room, job.counts,
              [&](uint32_t at, Link node) { write_node(list, job, at, node); });
}

} // namespace wck::set
