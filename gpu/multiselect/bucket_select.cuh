// The host's side of bucket multiselect. Every choice that depends on the data is made on the
// device, so a call only queues work.
#pragma once

#include "../common/sample.cuh"
#include "bucket_passes.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr size_t ONE_SEGMENT_UP_TO = 400;
constexpr unsigned LIST_THREADS = 32;
#else
constexpr size_t ONE_SEGMENT_UP_TO = 16384;
constexpr unsigned LIST_THREADS = 256;
#endif
static_assert(ONE_SEGMENT_UP_TO >= FEWEST_BUCKETS, "there is an element for each sample");

template <class K> class BucketSelect {
public:
  BucketSelect(Scratch &scratch, Device gpu, Input<K> input, size_t k) : device(gpu), in(input) {
    if (in.n <= ONE_SEGMENT_UP_TO || k == 0)
      return;
    unsigned count = FEWEST_BUCKETS;
    while (2 * count <= most_buckets() && 2 * count <= in.n / KEYS_PER_BUCKET)
      count *= 2;
    buckets.count = count;
    buckets.maps = scratch.take<Maps<K>>(1);
    sample = scratch.take<K>(count);
    buckets.sizes = scratch.take<Count>(zeroed_words());
    if (!scratch.is_query()) {
      buckets.asked = buckets.sizes + count;
      buckets.segment_count = buckets.asked + count;
      buckets.question_count = buckets.segment_count + 1;
    }
    buckets.starts = scratch.take<Count>(count + 1);
    buckets.key_cursors = scratch.take<Count>(count);
    buckets.question_cursors = scratch.take<Count>(count);
    buckets.wanted = scratch.take<uint32_t>(pieces(count, WARP));
    buckets.segments = scratch.take<Segment>(most_segments(k));
    buckets.questions = scratch.take<uint64_t>(k);
    buckets.kept = scratch.take<K>(in.n);
  }

  // The ranks are in device memory, and there is at least one.
  cudaError_t run(Ranks<K> asked, cudaStream_t stream) const {
    if (in.n <= ONE_SEGMENT_UP_TO)
      return launch(answer_directly<K>, {1, SEGMENT_THREADS}, stream, in, asked);
    const Grid per_bucket = {pieces(buckets.count, LIST_THREADS), LIST_THREADS};
    const Grid per_rank = {pieces(asked.k, LIST_THREADS), LIST_THREADS};
    const Grid counting = {device.sweep_blocks<K>(in.n, COUNT_THREADS, 1), COUNT_THREADS};
    const Grid keeping = {device.sweep_blocks<K>(in.n, KEEP_THREADS, KEEP_RESIDENT), KEEP_THREADS};
    const CellMap<K> *cells = &buckets.maps->cells;
    const PivotMap<K> *pivots = &buckets.maps->pivots;

    WCK_TRY(launch(take_sample<K>, per_bucket, stream, in, sample, buckets.count, buckets.sizes,
                   zeroed_words()));
    WCK_TRY(with_counters(choose_map<K>, {1, PLAN_THREADS}, stream, sample, buckets.count,
                          pairs_that_need_pivots(buckets.count, asked.k), buckets.maps));
    WCK_TRY(with_counters(count_buckets<K, CellMap<K>>, counting, stream, in, buckets, cells));
    WCK_TRY(with_counters(count_buckets<K, PivotMap<K>>, counting, stream, in, buckets, pivots));
    WCK_TRY(launch(sum_buckets<K>, {pieces(buckets.count, PLAN_THREADS), PLAN_THREADS}, stream,
                   buckets));
    WCK_TRY(launch(locate_ranks<K>, per_rank, stream, asked, in.codec, buckets));
    WCK_TRY(launch(list_segments<K>, per_bucket, stream, buckets));
    WCK_TRY(launch(group_ranks<K>, per_rank, stream, asked, buckets));
    WCK_TRY(launch(keep_segments<K, CellMap<K>>, keeping, stream, in, buckets, cells));
    WCK_TRY(launch(keep_segments<K, PivotMap<K>>, keeping, stream, in, buckets, pivots));
    return launch(answer_segments<K>, {most_segments(asked.k), SEGMENT_THREADS}, stream, asked,
                  in.codec, buckets);
  }

private:
  size_t zeroed_words() const { return 2 * size_t(buckets.count) + 2; }
  size_t most_segments(size_t k) const { return k < buckets.count ? k : buckets.count; }

  // As many as have their counters in shared memory beside a map.
  unsigned most_buckets() const {
    unsigned count = MOST_BUCKETS;
    while (count > FEWEST_BUCKETS &&
           count * sizeof(unsigned) + sizeof(Maps<K>) > size_t(device.shared_bytes))
      count /= 2;
    return count;
  }

  // The limit belongs to the kernel, not the launch, so concurrent calls must all set the same.
  template <class Kernel, class... Arguments>
  cudaError_t with_counters(Kernel kernel, Grid grid, cudaStream_t stream,
                            Arguments... arguments) const {
    WCK_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 int(most_buckets() * sizeof(unsigned))));
    grid.shared_bytes = buckets.count * sizeof(unsigned);
    return launch(kernel, grid, stream, arguments...);
  }

  Device device;
  Input<K> in;
  K *sample = nullptr;
  Buckets<K> buckets = {};
};

} // namespace wck
