// The host's side of top-k: which kernels a call takes, by its sizes alone. Every choice that
// depends on the data is made on the device, so a call only queues work.
#pragma once

#include "../common/radix_sort.cuh"
#include "all_pairs.cuh"
#include "block_plan.cuh"
#include "largest.cuh"
#include "split_rows.cuh"

namespace wck {

constexpr size_t MAX_ELEMENTS = size_t(1) << 48;

// The lists of a radix sort, for each row.
template <class K> struct SortedRows {
  Rows<K> from, odd, even, to;
  size_t n, k;
};

// If there is a split, a row has as many elements as that left survivors.
template <class K, class Index>
__global__ void __launch_bounds__(RADIX_THREADS, 1)
    sort_rows(RadixSort<K, Index> sort, SortedRows<K> rows, Split<K> split) {
  follow_previous_kernel();
  const unsigned row = blockIdx.x / sort.parts;
  Team team = sort.own_team();
  sort.run(team, row,
           {rows.from[row], rows.odd[row], rows.even[row], rows.to[row],
            split.states ? split.survivor_count(row, rows.k) : rows.n, rows.k});
}

// One call. `Index` can hold every index of a row.
template <class K, class Index> class TopPlan {
public:
  // With `kth`, the call has one row, and the caller's earlier work stores its k-th element there.
  TopPlan(Scratch &memory, Device gpu, TopCall<K> wanted, bool has_kth = false)
      : scratch(memory), device(gpu), call(wanted), block(gpu, wanted) {
    const bool needs_sort = call.sorted && !block.sorts;
    const size_t parts =
        parts_of_row(multiprocessors(), pieces(call.n * sizeof(K), LEAST_PART_BYTES));
    if (has_kth)
      plan_split(parts, Sample::none(lesser(2 * call.k, call.n)));
    else if (call.k == 1)
      plan_largest();
    else if (all_pairs_pay())
      all_pairs = all_pairs_grid();
    else if (needs_sort &&
             (call.k > call.n / SORT_ALL_SHARE || call.rows * call.n <= SORT_ALL_UP_TO))
      plan_sort(call.in, call.n, take(call.n));
    else if (parts == 1 || (!splitting_pays(parts) && block.holds_a_row()))
      plan_whole(needs_sort);
    else
      plan_split(parts, split_sample());
  }

  cudaError_t run(cudaStream_t stream, const K *kth = nullptr) {
    split.kth = kth;
    if (all_pairs.threads > 0)
      return launch(compare_all_pairs<K>, all_pairs, stream, call);
    if (largest_parts > 0)
      return run_largest(stream);
    if (split.parts > 0)
      WCK_TRY(run_split(stream));
    else if (zeroed.count > 0)
      WCK_TRY(cudaMemsetAsync(zeroed.words, 0, zeroed.count * sizeof(uint32_t), stream));
    if (whole.threads > 0)
      WCK_TRY(run_whole(stream));
    if (sort.parts == 0)
      return cudaSuccess;
    const Grid grid = sort.grid(call.rows);
    WCK_TRY(allow(sort_rows<K, Index>, grid));
    return split.parts > 0
               ? launch_dependent(sort_rows<K, Index>, grid, stream, sort, sorted_rows, split)
               : launch(sort_rows<K, Index>, grid, stream, sort, sorted_rows, split);
  }

private:
  size_t multiprocessors() const { return size_t(device.multiprocessors); }
  Rows<K> take(size_t room) { return take_rows<K>(scratch, call.rows, room, sizeof(Index) == 8); }

  template <class Kernel> cudaError_t allow(Kernel *kernel, Grid grid) const {
    return grid.shared_bytes <= SHARED_BYTES_WITHOUT_OPT_IN
               ? cudaSuccess
               : allow_shared(kernel, device.dynamic_shared_bytes());
  }

  // A row's share of `blocks`, up to the `useful` ones. A part counts its elements in 32 bits.
  size_t parts_of_row(size_t blocks, size_t useful) const {
    return greater(lesser(blocks / call.rows, useful), pieces(call.n, size_t(1) << 31));
  }

  Sample split_sample() const {
    const size_t shared = greater(SPLIT_SAMPLES / call.rows, SPLIT_SAMPLES / 8);
    return Sample::of(call.n, call.k, TOP_THREADS, 1,
                      greater(lesser(shared, call.n / 8), call.n / SPLIT_STRIDE));
  }

  bool splitting_pays(size_t parts) const {
    return (call.n - call.n / parts) * sizeof(K) >= SPLIT_FROM_BYTES + 2 * SPLIT_FROM_BYTES / parts;
  }

  bool all_pairs_pay() const {
    const size_t budget =
        PAIRS_BUDGET + (call.sorted ? call.k * sizeof(K) / SORTED_BYTES_PER_STEP : 0);
    return call.n * sizeof(Word<K>) <= SHARED_BYTES_WITHOUT_OPT_IN &&
           pieces(all_pairs_grid().blocks, multiprocessors()) * (call.n + PAIRS_START_UP) <= budget;
  }

  Grid all_pairs_grid() const {
    SharedMemory memory;
    take_row<K>(memory, call.n);
    return {call.rows * pieces(call.n, WARP), block.threads_for(call.n), memory.bytes()};
  }

  void plan_largest() {
    const size_t useful =
        call.n <= LARGEST_ALONE_UP_TO ? 1 : pieces(call.n, LARGEST_THREADS * LOADS_IN_FLIGHT);
    const size_t parts = parts_of_row(multiprocessors() * LARGEST_RESIDENT, useful);
    largest_each = pieces(pieces(call.n, parts), LARGEST_THREADS) * LARGEST_THREADS;
    largest_parts = unsigned(pieces(call.n, largest_each));
    largest_of_parts = largest_parts > 1 ? take(largest_parts) : call.out;
  }

  cudaError_t run_largest(cudaStream_t stream) const {
    const unsigned threads =
        largest_parts > 1 ? LARGEST_THREADS : lesser(block.threads_for(call.n), LARGEST_THREADS);
    WCK_TRY(launch(find_largest<K>, {call.rows * largest_parts, threads}, stream, call.in, call.n,
                   call.codec, largest_parts, largest_each, largest_of_parts));
    if (largest_parts == 1)
      return cudaSuccess;
    return launch_dependent(find_largest<K>,
                            {call.rows, lesser(block.threads_for(largest_parts), LARGEST_THREADS)},
                            stream, largest_of_parts, size_t(largest_parts), call.codec, 1u,
                            size_t(largest_parts), call.out);
  }

  void plan_whole(bool needs_sort) {
    whole = block.whole_rows();
    whole_call = call;
    if (needs_sort) {
      whole_call.out = take(call.k);
      plan_sort(whole_call.out, call.k, whole_call.out);
    }
  }

  cudaError_t run_whole(cudaStream_t stream) const {
    const Grid grid = {call.rows, whole.threads, block.bytes(whole.threads, whole.layout)};
    WCK_TRY(allow(top_of_whole_rows<K>, grid));
    return launch(top_of_whole_rows<K>, grid, stream, whole_call, whole.sample, whole.layout);
  }

  void plan_split(size_t parts, Sample sample) {
    const bool prefers_exact =
        !call.sorted && call.k > EXACT_FROM && call.rows * call.n * sizeof(K) <= CACHED_BYTES;
    const bool selects =
        sample.room <= BLOCK_SELECTS_AMONG && block.sorts == call.sorted && !prefers_exact;
    split.parts = unsigned(parts);
    split.sample = sample;
    split.selects = selects;
    split.layout = selects ? block.layout_for(sample.room, TOP_THREADS) : TopLayout{};
    // Survivors gather in the memory that the last block needs anyway.
    const size_t spare = split.layout.room * sizeof(Word<K>) / (sizeof(K) + sizeof(uint64_t));
    split.staging = greater(LEAST_STAGED, unsigned(spare / WARP * WARP));
    if (!selects && !call.sorted) { // an exact bound leaves nothing to select
      split.sample = Sample::none(call.k);
      split.survivors = call.out;
    } else
      split.survivors = take(sample.room);
    split.group_keys = scratch.take<K>(call.rows * TOP_THREADS);
    split.states = scratch.take<RowState<K>>(call.rows);
    zeroed = scratch.since(split.states);
    if (!selects && call.sorted)
      plan_sort(split.survivors, sample.room, split.survivors);
  }

  cudaError_t run_split(cudaStream_t stream) const {
    const Grid sampling = {call.rows * TOP_THREADS * split.lanes() / SAMPLE_THREADS,
                           SAMPLE_THREADS};
    const Grid filtering = {call.rows * split.parts, TOP_THREADS, split.shared_bytes(call.k)};
    WCK_TRY(allow(top_of_split_rows<K>, filtering));
    WCK_TRY(launch(sample_rows<K>, sampling, stream, call, split, zeroed));
    return launch_dependent(top_of_split_rows<K>, filtering, stream, call, split);
  }

  // Sorts rows of at most n from `from` into the call's output.
  void plan_sort(Rows<K> from, size_t n, Rows<K> even) {
    sort.take_zeroed(scratch, device, call.rows, call.rows, n);
    zeroed = scratch.since(zeroed.words ? static_cast<void *>(zeroed.words) : sort.counts);
    sort.take_chains(scratch, call.rows);
    sorted_rows = {from, take(n), even, call.out, n, call.k};
    sort.codec = call.codec;
  }

  Scratch &scratch;
  Device device;
  TopCall<K> call;
  BlockPlan<K> block;
  Zeroed zeroed = {};

  // Each kernel is left out while its parts or threads are 0.
  Grid all_pairs = {};
  unsigned largest_parts = 0;
  size_t largest_each = 0;
  Rows<K> largest_of_parts = {};
  WholeRows whole = {};
  TopCall<K> whole_call = {};
  Split<K> split = {};
  RadixSort<K, Index> sort = {};
  SortedRows<K> sorted_rows = {};
};

// Calls method(scratch, device, Index()), unless the call has nothing to do.
template <class K, class Method>
cudaError_t plan_call(void *tmp, size_t *tmp_bytes, const TopCall<K> &call, Method method) {
  if (call.rows > MAX_BLOCKS || call.n > MAX_ELEMENTS / greater<size_t>(call.rows, 1))
    return cudaErrorInvalidValue;
  Scratch scratch(tmp);
  if (call.k == 0 || call.rows == 0)
    return scratch.settle(tmp_bytes);
  Device device;
  WCK_TRY(device.describe());
  if constexpr (sizeof(K) > 2) // only topk_rows has 16-bit types
    if (call.n > NARROW_UP_TO)
      return method(scratch, device, uint64_t());
  return method(scratch, device, uint32_t());
}

template <class K>
cudaError_t by_sampling(void *tmp, size_t *tmp_bytes, TopCall<K> call, cudaStream_t stream) {
  return plan_call(tmp, tmp_bytes, call, [&](Scratch &scratch, Device device, auto index) {
    TopPlan<K, decltype(index)> plan(scratch, device, call);
    WCK_TRY(scratch.settle(tmp_bytes));
    return scratch.is_query() ? cudaSuccess : plan.run(stream);
  });
}

} // namespace wck
