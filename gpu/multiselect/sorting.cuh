// Multiselect by sorting, for an input that is short beside its ranks, or that crowds the buckets.
#pragma once

#include "../common/radix_sort.cuh"
#include "entries.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned BLOCK_SORT_THREADS = 32;
#else
constexpr unsigned BLOCK_SORT_THREADS = 1024;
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

template <class K>
__global__ void __launch_bounds__(BLOCK_SORT_THREADS) sort_in_block(Input<K> in, Ranks<K> asked) {
  const unsigned n = unsigned(in.n);
  SharedMemory memory = SharedMemory::of_block();
  BlockSort<K, false> sort = take_block_sort<K>(memory, n);
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < n; i += BLOCK_SORT_THREADS)
    sort.data.keys[i] = in[i];
  sort.run(n);
  answer_from(asked, threadIdx.x, BLOCK_SORT_THREADS,
              [&](uint64_t position) { return in.codec.bits(sort.data.keys[position]); });
}

// Does nothing if `needed` points at 0.
template <class K>
__global__ void __launch_bounds__(RADIX, RadixPass<K, NoIndex>::RESIDENT)
    sort_and_answer(RadixSort<K, NoIndex> sort, Ranks<K> asked, const Count *needed) {
  follow_previous_kernel();
  if (needed && *needed == 0)
    return;
  Team team = sort.team_of(0);
  sort.run(team, 0, sort.wanted);
  const unsigned parts = unsigned(lesser<size_t>(pieces(asked.k, RADIX), sort.parts));
  team.step(parts, [&](unsigned part) {
    answer_from(asked, part * RADIX + threadIdx.x, parts * RADIX,
                [&](uint64_t position) { return sort.to.first.bits[position]; });
  });
}

} // namespace wck
