// From survivors to the sorted top k. One block selects and sorts a short answer. For a long one,
// blocks sort runs and merge them in pairs, keeping only the first k of each.
#pragma once

#include "bound.cuh"
#include "entries.cuh"

#include <utility>

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned RUN = 128, MERGE_THREADS = 32;
#else
constexpr unsigned RUN = 2048, MERGE_THREADS = 512;
#endif

// The first top.k <= RUN of `n` keys, whose indices are `indices`, or their places if that is null.
template <class K, class Keys>
__device__ inline void write_top(const Keys &keys, const uint64_t *indices, size_t n,
                                 Codec<K> codec, Top<K> top) {
  __shared__ union {
    Tally<SELECT_THREADS> tally;
    struct {
      K keys[RUN];
      uint64_t places[RUN];
    } best;
  } memory;
  __shared__ unsigned ahead, within;
  // Sorting a few more keys is cheaper than another pass, but only up to a power of two.
  const unsigned limit = 1u << bit_width(uint32_t(top.k < RUN ? top.k : RUN - 1));
  const Window<K> window =
      narrow(memory.tally, keys, n, Window<K>{all_keys<K>(), 0, n}, top.k - 1, limit);
  if (threadIdx.x == 0) {
    ahead = 0;
    within = unsigned(window.before);
  }
  __syncthreads();
  // The window fits, or it is all ties and any of them will do.
  const uint64_t through = window.before + window.count;
  const unsigned count = unsigned(through <= limit ? through : top.k);
  for_each_key<SELECT_THREADS>(keys, 0, n, [&](K key, size_t place) {
    if (key > window.range.most)
      return;
    unsigned *cursor = key < window.range.least ? &ahead : &within;
    if (*static_cast<volatile unsigned *>(cursor) >= count)
      return;
    const unsigned slot = atomicAdd(cursor, 1u);
    if (slot < count) {
      memory.best.keys[slot] = key;
      memory.best.places[slot] = place;
    }
  });
  block_sort(memory.best.keys, count, memory.best.places);
  for (unsigned i = threadIdx.x; i < top.k; i += SELECT_THREADS) {
    top.values[i] = codec.bits(memory.best.keys[i]);
    top.indices[i] = indices ? indices[memory.best.places[i]] : memory.best.places[i];
  }
}

template <class K>
__global__ void __launch_bounds__(SELECT_THREADS, 1) top_of_input(Input<K> in, Top<K> top) {
  write_top(in, nullptr, in.n, in.codec, top);
}

template <class K>
__global__ void __launch_bounds__(SELECT_THREADS, 1)
    top_of_survivors(Survivors<K> survivors, Codec<K> codec, Top<K> top) {
  write_top(survivors.pairs.keys, survivors.pairs.indices, survivors.count(), codec, top);
}

__device__ inline size_t least_of(size_t a, size_t b) { return a < b ? a : b; }

template <class K>
__global__ void __launch_bounds__(MERGE_THREADS) sort_runs(Survivors<K> survivors) {
  __shared__ K keys[RUN];
  __shared__ uint64_t indices[RUN];
  const size_t first = size_t(blockIdx.x) * RUN, total = survivors.count();
  if (first >= total)
    return;
  const unsigned count = unsigned(least_of(total - first, RUN));
  for (unsigned i = threadIdx.x; i < count; i += MERGE_THREADS) {
    keys[i] = survivors.pairs.keys[first + i];
    indices[i] = survivors.pairs.indices[first + i];
  }
  block_sort(keys, count, indices);
  for (unsigned i = threadIdx.x; i < count; i += MERGE_THREADS) {
    survivors.pairs.keys[first + i] = keys[i];
    survivors.pairs.indices[first + i] = indices[i];
  }
}

// How many of the first `taken` keys of a merge come from `a`, which wins ties.
template <class K>
__device__ inline size_t merge_path(const K *a, size_t a_count, const K *b, size_t b_count,
                                    size_t taken) {
  const size_t least = taken - least_of(taken, b_count);
  return least + partition_point(least_of(taken, a_count) - least, [&](size_t i) {
           return a[least + i] <= b[taken - 1 - least - i];
         });
}

// Merges neighbouring runs that start `run` apart; a block writes RUN pairs. The `last` merge turns
// the keys back into values.
template <class K>
__global__ void __launch_bounds__(MERGE_THREADS)
    merge_runs(Survivors<K> from, Pairs<K> to, size_t run, Codec<K> codec, bool last) {
  __shared__ K keys[RUN];
  __shared__ size_t cuts[2];
  const size_t total = from.count(), first = size_t(blockIdx.x) * RUN;
  if (first >= total)
    return;
  const size_t a = first & ~(2 * run - 1), b = least_of(a + run, total), begin = first - a;
  const size_t a_count = least_of(b - a, from.k);
  const size_t b_count = least_of(least_of(total - b, run), from.k);
  const size_t end = least_of(begin + RUN, least_of(a_count + b_count, from.k));
  if (begin >= end)
    return;
  if (threadIdx.x < 2)
    cuts[threadIdx.x] = merge_path(from.pairs.keys + a, a_count, from.pairs.keys + b, b_count,
                                   threadIdx.x == 0 ? begin : end);
  __syncthreads();
  const unsigned count = unsigned(end - begin), from_a = unsigned(cuts[1] - cuts[0]);
  const size_t a_first = a + cuts[0], b_first = b + (begin - cuts[0]);
  const auto source = [&](unsigned i) { return i < from_a ? a_first + i : b_first + (i - from_a); };
  for (unsigned i = threadIdx.x; i < count; i += MERGE_THREADS)
    keys[i] = from.pairs.keys[source(i)];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += MERGE_THREADS) {
    const K key = keys[i];
    const unsigned place =
        i < from_a
            ? i + partition_point(count - from_a,
                                  [&](unsigned j) { return keys[from_a + j] < key; })
            : i - from_a + partition_point(from_a, [&](unsigned j) { return keys[j] <= key; });
    to.keys[first + place] = last ? codec.bits(key) : key;
    to.indices[first + place] = from.pairs.indices[source(i)];
  }
}

// The list of survivors, and all that follows once the bounds are known.
template <class K> class Finish {
public:
  Finish(Scratch &scratch, Device gpu, Input<K> input, Top<K> wanted, size_t room,
         Progress<K> *progress)
      : device(gpu), in(input), top(wanted) {
    survivors = {{scratch.take<K>(room), scratch.take<uint64_t>(room)}, top.k, room, progress};
    if (top.k > RUN)
      spare = {scratch.take<K>(room), scratch.take<uint64_t>(room)};
  }

  cudaError_t keep(Keep what, cudaStream_t stream) const {
    const size_t blocks = device.sweep_blocks<K>(in.n, FILTER_THREADS, FILTER_RESIDENT);
    return launch(filter<K>, {blocks, FILTER_THREADS}, stream, in, survivors, what);
  }

  // Needs progress->kth, unless the sampled filter has served.
  cudaError_t run(cudaStream_t stream) const {
    WCK_TRY(keep(Keep::BEFORE_KTH, stream));
    WCK_TRY(keep(Keep::TIES, stream));
    if (top.k <= RUN)
      return launch(top_of_survivors<K>, {1, SELECT_THREADS}, stream, survivors, in.codec, top);
    const Grid grid = {pieces(survivors.room, RUN), MERGE_THREADS};
    WCK_TRY(launch(sort_runs<K>, grid, stream, survivors));
    Survivors<K> from = survivors;
    Pairs<K> to = spare;
    size_t run = RUN;
    for (; 2 * run < survivors.room; run *= 2) {
      WCK_TRY(launch(merge_runs<K>, grid, stream, from, to, run, in.codec, false));
      std::swap(from.pairs, to);
    }
    return launch(merge_runs<K>, grid, stream, from, Pairs<K>{top.values, top.indices}, run,
                  in.codec, true);
  }

  Survivors<K> survivors;

private:
  Device device;
  Input<K> in;
  Top<K> top;
  Pairs<K> spare = {};
};

} // namespace wck
