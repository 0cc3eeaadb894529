// Top-k with one block for each row. The block samples its row, lists the survivors in shared
// memory during one read, and selects among them. If the sample has misled it, or there is none, it
// selects among the whole row: in shared memory if that has room, and else with a read for each
// digit until the candidates fit, and one more.
#pragma once

#include "block_top.cuh"
#include "entries.cuh"
#include "sample.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned TOP_THREADS = 64;
#else
constexpr unsigned TOP_THREADS = 1024;
#endif

// The bound, from the least key of each thread's group. Its ties are limited if the sample has
// many.
template <class K, class C>
__device__ inline Bound<K, C> choose_bound(K least, Sample sample, C k) {
  const unsigned slack = Sample::slack(sample.taken);
  const auto cut = find_cut<K>(KeyOfEachThread<Word<K>>{least}, blockDim.x, sample.taken,
                               sample.taken + slack, true);
  return {K(cut.range.most), cut.through > sample.taken + 2 * slack ? k : 0};
}

// Returns how many survivors there are, or 0 if they are too few or too many.
template <class K>
__device__ inline unsigned list_survivors(Input<K> row, Sample sample, const BlockTop<K> &top) {
  __shared__ SurvivorCounts<unsigned> counts;
  if (threadIdx.x == 0)
    counts = {};
  const K least = sample.least_key(row, threadIdx.x, 0, 1);
  Filter<K, unsigned> filter(row, warp_id(), blockDim.x / WARP);
  const auto store = [&](unsigned slot, K bits, unsigned place) {
    top.add_candidate(slot, row.codec.key(bits), place);
  };
  filter.run(choose_bound(least, sample, top.k), &counts.ties, [&](unsigned count) {
    const unsigned first = add_for_warp(&counts.listed, count);
    return Slots<decltype(store)>{store, first, first + count <= top.layout.room};
  });
  __syncthreads();
  return counts.listed >= top.k && counts.listed <= top.layout.room ? counts.listed : 0;
}

template <class K>
__global__ void __launch_bounds__(TOP_THREADS, 1)
    top_of_whole_rows(TopCall<K> call, Sample sample, TopLayout layout) {
  const List<K> row = {call.in[blockIdx.x].bits, {}};
  SharedMemory memory = SharedMemory::of_block();
  BlockTop<K> top(memory, unsigned(call.k), blockDim.x, layout);
  const unsigned listed =
      sample.taken > 0 ? list_survivors<K>({row.bits, call.n, call.codec}, sample, top) : 0;
  top.run(listed, row, unsigned(call.n), call.codec, call.out[blockIdx.x]);
}

} // namespace wck
