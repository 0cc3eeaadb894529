// The host's side of bucket multiselect. Every choice that depends on the data is made on the
// device, so a call only queues work.
#pragma once

#include "../common/sample.cuh"
#include "bucket_passes.cuh"
#include "sorting.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr size_t ONE_SEGMENT_UP_TO = 400, ONE_SEGMENT_RANKS = 6, BLOCK_SORT_UP_TO = 200;
constexpr size_t BUCKETS_FROM = 600, BUCKETS_RANKS = 2000, KEYS_PER_RANK = 1;
constexpr unsigned LIST_THREADS = 32;
#else
constexpr size_t ONE_SEGMENT_UP_TO = 16384, ONE_SEGMENT_RANKS = 2, BLOCK_SORT_UP_TO = 8192;
// The buckets pay from so many elements on, up to so many ranks, and with so many for each rank.
constexpr size_t BUCKETS_FROM = 1 << 21, BUCKETS_RANKS = 16384, KEYS_PER_RANK = 4096;
constexpr unsigned LIST_THREADS = 256;
#endif
static_assert(FEWEST_BUCKETS <= BUCKETS_FROM / 4, "there is an element for each sample");

template <class K> class BucketSelect {
public:
  BucketSelect(Scratch &scratch, Device gpu, Input<K> input, size_t k)
      : device(gpu), in(input), method(method_for(k)) {
    if (method == Method::ONE_SEGMENT || method == Method::BLOCK_SORT)
      return;
    sort.from = input_rows(in.bits, 0);
    sort.odd = {{scratch.take<K>(in.n), {}}, 0};
    sort.even = sort.to = {{scratch.take<K>(in.n), {}}, 0};
    sort.wanted = in.n;
    sort.codec = in.codec;
    if (method == Method::BUCKETS)
      take_buckets(scratch, k);
    void *const first_zeroed = scratch.take<char>(0);
    if (method == Method::BUCKETS) {
      buckets.sizes = scratch.take<Count>(buckets.count);
      buckets.asked = scratch.take<Count>(buckets.count);
      buckets.totals = scratch.take<SegmentTotals>(1);
    }
    sort.take_zeroed(scratch, device, 1, in.n);
    zeroed = scratch.since(first_zeroed);
    sort.take_counts(scratch, 1);
  }

  // The ranks are in device memory, and there is at least one.
  cudaError_t run(Ranks<K> asked, cudaStream_t stream) const {
    if (method == Method::ONE_SEGMENT)
      return launch(answer_directly<K>, {1, SEGMENT_THREADS}, stream, in, asked);
    if (method == Method::BLOCK_SORT) {
      WCK_TRY(allow_shared(sort_in_block<K>, device.dynamic_shared_bytes()));
      return launch(sort_in_block<K>, {1, BLOCK_SORT_THREADS, block_sort_bytes<K>(in.n)}, stream,
                    in, asked);
    }
    const Grid sorting = {sort.parts, RADIX};
    if (method == Method::BUCKETS) {
      WCK_TRY(run_buckets(asked, stream));
      return launch_dependent(sort_and_answer<K>, sorting, stream, sort, asked,
                              &buckets.totals->crowded);
    }
    if (zeroed.count > 0)
      WCK_TRY(cudaMemsetAsync(zeroed.words, 0, zeroed.count * sizeof(uint32_t), stream));
    return launch(sort_and_answer<K>, sorting, stream, sort, asked, static_cast<Count *>(nullptr));
  }

private:
  enum class Method { ONE_SEGMENT, BLOCK_SORT, RADIX_SORT, BUCKETS };

  Method method_for(size_t k) const {
    const bool is_tiny = in.n * sizeof(K) <= BLOCK_SORT_UP_TO * sizeof(uint32_t) / 2;
    if (k == 0 || (!is_tiny && in.n <= ONE_SEGMENT_UP_TO && k <= ONE_SEGMENT_RANKS))
      return Method::ONE_SEGMENT;
    if (in.n <= BLOCK_SORT_UP_TO && block_sort_bytes<K>(in.n) <= device.dynamic_shared_bytes())
      return Method::BLOCK_SORT;
    // A sort of 64-bit keys has twice the passes over twice the bytes.
    const size_t weight = in.n * (sizeof(K) == 8 ? 4 : 1);
    return weight >= BUCKETS_FROM && k <= BUCKETS_RANKS && k * KEYS_PER_RANK <= weight
               ? Method::BUCKETS
               : Method::RADIX_SORT;
  }

  void take_buckets(Scratch &scratch, size_t k) {
    unsigned count = FEWEST_BUCKETS;
    while (2 * count <= most_buckets() && 2 * count <= in.n / KEYS_PER_BUCKET)
      count *= 2;
    buckets.count = count;
    buckets.maps = scratch.take<Maps<K>>(1);
    sample = scratch.take<K>(count);
    buckets.starts = scratch.take<Count>(count + 1);
    buckets.key_cursors = scratch.take<Count>(count);
    buckets.question_cursors = scratch.take<Count>(count);
    buckets.wanted = scratch.take<uint32_t>(pieces(count, WARP));
    buckets.segments = scratch.take<Segment>(most_segments(k));
    buckets.questions = scratch.take<uint64_t>(k);
    buckets.kept = sort.odd.first.bits; // a call copies out segments or sorts, never both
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
    return then(answer_segments<K>, {most_segments(asked.k), SEGMENT_THREADS}, asked, in.codec,
                buckets);
  }

  size_t most_segments(size_t k) const { return lesser<size_t>(k, buckets.count); }

  // As many as have their counters in shared memory beside a map.
  unsigned most_buckets() const {
    unsigned count = MOST_BUCKETS;
    while (count > FEWEST_BUCKETS &&
           count * sizeof(unsigned) + sizeof(Maps<K>) > size_t(device.shared_bytes))
      count /= 2;
    return count;
  }

  template <class Kernel, class... Arguments>
  cudaError_t with_counters(Kernel kernel, Grid grid, cudaStream_t stream,
                            Arguments... arguments) const {
    WCK_TRY(allow_shared(kernel, most_buckets() * sizeof(unsigned)));
    grid.shared_bytes = buckets.count * sizeof(unsigned);
    return launch_dependent(kernel, grid, stream, arguments...);
  }

  Device device;
  Input<K> in;
  Method method;
  Zeroed zeroed = {};
  RadixSort<K, NoIndex> sort = {};
  K *sample = nullptr;
  Buckets<K> buckets = {};
};

} // namespace wck
