// The kernels of bucket multiselect, in the order in which they run. Those that take a map are
// launched once for each, and return at once if it is not the chosen one.
#pragma once

#include "../common/sweep.cuh"
#include "bucket_maps.cuh"
#include "segment.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned COUNT_THREADS = 64, KEEP_THREADS = 32, KEEP_RESIDENT = 1;
constexpr size_t SORT_SPEEDUP = 1, SORT_START_UP = 0, COPY_READINGS = 1;
constexpr size_t SORT_READINGS = 3, MOST_SLICES = 2;
#else
constexpr unsigned COUNT_THREADS = 1024, KEEP_THREADS = 256, KEEP_RESIDENT = 4;
// The device sorts n keys in about the time that one block takes to read n / SORT_SPEEDUP +
// SORT_START_UP. Copying a segment out costs as much as COPY_READINGS readings of it.
constexpr size_t SORT_SPEEDUP = 16, SORT_START_UP = 1 << 17, COPY_READINGS = 12;
// For all blocks together, a sort of 32-bit keys costs so many readings of the input.
constexpr size_t SORT_READINGS = 5;
constexpr size_t MOST_SLICES = 8;
#endif

// A sort of 64-bit keys has twice the passes over twice the bytes.
template <class K> constexpr size_t SORT_COST = sizeof(K) == 8 ? 4 : 1;

// A segment is a bucket that holds a rank and may hold more than one distinct key. A block answers
// a slice of its ranks, usually all of them.
struct Slice {
  unsigned bucket;
  uint64_t first_question, questions;
};

struct SegmentTotals {
  Count slices[2]; // for large blocks, and for small ones
  Count questions, work;
  Count crowded; // not 0 if sorting the whole input is quicker than finishing the segments
};

template <class K> struct Buckets {
  unsigned count;
  size_t small_up_to; // the longest segment that a small block takes
  Maps<K> *maps;
  // These three start at zero.
  Count *sizes; // elements in each bucket
  Count *asked; // ranks in each segment's bucket
  SegmentTotals *totals;

  Count *starts;           // count + 1 prefix sums of the sizes
  Count *key_cursors;      // a segment's next free place in `kept`
  Count *question_cursors; // and in `questions`
  uint32_t *wanted;        // a bit for each bucket that is a segment
  Slice *slices[2];        // in no order
  uint64_t *questions;     // indices of ranks, grouped by segment
  K *kept;                 // a segment's keys, at the places that they would have if sorted

  // True if there are any, and no sort replaces them.
  __device__ bool has_segments() const { return totals->questions > 0 && !totals->crowded; }

  __device__ unsigned holding(uint64_t rank) const {
    return partition_point(count, [&](unsigned bucket) { return starts[bucket + 1] < rank; });
  }
};

template <class K, class Map>
__global__ void __launch_bounds__(COUNT_THREADS, 1)
    count_buckets(Input<K> in, Buckets<K> buckets, const Map *stored) {
  extern __shared__ uint4 bucket_memory[];
  __shared__ Map map;
  follow_previous_kernel();
  if (buckets.maps->by_pivots != Map::BY_PIVOTS)
    return;
  unsigned *counts = reinterpret_cast<unsigned *>(bucket_memory);
  for (unsigned i = threadIdx.x; i < buckets.count; i += COUNT_THREADS)
    counts[i] = 0;
  copy_map(&map, stored);
  sweep(in.bits, in.n, [&](const WarpTile<K> &tile, unsigned present) {
    unsigned found[WarpTile<K>::ITEMS];
#pragma unroll
    for (unsigned i = 0; i < WarpTile<K>::ITEMS; i++)
      found[i] = map.bucket(in.codec.key(tile[i]));
#pragma unroll
    for (unsigned i = 0; i < WarpTile<K>::ITEMS; i++)
      if (present >> i & 1)
        atomicAdd(&counts[found[i]], 1u);
  });
  __syncthreads();
  // Blocks start at different buckets, so that their atomics do not queue up.
  for (unsigned i = threadIdx.x; i < buckets.count; i += COUNT_THREADS) {
    const unsigned bucket = (i + blockIdx.x * COUNT_THREADS) & (buckets.count - 1);
    if (counts[bucket] != 0)
      atomicAdd(&buckets.sizes[bucket], Count(counts[bucket]));
  }
}

// One thread a bucket. There are so few blocks that each just adds up all before it.
template <class K>
__global__ void __launch_bounds__(PLAN_THREADS, 1) sum_buckets(Buckets<K> buckets) {
  follow_previous_kernel();
  const unsigned first = blockIdx.x * PLAN_THREADS, bucket = first + threadIdx.x;
  Count earlier = 0;
  for_each_key<PLAN_THREADS>(buckets.sizes, 0, first, [&](Count size, size_t) { earlier += size; });
  earlier = block_reduce<Sum<Count>, PLAN_THREADS>(earlier);
  const Count size = bucket < buckets.count ? buckets.sizes[bucket] : 0;
  earlier += block_scan<Sum<Count>, PLAN_THREADS>(size).before;
  if (bucket == 0)
    buckets.starts[0] = 0;
  if (bucket < buckets.count)
    buckets.starts[bucket + 1] = earlier + size;
}

constexpr unsigned NO_BUCKET = ~0u;

// The whole warp calls this. It is counts[bucket]++, with one atomic for the lanes of each bucket.
__device__ inline Count count_rank(Count *counts, unsigned bucket) {
  const unsigned lanes = __match_any_sync(ALL_LANES, bucket);
  Count first = 0;
  if (bucket != NO_BUCKET && rank_among(lanes) == 0)
    first = atomicAdd(&counts[bucket], Count(__popc(lanes)));
  return __shfl_sync(ALL_LANES, first, __ffs(int(lanes)) - 1) + rank_among(lanes);
}

// Answers the ranks whose bucket has only one key, and counts the others.
template <class K>
__global__ void locate_ranks(Ranks<K> asked, Codec<K> codec, Buckets<K> buckets) {
  follow_previous_kernel();
  const size_t i = grid_thread();
  unsigned bucket = i < asked.k ? buckets.holding(asked.ranks[i]) : NO_BUCKET;
  K key;
  if (i < asked.k && buckets.maps->by_pivots && buckets.maps->pivots.sole_key(bucket, &key)) {
    asked.out[i] = codec.bits(key);
    bucket = NO_BUCKET;
  }
  count_rank(buckets.asked, bucket);
}

// One thread a bucket.
template <class K> __global__ void list_segments(Buckets<K> buckets) {
  follow_previous_kernel();
  const unsigned bucket = unsigned(grid_thread());
  const Count asked = bucket < buckets.count ? buckets.asked[bucket] : 0;
  const unsigned wanted = __ballot_sync(ALL_LANES, asked > 0);
  if (lane_id() == 0 && bucket < buckets.count)
    buckets.wanted[bucket / WARP] = wanted;
  if (asked == 0)
    return;
  const Count first_question = atomicAdd(&buckets.totals->questions, asked);
  buckets.question_cursors[bucket] = first_question;
  buckets.key_cursors[bucket] = buckets.starts[bucket];

  // At worst, a block reads its segment anew for each batch that holds a rank. Where that would
  // take long, several blocks share the ranks.
  const Count n = buckets.starts[buckets.count], size = buckets.sizes[bucket];
  const Count batches = pieces(size, LargeBlock::BATCH), limit = n / SORT_SPEEDUP + SORT_START_UP;
  const Count slices = lesser<Count>(lesser<Count>(asked, MOST_SLICES),
                                     pieces(4 * lesser(asked, batches), limit / size + 1));
  const Count each = pieces(asked, slices);
  const bool is_small = size <= buckets.small_up_to && asked <= SmallBlock::THREADS;
  for (Count done = 0; done < asked; done += each)
    buckets.slices[is_small][atomicAdd(&buckets.totals->slices[is_small], Count(1))] = {
        bucket, first_question + done, lesser(each, asked - done)};

  const Count readings = lesser(each, batches),
              work = size * (COPY_READINGS + slices * readings / 2);
  if (size > limit / (COPY_READINGS + readings) ||
      atomicAdd(&buckets.totals->work, work) + work > SORT_READINGS * SORT_COST<K> * n)
    atomicExch(&buckets.totals->crowded, Count(1));
}

template <class K> __global__ void group_ranks(Ranks<K> asked, Buckets<K> buckets) {
  follow_previous_kernel();
  const size_t i = grid_thread();
  if (!buckets.has_segments())
    return;
  const unsigned bucket = i < asked.k ? buckets.holding(asked.ranks[i]) : 0;
  const bool is_open = i < asked.k && buckets.asked[bucket] > 0;
  const Count place = count_rank(buckets.question_cursors, is_open ? bucket : NO_BUCKET);
  if (is_open)
    buckets.questions[place] = i;
}

// The warp moves its queued keys to their segments.
template <class K, class Map, class Queue>
__device__ inline void deliver(Queue &queue, const Map &map, const Buckets<K> &buckets) {
#pragma unroll 1
  for (unsigned first = 0; first < queue.size; first += WARP) {
    const unsigned count = min(queue.size - first, WARP);
    const K key = queue.items[first + min(lane_id(), count - 1)];
    const unsigned bucket = map.bucket(key);
    // Sorted input sends whole warps to one bucket, and one atomic then serves them.
    const bool together = __all_sync(ALL_LANES, bucket == __shfl_sync(ALL_LANES, bucket, 0));
    Count place = 0;
    if (lane_id() < (together ? 1 : count))
      place = atomicAdd(&buckets.key_cursors[bucket], Count(together ? count : 1));
    if (together)
      place = __shfl_sync(ALL_LANES, place, 0) + lane_id();
    if (lane_id() < count)
      buckets.kept[place] = key;
  }
  queue.clear();
}

template <class K, class Map>
__global__ void __launch_bounds__(KEEP_THREADS, KEEP_RESIDENT)
    keep_segments(Input<K> in, Buckets<K> buckets, const Map *stored) {
  using Queue = WarpQueue<K, WarpTile<K>::ITEMS>;
  __shared__ Map map;
  __shared__ uint32_t wanted[MOST_BUCKETS / WARP];
  __shared__ K queued[KEEP_THREADS / WARP][Queue::ROOM];
  follow_previous_kernel();
  if (buckets.maps->by_pivots != Map::BY_PIVOTS || !buckets.has_segments())
    return;
  for (unsigned i = threadIdx.x; i * WARP < buckets.count; i += KEEP_THREADS)
    wanted[i] = buckets.wanted[i];
  copy_map(&map, stored);
  Queue queue = {queued[warp_id()]};
  sweep(in.bits, in.n, [&](const WarpTile<K> &tile, unsigned present) {
    K keys[WarpTile<K>::ITEMS];
    unsigned chosen = 0;
#pragma unroll
    for (unsigned i = 0; i < WarpTile<K>::ITEMS; i++) {
      const unsigned bucket = map.bucket(keys[i] = in.codec.key(tile[i]));
      chosen = __funnelshift_r(chosen, wanted[bucket / WARP] >> bucket % WARP, 1);
    }
    queue.push(chosen >> (32 - WarpTile<K>::ITEMS) & present, [&](unsigned i) { return keys[i]; });
    if (queue.is_due())
      deliver(queue, map, buckets);
  });
  deliver(queue, map, buckets);
}

template <class S, class K>
__global__ void __launch_bounds__(S::THREADS, S::RESIDENT)
    answer_segments(Ranks<K> asked, Codec<K> codec, Buckets<K> buckets, const Slice *slices,
                    const Count *count) {
  follow_previous_kernel();
  const unsigned end = buckets.totals->crowded ? 0 : unsigned(*count);
  for (unsigned i = blockIdx.x; i < end; i += gridDim.x) {
    const Slice slice = slices[i];
    const uint64_t before = buckets.starts[slice.bucket];
    const K *keys = buckets.kept + before;
    answer_segment(keys, buckets.sizes[slice.bucket],
                   Questions<S, K>{asked, buckets.questions + slice.first_question, slice.questions,
                                   before, codec});
  }
}

// A short input is one segment.
template <class K>
__global__ void __launch_bounds__(LargeBlock::THREADS)
    answer_directly(Input<K> in, Ranks<K> asked) {
  answer_segment(in, in.n, Questions<LargeBlock, K>{asked, nullptr, asked.k, 0, in.codec});
}

} // namespace wck
