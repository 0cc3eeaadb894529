// Top-k with a team of blocks for each row, for rows that are too few to fill the device.
//
// One kernel takes the sample. In the next, every block derives the same bound from it and filters
// its share of the row into one list. If that gets fewer than k survivors, or more than there is
// room for, the team finds an exact bound by radix selection over the row, and filters again. Then
// one block selects among the survivors, or else they are left for a radix sort.
#pragma once

#include "../common/team.cuh"
#include "whole_rows.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned SAMPLE_THREADS = 32, LEAST_STAGED = 24;
#else
constexpr unsigned SAMPLE_THREADS = 256, LEAST_STAGED = 2048;
#endif

// Sorting an element costs about as much as reading so many. So one more read of the row pays while
// a cut leaves over n / READS_PER_SORT survivors too many.
constexpr size_t READS_PER_SORT = 24;

// Starts as zeros.
template <class K> struct RowState {
  TeamCounters team;
  SurvivorCounts<Count> sampled, exact;
  Count digits[pieces(KEY_BITS<K>, CUT_BITS)][CUT_BINS];
};

// Where a block gathers survivors.
template <class K>
__host__ __device__ inline List<K> take_staged(SharedMemory &memory, unsigned room) {
  return {memory.take<K>(room), {memory.take<uint64_t>(room), true}};
}

template <class K> struct Split {
  unsigned parts; // and blocks, of one row
  Sample sample;
  unsigned staging; // survivors that a block has room for
  bool selects;     // one block finishes, with this layout
  TopLayout layout;
  K *group_keys; // [row][group]
  const K *kth;  // if not null, the bits of the k-th element, which take the sample's place
  RowState<K> *states;
  Rows<K> survivors;

  size_t shared_bytes(size_t k) const {
    SharedMemory memory;
    take_staged<K>(memory, staging);
    return greater(memory.bytes(), BlockTop<K>::bytes(k, TOP_THREADS, layout));
  }

  // The lanes that share one group of the sample.
  __host__ __device__ unsigned lanes() const { return lesser(sample.members, WARP); }

  // From the end of the first filter on.
  __device__ bool sample_served(size_t row, size_t k) const {
    const Count listed = states[row].sampled.listed;
    return listed >= k && listed <= sample.room;
  }
  __device__ size_t survivor_count(size_t row, size_t k) const {
    return sample_served(row, k) ? states[row].sampled.listed : states[row].exact.listed;
  }
};

template <class K> __global__ void sample_rows(TopCall<K> call, Split<K> split, Zeroed zeroed) {
  follow_previous_kernel();
  zeroed.clear();
  if (split.sample.taken == 0)
    return;
  const unsigned lanes = split.lanes(), group = unsigned(grid_thread()) / lanes;
  const Input<K> row = {call.in[group / TOP_THREADS].bits, call.n, call.codec};
  Word<K> least = split.sample.least_key(row, group % TOP_THREADS, lane_id() % lanes, lanes);
  for (int distance = 1; distance < int(lanes); distance *= 2)
    least = lesser(least, __shfl_xor_sync(ALL_LANES, least, distance));
  if (lane_id() % lanes == 0)
    split.group_keys[group] = K(least);
}

// A block reads neighbouring tiles, unless there are so few that the last blocks would get none.
template <class K>
__device__ inline Filter<K, size_t> filter_of(Input<K> row, unsigned part, unsigned parts) {
  constexpr unsigned WARPS = TOP_THREADS / WARP;
  const bool are_few = row.n * sizeof(K) < size_t(parts) * TOP_THREADS * FILTER_ROWS * VECTOR_BYTES;
  return {row, are_few ? warp_id() * parts + part : part * WARPS + warp_id(), parts * WARPS};
}

// The block adds the survivors of its share to `list`. They gather in shared memory while they fit,
// which spares the row's counter an atomic for every few of them.
template <class K>
__device__ inline void filter_part(Filter<K, size_t> &filter, Bound<K, Count> bound,
                                   SurvivorCounts<Count> *counts, List<K> list, size_t room,
                                   unsigned staging) {
  __shared__ unsigned asked, refused_from;
  __shared__ Count flushed_to;
  SharedMemory memory = SharedMemory::of_block();
  const List<K> staged = take_staged<K>(memory, staging);
  if (threadIdx.x == 0)
    asked = 0;
  __syncthreads();
  filter.run(bound, &counts->ties, [&](unsigned count) {
    const unsigned slot = add_for_warp(&asked, count);
    if (slot + count <= staging)
      return staged.from(slot);
    if (slot <= staging && lane_id() == 0)
      refused_from = slot;
    const Count first = add_for_warp(&counts->listed, count);
    return first + count <= room ? list.from(first) : List<K>{};
  });
  __syncthreads();
  const unsigned count = asked <= staging ? asked : refused_from;
  if (threadIdx.x == 0)
    flushed_to = atomicAdd(&counts->listed, Count(count));
  __syncthreads();
  if (flushed_to + count <= room)
    for (unsigned i = threadIdx.x; i < count; i += TOP_THREADS)
      list.set(flushed_to + i, staged.bits[i], staged.indices[i]);
}

// Radix selection by the team: a cut that holds the row's k-th key, and is within `limit`.
template <class K>
__device__ inline Cut<Word<K>, Count> find_exact_cut(Team &team, unsigned parts, Input<K> row,
                                                     size_t k, size_t limit, RowState<K> &state) {
  Cut<Word<K>, Count> cut = {{0, LAST_KEY<K>}, 0, row.n};
  const size_t each = pieces(pieces(row.n, parts), TOP_THREADS) * TOP_THREADS;
  for (unsigned pass = 0; !cut.is_within(limit); pass++) {
    team.step(unsigned(pieces(row.n, each)), [&](unsigned part) {
      const GlobalKeys<K> share(
          {row.bits + part * each, lesser(each, row.n - part * each), row.codec});
      CutCounts::clear();
      __syncthreads();
      CutCounts::add(share, cut.range);
      for (unsigned bin = threadIdx.x; bin < CUT_BINS; bin += TOP_THREADS)
        if (const unsigned count = CutCounts::bins()[bin])
          atomicAdd(&state.digits[pass][bin], Count(count));
    });
    team.wait();
    cut.narrow(static_cast<const Count *>(state.digits[pass]), k);
  }
  return cut;
}

template <class K>
__global__ void __launch_bounds__(TOP_THREADS, 1)
    top_of_split_rows(TopCall<K> call, Split<K> split) {
  follow_previous_kernel();
  const unsigned index = blockIdx.x / split.parts;
  const Input<K> row = {call.in[index].bits, call.n, call.codec};
  const size_t room = split.sample.room;
  const K least = split.sample.taken > 0 ? split.group_keys[index * TOP_THREADS + threadIdx.x] : 0;
  RowState<K> &state = split.states[index];
  Team team(&state.team, split.parts);

  if (split.sample.taken > 0 || split.kth)
    team.step(split.parts, [&](unsigned part) {
      Filter<K, size_t> filter = filter_of(row, part, split.parts);
      const Bound<K, Count> bound = split.kth ? Bound<K, Count>{call.codec.key(*split.kth), call.k}
                                              : choose_bound(least, split.sample, Count(call.k));
      filter_part(filter, bound, &state.sampled, split.survivors[index], room, split.staging);
    });
  team.wait();
  if (!split.sample_served(index, call.k)) {
    const size_t limit = split.selects ? room : lesser(room, call.k + row.n / READS_PER_SORT);
    const auto cut = find_exact_cut(team, split.parts, row, call.k, limit, state);
    team.step(split.parts, [&](unsigned part) {
      Filter<K, size_t> filter = filter_of(row, part, split.parts);
      filter_part(filter, {K(cut.range.most), cut.through > limit ? call.k - cut.before : 0},
                  &state.exact, split.survivors[index], room, split.staging);
    });
  }
  if (split.selects && team.has_last_part()) {
    SharedMemory memory = SharedMemory::of_block();
    BlockTop<K>(memory, unsigned(call.k), TOP_THREADS, split.layout)
        .run(0, split.survivors[index], unsigned(split.survivor_count(index, call.k)), call.codec,
             call.out[index]);
  }
}

} // namespace wck
