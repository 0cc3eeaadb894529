// The host's side of top-k: which kernels a call takes, by its sizes alone. Every choice that
// depends on the data is made on the device, so a call only queues work.
#pragma once

#include "../common/radix_sort.cuh"
#include "largest.cuh"
#include "split_rows.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr size_t SPLIT_FROM_BYTES = 600, SPLIT_SAMPLES = 128, SPLIT_STRIDE = 64;
constexpr size_t SAMPLED_FROM = 2, SAMPLE_RUN = 1, ROW_SAMPLES = 64, ROW_STRIDE = 16;
constexpr size_t BLOCK_SORTS_UP_TO = 150, BLOCK_SELECTS_AMONG = 600, LIST_BYTES = 800;
constexpr size_t SORT_ALL_UP_TO = 200, LARGEST_ALONE_UP_TO = 200;
constexpr size_t KEYS_PER_THREAD = 4, BUSY_THREADS = 32, NARROW_UP_TO = 1500;
#else
// A row is split if that takes at least so many bytes off its block; more for a small team.
constexpr size_t SPLIT_FROM_BYTES = 192 << 10;
// Split rows share SPLIT_SAMPLES, but have at least one for every SPLIT_STRIDE elements.
constexpr size_t SPLIT_SAMPLES = 32768, SPLIT_STRIDE = 2048;
// The same for a whole row, of SAMPLED_FROM elements a thread or more. It is sampled in runs.
constexpr size_t SAMPLED_FROM = 16, SAMPLE_RUN = 8, ROW_SAMPLES = 2048, ROW_STRIDE = 32;
constexpr size_t BLOCK_SORTS_UP_TO = 8192, BLOCK_SELECTS_AMONG = 1 << 17;
constexpr size_t LIST_BYTES = 96 << 10; // with more, too little of the memory is left for the cache
constexpr size_t SORT_ALL_UP_TO = 1 << 20, LARGEST_ALONE_UP_TO = 1 << 13;
// The shape of a whole row's block, if there are enough rows to fill the device.
constexpr size_t KEYS_PER_THREAD = 32, BUSY_THREADS = 512;
constexpr size_t NARROW_UP_TO = UINT32_MAX; // the longest row whose indices are kept in 32 bits
#endif
constexpr size_t MAX_ELEMENTS = size_t(1) << 48;

// Sorts the rows of `split.survivors`, or rows of n if there is no split.
template <class K, class Index>
__global__ void __launch_bounds__(RADIX, RadixPass<K, Index>::RESIDENT)
    sort_rows(RadixSort<K, Index> sort, size_t n, Split<K> split) {
  follow_previous_kernel();
  const unsigned row = blockIdx.x / sort.parts;
  Team team = sort.team_of(row);
  sort.run(team, row, split.states ? split.survivor_count(row, sort.wanted) : n);
}

// One call. `Index` can hold every index of a row.
template <class K, class Index> class TopPlan {
public:
  // With `kth`, the call has one row, and the caller's earlier work stores its k-th element there.
  TopPlan(Scratch &memory, Device gpu, TopCall<K> wanted, bool has_kth = false)
      : scratch(memory), device(gpu), call(wanted) {
    block_sorts = call.sorted && call.k <= BLOCK_SORTS_UP_TO &&
                  fits(TOP_THREADS, {unsigned(call.k), false, true});
    const bool needs_sort = call.sorted && !block_sorts;
    const size_t parts =
        greater(lesser(multiprocessors() / call.rows,
                       pieces(call.n * sizeof(K), TOP_THREADS * FILTER_ROWS * VECTOR_BYTES / 2)),
                pieces(call.n, size_t(1) << 31));
    if (has_kth)
      plan_split(parts, {0, 1, 1, 0, 0, lesser(2 * call.k, call.n)});
    else if (call.k == 1)
      plan_largest();
    else if (needs_sort && (call.k > call.n / 2 || call.rows * call.n <= SORT_ALL_UP_TO))
      plan_sort(call.in, call.n, take(call.n));
    else if (parts == 1 || (!splitting_pays(parts) && is_short_enough()))
      plan_whole(needs_sort);
    else
      plan_split(parts, split_sample());
  }

  cudaError_t run(cudaStream_t stream, const K *kth = nullptr) {
    split.kth = kth;
    if (largest_parts > 0)
      return run_largest(stream);
    if (split.parts > 0)
      WCK_TRY(run_split(stream));
    else if (zeroed.count > 0)
      WCK_TRY(cudaMemsetAsync(zeroed.words, 0, zeroed.count * sizeof(uint32_t), stream));
    if (whole.threads > 0) {
      WCK_TRY(allow(top_of_whole_rows<K>, whole));
      WCK_TRY(launch(top_of_whole_rows<K>, whole, stream, whole_call, whole_sample, whole_layout));
    }
    if (sort.parts == 0)
      return cudaSuccess;
    const Grid grid = {call.rows * sort.parts, RADIX};
    return split.parts > 0
               ? launch_dependent(sort_rows<K, Index>, grid, stream, sort, sort_n, split)
               : launch(sort_rows<K, Index>, grid, stream, sort, sort_n, split);
  }

private:
  size_t multiprocessors() const { return size_t(device.multiprocessors); }
  Rows<K> take(size_t room) { return take_rows<K>(scratch, call.rows, room, sizeof(Index) == 8); }

  template <class Kernel> cudaError_t allow(Kernel *kernel, Grid grid) const {
    return grid.shared_bytes <= SHARED_BYTES_WITHOUT_OPT_IN
               ? cudaSuccess
               : allow_shared(kernel, device.dynamic_shared_bytes());
  }

  size_t bytes(unsigned threads, TopLayout layout) const {
    return BlockTop<K>::bytes(call.k, threads, layout);
  }
  bool fits(unsigned threads, TopLayout layout) const {
    return bytes(threads, layout) <= device.dynamic_shared_bytes();
  }

  // For candidates in the order of their source: room for n of them, or for as many as fit.
  TopLayout layout_for(size_t n, unsigned threads) const {
    const TopLayout least = {block_sorts ? unsigned(call.k) : 0, false, block_sorts};
    for (size_t room = lesser(n, LIST_BYTES / sizeof(Word<K>)); room >= call.k; room /= 2)
      if (fits(threads, {unsigned(room), false, block_sorts}))
        return {unsigned(room), false, block_sorts};
    return least;
  }

  Sample split_sample() const {
    const size_t shared = greater(SPLIT_SAMPLES / call.rows, SPLIT_SAMPLES / 8);
    return Sample::of(call.n, call.k, TOP_THREADS, 1,
                      greater(lesser(shared, call.n / 8), call.n / SPLIT_STRIDE));
  }

  bool splitting_pays(size_t parts) const {
    return (call.n - call.n / parts) * sizeof(K) >= SPLIT_FROM_BYTES + 2 * SPLIT_FROM_BYTES / parts;
  }

  // True if one block can keep a row's candidates in shared memory.
  bool is_short_enough() const {
    return whole_row_plan().layout.room > (block_sorts ? call.k : 0) || call.k == call.n;
  }

  // A block's threads for n elements: one for so many, and more if the device would be left idle.
  unsigned threads_for(size_t n, size_t keys_per_thread = KEYS_PER_THREAD) const {
    unsigned threads = WARP;
    while (threads < BUSY_THREADS && threads * keys_per_thread < n)
      threads *= 2;
    while (threads < TOP_THREADS && threads * size_t(4) < n &&
           2 * threads * call.rows <= multiprocessors() * TOP_THREADS)
      threads *= 2;
    return threads;
  }

  void plan_largest() {
    const size_t filling = multiprocessors() * LARGEST_RESIDENT / call.rows;
    const size_t useful =
        call.n <= LARGEST_ALONE_UP_TO ? 1 : pieces(call.n, LARGEST_THREADS * LOADS_IN_FLIGHT);
    const size_t parts = greater(lesser(filling, useful), pieces(call.n, size_t(1) << 31));
    largest_each = pieces(pieces(call.n, parts), LARGEST_THREADS) * LARGEST_THREADS;
    largest_parts = unsigned(pieces(call.n, largest_each));
    largest_of_parts = largest_parts > 1 ? take(largest_parts) : call.out;
  }

  cudaError_t run_largest(cudaStream_t stream) const {
    const unsigned threads =
        largest_parts > 1 ? LARGEST_THREADS : lesser(threads_for(call.n), LARGEST_THREADS);
    WCK_TRY(launch(find_largest<K>, {call.rows * largest_parts, threads}, stream, call.in, call.n,
                   call.codec, largest_parts, largest_each, largest_of_parts));
    if (largest_parts == 1)
      return cudaSuccess;
    return launch_dependent(
        find_largest<K>, {call.rows, lesser(threads_for(largest_parts), LARGEST_THREADS)}, stream,
        largest_of_parts, size_t(largest_parts), call.codec, 1u, size_t(largest_parts), call.out);
  }

  struct WholeRows {
    unsigned threads;
    Sample sample;
    TopLayout layout;
  };

  // Has no sample if that would not pay, or its survivors not fit.
  WholeRows sampled_rows(unsigned threads) const {
    const size_t most_room = lesser(call.n / 2, device.dynamic_shared_bytes() / sizeof(Word<K>));
    // A long row's sample costs reads of device memory, which come in 64 bytes.
    const size_t run = SAMPLE_RUN * (call.n * sizeof(K) >= 2 * SPLIT_FROM_BYTES ? 2 : 1);
    size_t samples = greater(lesser(ROW_SAMPLES, call.n / 4), call.n / ROW_STRIDE);
    WholeRows plan = {threads, {}, {}};
    do { // a larger sample gives a closer bound
      plan.sample = Sample::of(call.n, call.k, threads, unsigned(run), samples);
      plan.layout = {unsigned(lesser(plan.sample.room, most_room)), true, block_sorts};
    } while (bytes(threads, plan.layout) > LIST_BYTES && (samples *= 2) <= call.n / 8);
    if (call.n < threads * SAMPLED_FROM || plan.sample.room > most_room ||
        !fits(threads, plan.layout))
      plan.sample.taken = 0;
    return plan;
  }

  WholeRows whole_row_plan() const {
    // The filter is light work, so fewer threads do, unless they are too few groups for the sample.
    const unsigned threads = threads_for(call.n);
    for (unsigned fewer = threads_for(call.n, 4 * KEYS_PER_THREAD); fewer <= threads; fewer *= 2)
      if (const WholeRows plan = sampled_rows(fewer);
          plan.sample.taken > 0 &&
          (fewer == threads || plan.layout.room <= fewer * KEYS_PER_THREAD / 2))
        return plan;
    const TopLayout all = layout_for(call.n, threads);
    return {threads, {}, all.room == call.n ? all : layout_for(0, threads)};
  }

  void plan_whole(bool needs_sort) {
    const WholeRows plan = whole_row_plan();
    whole = {call.rows, plan.threads, bytes(plan.threads, plan.layout)};
    whole_sample = plan.sample, whole_layout = plan.layout;
    whole_call = call;
    if (needs_sort) {
      whole_call.out = take(call.k);
      plan_sort(whole_call.out, call.k, whole_call.out);
    }
  }

  void plan_split(size_t parts, Sample sample) {
    const bool selects = sample.room <= BLOCK_SELECTS_AMONG && block_sorts == call.sorted;
    split.parts = unsigned(parts);
    split.sample = sample;
    split.selects = selects;
    split.layout = selects ? layout_for(sample.room, TOP_THREADS) : TopLayout{};
    split.staging =
        unsigned(greater<size_t>(LEAST_STAGED, split.layout.room * sizeof(Word<K>) /
                                                   (sizeof(K) + sizeof(uint64_t)) / 8 * 8));
    if (!selects && !call.sorted) { // an exact bound leaves nothing to select
      split.sample.taken = 0, split.sample.room = call.k;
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
    sort_n = n;
    sort.take_zeroed(scratch, device, call.rows, n);
    if (sort.teams)
      zeroed = scratch.since(zeroed.words ? static_cast<void *>(zeroed.words) : sort.teams);
    sort.take_counts(scratch, call.rows);
    sort.from = from, sort.odd = take(n), sort.even = even, sort.to = call.out;
    sort.wanted = call.k;
    sort.codec = call.codec;
  }

  Scratch &scratch;
  Device device;
  TopCall<K> call;
  bool block_sorts; // the call is sorted, and one block can do that
  Zeroed zeroed = {};

  // Each kernel is left out while its parts or threads are 0.
  unsigned largest_parts = 0;
  size_t largest_each = 0;
  Rows<K> largest_of_parts = {};
  Grid whole = {};
  TopCall<K> whole_call = {};
  Sample whole_sample = {};
  TopLayout whole_layout = {};
  Split<K> split = {};
  RadixSort<K, Index> sort = {};
  size_t sort_n = 0;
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
