// The host's side of bucket multiselect. Every choice that depends on the data is made on the
// device, so a call only queues work.
#pragma once

#include "../common/sample.cuh"
#include "bucket_passes.cuh"
#include "sorting.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr size_t ONE_SEGMENT_UP_TO = 400, ONE_SEGMENT_RANKS = 6, BLOCK_SORT_UP_TO = 200;
constexpr size_t BUCKETS_FROM = 600, ANY_RANKS_BYTES = 4800, KEYS_PER_RANK = 1;
constexpr size_t SMALL_SEGMENT = 400, SMALL_MEANS = 1;
constexpr unsigned LIST_THREADS = 32;
#else
constexpr size_t ONE_SEGMENT_UP_TO = 16384, ONE_SEGMENT_RANKS = 2, BLOCK_SORT_UP_TO = 8192;
// The buckets pay from BUCKETS_FROM elements on, if there are KEYS_PER_RANK for each rank. With
// more ranks they pay only on ties, but from ANY_RANKS_BYTES on it costs little to try.
constexpr size_t BUCKETS_FROM = 1 << 21, ANY_RANKS_BYTES = 128 << 20, KEYS_PER_RANK = 4096;
// A small block takes up to SMALL_SEGMENT keys, and up to SMALL_MEANS times the mean bucket.
constexpr size_t SMALL_SEGMENT = 16384, SMALL_MEANS = 4;
constexpr unsigned LIST_THREADS = 256;
#endif
static_assert(FEWEST_BUCKETS <= BUCKETS_FROM / 4, "there is an element for each sample");

template <class K> class BucketSelect {
public:
  BucketSelect(Scratch &scratch, Device gpu, Input<K> input, size_t k)
      : device(gpu), in(input), method(method_for(k)) {
    if (method == Method::ONE_SEGMENT || method == Method::BLOCK_SORT)
      return;
    runs = SortedRuns<K>::take(scratch, in, k);
    sort.codec = in.codec;
    if (method == Method::BUCKETS)
      take_buckets(scratch, k);
    void *const first_zeroed = scratch.take<char>(0);
    if (method == Method::BUCKETS) {
      buckets.sizes = scratch.take<Count>(buckets.count);
      buckets.asked = scratch.take<Count>(buckets.count);
      buckets.totals = scratch.take<SegmentTotals>(1);
    }
    sort.take_zeroed(scratch, device, 1, runs.count, runs.start(1));
    zeroed = scratch.since(first_zeroed);
    sort.take_chains(scratch, 1);
  }

  // The ranks are in device memory, and there is at least one.
  cudaError_t run(Ranks<K> asked, cudaStream_t stream) const {
    if (method == Method::ONE_SEGMENT)
      return launch(answer_directly<K>, {1, LargeBlock::THREADS}, stream, in, asked);
    if (method == Method::BLOCK_SORT) {
      WCK_TRY(allow_shared(sort_in_block<K>, device.dynamic_shared_bytes()));
      const size_t blocks =
          lesser(pieces(asked.k, 2 * BLOCK_SORT_THREADS), size_t(device.multiprocessors));
      return launch(sort_in_block<K>, {blocks, BLOCK_SORT_THREADS, block_sort_bytes<K>(in.n)},
                    stream, in, asked);
    }
    WCK_TRY(allow_shared(sort_and_answer<K>, device.dynamic_shared_bytes()));
    if (method == Method::BUCKETS) {
      WCK_TRY(run_buckets(asked, stream));
      return launch_dependent(sort_and_answer<K>, sort.grid(1), stream, sort, runs, asked,
                              &buckets.totals->crowded);
    }
    WCK_TRY(cudaMemsetAsync(zeroed.words, 0, zeroed.count * sizeof(uint32_t), stream));
    return launch(sort_and_answer<K>, sort.grid(1), stream, sort, runs, asked,
                  static_cast<Count *>(nullptr));
  }

private:
  enum class Method { ONE_SEGMENT, BLOCK_SORT, RADIX_SORT, BUCKETS };

  Method method_for(size_t k) const {
    const bool is_tiny = in.n * sizeof(K) <= BLOCK_SORT_UP_TO * sizeof(uint32_t) / 2;
    if (k == 0 || (!is_tiny && in.n <= ONE_SEGMENT_UP_TO && k <= ONE_SEGMENT_RANKS))
      return Method::ONE_SEGMENT;
    if (in.n <= BLOCK_SORT_UP_TO && block_sort_bytes<K>(in.n) <= device.dynamic_shared_bytes())
      return Method::BLOCK_SORT;
    const size_t weight = in.n * SORT_COST<K>;
    return weight >= BUCKETS_FROM &&
                   (in.n * sizeof(K) >= ANY_RANKS_BYTES || k * KEYS_PER_RANK <= weight)
               ? Method::BUCKETS
               : Method::RADIX_SORT;
  }

  void take_buckets(Scratch &scratch, size_t k) {
    unsigned count = FEWEST_BUCKETS;
    while (2 * count <= most_buckets() && 2 * count <= in.n / KEYS_PER_BUCKET)
      count *= 2;
    buckets.count = count;
    buckets.maps = scratch.take<Maps<K>>(1);
    sample = scratch.take<K>(count + 2 * PIVOT_SAMPLES);
    buckets.starts = scratch.take<Count>(count + 1);
    buckets.key_cursors = scratch.take<Count>(count);
    buckets.question_cursors = scratch.take<Count>(count);
    buckets.wanted = scratch.take<uint32_t>(pieces(count, WARP));
    // While the large blocks can all run at once, small ones would only add a launch.
    const bool has_small = k > size_t(device.multiprocessors) * LargeBlock::RESIDENT;
    buckets.small_up_to = has_small ? lesser(SMALL_SEGMENT, SMALL_MEANS * in.n / count) : 0;
    buckets.slices[0] = scratch.take<Slice>(most_slices(k));
    buckets.slices[1] = scratch.take<Slice>(has_small ? most_slices(k) : 0);
    buckets.questions = scratch.take<uint64_t>(k);
    buckets.kept = runs.bits; // a call copies out segments or sorts, never both
  }

  cudaError_t run_buckets(Ranks<K> asked, cudaStream_t stream) const {
    const Grid per_bucket = {pieces(buckets.count, LIST_THREADS), LIST_THREADS};
    const Grid per_rank = {pieces(asked.k, LIST_THREADS), LIST_THREADS};
    const Grid counting = {sweep_blocks<K>(device, in.n, COUNT_THREADS, 1), COUNT_THREADS};
    const Grid keeping = {sweep_blocks<K>(device, in.n, KEEP_THREADS, KEEP_RESIDENT), KEEP_THREADS};
    const CellMap<K> *cells = &buckets.maps->cells;
    const PivotMap<K> *pivots = &buckets.maps->pivots;
    const auto then = [&](auto kernel, Grid grid, auto... arguments) {
      return launch_dependent(kernel, grid, stream, arguments...);
    };

    WCK_TRY(launch(take_sample<K>, per_bucket, stream, in, sample, buckets.count, zeroed));
    WCK_TRY(with_counters(choose_map<K>, {1, PLAN_THREADS}, stream, sample, buckets.count,
                          pairs_that_need_pivots(buckets.count, asked.k), buckets.maps));
    WCK_TRY(with_counters(count_buckets<K, CellMap<K>>, counting, stream, in, buckets, cells));
    WCK_TRY(with_counters(count_buckets<K, PivotMap<K>>, counting, stream, in, buckets, pivots));
    WCK_TRY(then(sum_buckets<K>, {pieces(buckets.count, PLAN_THREADS), PLAN_THREADS}, buckets));
    WCK_TRY(then(locate_ranks<K>, per_rank, asked, in.codec, buckets));
    WCK_TRY(then(list_segments<K>, per_bucket, buckets));
    WCK_TRY(then(group_ranks<K>, per_rank, asked, buckets));
    WCK_TRY(then(keep_segments<K, CellMap<K>>, keeping, in, buckets, cells));
    WCK_TRY(then(keep_segments<K, PivotMap<K>>, keeping, in, buckets, pivots));
    if (buckets.small_up_to > 0)
      WCK_TRY(answer<SmallBlock>(asked, 1, stream));
    return answer<LargeBlock>(asked, 0, stream);
  }

  template <class S> cudaError_t answer(Ranks<K> asked, unsigned list, cudaStream_t stream) const {
    constexpr size_t WAVES = 4;
    const size_t blocks = size_t(device.multiprocessors) * S::RESIDENT * WAVES;
    return launch_dependent(answer_segments<S, K>, {lesser(blocks, asked.k), S::THREADS}, stream,
                            asked, in.codec, buckets, buckets.slices[list],
                            &buckets.totals->slices[list]);
  }

  size_t most_slices(size_t k) const { return lesser(k, buckets.count * MOST_SLICES); }

  // As many as have their counters in shared memory beside a map.
  unsigned most_buckets() const {
    unsigned count = MOST_BUCKETS;
    while (count > FEWEST_BUCKETS &&
           count * sizeof(unsigned) + sizeof(Maps<K>) > size_t(device.shared_bytes))
      count /= 2;
    return count;
  }

  // The pivots are sorted with the same counters.
  static size_t counter_bytes(unsigned count) {
    return greater(count, BlockSort<K, false>::count_words(PIVOT_SAMPLES, PLAN_THREADS)) *
           sizeof(unsigned);
  }

  template <class Kernel, class... Arguments>
  cudaError_t with_counters(Kernel kernel, Grid grid, cudaStream_t stream,
                            Arguments... arguments) const {
    WCK_TRY(allow_shared(kernel, counter_bytes(most_buckets())));
    grid.shared_bytes = counter_bytes(buckets.count);
    return launch_dependent(kernel, grid, stream, arguments...);
  }

  Device device;
  Input<K> in;
  Method method;
  Zeroed zeroed = {};
  SortedRuns<K> runs = {};
  RadixSort<K, NoIndex> sort = {};
  K *sample = nullptr;
  Buckets<K> buckets = {};
};

} // namespace wck
