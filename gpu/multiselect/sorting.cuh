// Multiselect by sorting, for an input that is short beside its ranks, or that crowds the buckets.
#pragma once

#include "../common/radix_sort.cuh"
#include "entries.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned BLOCK_SORT_THREADS = 32, MOST_RUNS = 3;
constexpr size_t LEAST_RUN = 256, KEYS_PER_SEARCH = 1;
#else
constexpr unsigned BLOCK_SORT_THREADS = 1024, MOST_RUNS = 5;
// A shorter run costs more time than its memory is worth. So does a search among r runs, unless
// each rank has r * r * KEYS_PER_SEARCH elements.
constexpr size_t LEAST_RUN = 1 << 22, KEYS_PER_SEARCH = 64;
#endif

// Answers ranks first, first + step and so on. element_at(position) has the bits of the answer.
template <class K, class At>
__device__ inline void answer_from(Ranks<K> asked, size_t first, unsigned step, At element_at) {
  constexpr unsigned LOADS = 8;
  for (; first < asked.k; first += LOADS * step) {
    K answers[LOADS];
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++)
      answers[i] = element_at(asked.ranks[lesser(first + i * step, asked.k - 1)] - 1);
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++)
      if (first + i * step < asked.k)
        asked.out[first + i * step] = answers[i];
  }
}

template <class K>
__host__ __device__ inline BlockSort<K, false> take_block_sort(SharedMemory &memory, unsigned n) {
  return {{memory.take<K>(n), nullptr},
          {memory.take<K>(n), nullptr},
          memory.take<uint32_t>(BlockSort<K, false>::count_words(n, BLOCK_SORT_THREADS))};
}

template <class K> size_t block_sort_bytes(size_t n) {
  SharedMemory memory;
  take_block_sort<K>(memory, unsigned(n));
  return memory.bytes();
}

// Every block sorts the whole input, and answers its share of the ranks.
template <class K>
__global__ void __launch_bounds__(BLOCK_SORT_THREADS) sort_in_block(Input<K> in, Ranks<K> asked) {
  const unsigned n = unsigned(in.n);
  SharedMemory memory = SharedMemory::of_block();
  BlockSort<K, false> sort = take_block_sort<K>(memory, n);
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < n; i += BLOCK_SORT_THREADS)
    sort.data.keys[i] = in[i];
  sort.run(n);
  answer_from(asked, grid_thread(), unsigned(grid_threads()),
              [&](uint64_t position) { return in.codec.bits(sort.data.keys[position]); });
}

// The input, sorted in runs that each have half the length of the one before. A radix sort needs
// twice the memory of its list, and each run borrows that from the later ones. So the scratch
// exceeds the input only by the last run's length.
template <class K> struct SortedRuns {
  Input<K> in;
  unsigned count;
  size_t shortest;
  K *bits;

  static SortedRuns take(Scratch &scratch, Input<K> in, size_t k) {
    const auto shortest_of = [&](size_t runs) { return pieces(in.n, (size_t(1) << runs) - 1); };
    unsigned count = MOST_RUNS;
    while (count > 1 &&
           (shortest_of(count) < LEAST_RUN || k > in.n / (count * count * KEYS_PER_SEARCH)))
      count--;
    const size_t shortest = pieces(shortest_of(count), WARP) * WARP;
    return {in, count, shortest, scratch.take<K>(shortest << count)};
  }

  __host__ __device__ size_t start(unsigned run) const {
    return run < count ? (shortest << count) - (shortest << (count - run)) : in.n;
  }

  __device__ SortLists<K> lists(unsigned run) const {
    const size_t first = start(run), n = start(run + 1) - first;
    const List<K> own = {bits + first, {}};
    const List<K> spare = {own.bits + (shortest << (count - 1 - run)), {}};
    return {{const_cast<K *>(in.bits) + first, {}}, spare, own, own, n, n};
  }

  // The element at `position` of all runs merged. Of the runs' next `step` elements, those that end
  // in the least key lie within the next count * (step - 1) + 1 of the merge, so they can be
  // skipped while the position is beyond that. A run counts as going on with the last key.
  __device__ K merged(uint64_t position) const {
    size_t skipped[MOST_RUNS] = {};
    for (size_t step = size_t(1) << (bit_width(uint64_t(in.n)) - 1);; position -= step) {
      while (step > 1 && position <= count * (step - 1))
        step /= 2;
      K last[MOST_RUNS];
#pragma unroll
      for (unsigned run = 0; run < MOST_RUNS; run++) {
        const size_t at = start(run) + skipped[run] + step - 1;
        last[run] = at < start(run + 1) ? bits[at] : in.codec.bits(LAST_KEY<K>);
      }
      unsigned least_run = 0;
      K least = LAST_KEY<K>;
#pragma unroll
      for (unsigned run = 0; run < MOST_RUNS; run++)
        if (const K key = in.codec.key(last[run]); key < least)
          least = key, least_run = run;
      if (position == 0)
        return in.codec.bits(least);
#pragma unroll
      for (unsigned run = 0; run < MOST_RUNS; run++)
        skipped[run] += run == least_run ? step : 0;
    }
  }
};

// Does nothing if `needed` points at 0.
template <class K>
__global__ void __launch_bounds__(RADIX_THREADS, 1)
    sort_and_answer(RadixSort<K, NoIndex> sort, SortedRuns<K> runs, Ranks<K> asked,
                    const Count *needed) {
  follow_previous_kernel();
  if (needed && *needed == 0)
    return;
  Team team = sort.own_team();
#pragma unroll 1
  for (unsigned run = 0; run < runs.count; run++)
    sort.run(team, run, runs.lists(run));
  const unsigned parts = unsigned(lesser<size_t>(pieces(asked.k, blockDim.x), sort.parts));
  team.step(parts, [&](unsigned part) {
    const unsigned first = part * blockDim.x + threadIdx.x, step = parts * blockDim.x;
    if (runs.count == 1)
      return answer_from(asked, first, step,
                         [&](uint64_t position) { return runs.bits[position]; });
    for (size_t i = first; i < asked.k; i += step)
      asked.out[i] = runs.merged(asked.ranks[i] - 1);
  });
}

} // namespace wck
