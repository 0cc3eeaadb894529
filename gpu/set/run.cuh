// Appending. A run is the end of a batch, as far as it consists of inserts of ascending keys that
// all fall into one gap of one bucket, as new timestamps do. Threads would fight over that gap's
// links. But a run's nodes, heights and links all follow from each key's place in it, so it is
// written as a balanced list with plain stores, before the batch's other updates begin.
#pragma once

#include "../common/launch.cuh"
#include "../common/team.cuh"
#include "batch.cuh"
#include "search.cuh"

namespace wck::set {

struct RunState {
  bool likely; // the batch's last SHORTEST_RUN operations look like a run
  Count start; // its first operation
  uint32_t bucket;
  Link *before[MAX_LEVELS]; // the gap of the batch's last key, on each level
  Link next[MAX_LEVELS];
};

__device__ inline bool is_ascending_insert(const Batch &batch, size_t i) {
  return batch.ops[i] == INSERT && (i == batch.n - 1 || batch.keys[i] < batch.keys[i + 1]);
}

// One warp, while the list is quiet. A lane tests an operation, and then searches a level. False
// if the batch does not end in a run.
__device__ inline bool find_gap(const List &list, const Batch &batch, RunState &run) {
  static_assert(SHORTEST_RUN <= WARP && MAX_LEVELS <= WARP, "there are enough lanes");
  const size_t last = batch.n - 1;
  const unsigned lane = lane_id();
  if (list.variant != Variant::guided || batch.n < SHORTEST_RUN ||
      !__all_sync(ALL_LANES, is_ascending_insert(batch, last - lane % SHORTEST_RUN)))
    return false;
  Search<false> search(list, batch.keys[last]);
  if (list.bucket_of(batch.keys[batch.n - SHORTEST_RUN]) != search.bucket)
    return false;
  if (lane < list.levels) {
    search.descend(lane);
    run.before[lane] = search.before;
    run.next[lane] = search.next;
  }
  if (lane == 0)
    run.start = 0, run.bucket = search.bucket;
  return !__any_sync(ALL_LANES, search.found);
}

// The run's keys have consecutive positions, from a random one on so that even short runs have
// their share of tall nodes. A node is on each level whose spacing divides its position.
class Run {
public:
  __device__ Run(const List &in, const RunState &gap, size_t keys)
      : list(in), state(gap), first(scramble(*in.batches) % spacing(MAX_LEVELS) + 1),
        end(first + keys) {}

  __device__ bool has_nodes() const {
    return tall_before(end) <= list.tall_nodes.counts->stacked &&
           short_before(end) <= list.short_nodes.counts->stacked;
  }

  // One thread calls this.
  __device__ void take_nodes() const {
    list.tall_nodes.counts->asked = tall_before(end);
    list.short_nodes.counts->asked = short_before(end);
  }

  __device__ void link(size_t index, uint64_t key) const {
    const uint64_t position = first + index;
    const Link node = node_at(position);
    Link *const tower = list.tower(node);
    *List::key_in(tower) = key;
    for (unsigned level = 0; level < list.room_in(node); level++) {
      const uint64_t step = spacing(level);
      if (level >= list.levels || (position & (step - 1)) != 0) {
        tower[level] = ABSENT;
        continue;
      }
      tower[level] = position + step < end ? node_at(position + step) : state.next[level];
      if (index < step)
        state.before[level][level] = node;
    }
  }

private:
  __device__ static uint64_t spacing(unsigned level) {
    return uint64_t(1) << level * PROMOTION_BITS;
  }

  __device__ uint64_t tall_before(uint64_t position) const {
    return (position - 1) / spacing(SHORT_LEVELS) - (first - 1) / spacing(SHORT_LEVELS);
  }
  __device__ uint64_t short_before(uint64_t position) const {
    return position - first - tall_before(position);
  }

  __device__ Link node_at(uint64_t position) const {
    return position % spacing(SHORT_LEVELS) == 0 ? list.tall_nodes.nth(tall_before(position))
                                                 : list.short_nodes.nth(short_before(position));
  }

  const List &list;
  const RunState &state;
  const uint64_t first, end;
};

// The team links the batch's run, if it has one. Returns how many operations come before it.
__device__ inline size_t link_run(Team &team, const List &list, const Batch &batch,
                                  RunState &state) {
  constexpr unsigned PART = THREADS * RUN_ITEMS;
  if (!state.likely)
    return batch.n;
  Link *const before = state.before[0];
  const uint64_t least = list.is_head(before) ? 0 : *List::key_in(before) + 1;
  team.step(unsigned(pieces(batch.n, PART)), [&](unsigned part) {
    const size_t first = size_t(part) * PART, end = lesser(first + PART, batch.n);
    Count start = 0;
    for (size_t i = first + threadIdx.x; i < end; i += THREADS)
      if (batch.keys[i] < least || !is_ascending_insert(batch, i) ||
          list.bucket_of(batch.keys[i]) != state.bucket)
        start = i + 1;
    if (start > 0 && start > read<true>(&state.start))
      atomicMax(&state.start, start);
  });
  team.wait();
  const size_t start = state.start;
  const Run run(list, state, batch.n - start);
  if (!run.has_nodes())
    return batch.n;
  team.step(unsigned(pieces(batch.n - start, PART)), [&](unsigned part) {
    const size_t first = start + size_t(part) * PART, end = lesser(first + PART, batch.n);
    for (size_t i = first + threadIdx.x; i < end; i += THREADS) {
      run.link(i - start, batch.keys[i]);
      batch.results[i] = YES;
    }
    if (part == 0 && threadIdx.x == 0)
      run.take_nodes();
  });
  return start;
}

} // namespace wck::set
