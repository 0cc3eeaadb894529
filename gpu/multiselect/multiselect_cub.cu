// Sort and choose, the peers for speed. Both sort a copy with CUB; `sort` then gathers the ranks
// with a kernel, and `naive` launches one copy for each.
#include "../common/launch.cuh"
#include "../common/sorted_bits.cuh"
#include "entries.cuh"

#include <cub/device/device_radix_sort.cuh>

extern "C" const char wck_traits[] = "reentrant any-scratch validates";

namespace {
using namespace wck;

constexpr unsigned THREADS = 256;

template <class K>
__global__ void gather(const K *sorted, const SortedBits *layout, Ranks<K> asked) {
  const size_t i = grid_thread();
  if (i < asked.k)
    asked.out[i] = sorted[layout->place(asked.ranks[i])];
}

template <class K>
__global__ void copy_one(const K *sorted, const SortedBits *layout, uint64_t rank, K *out) {
  *out = sorted[layout->place(rank)];
}

template <class K>
cudaError_t copy_each(const K *sorted, const SortedBits *layout, Ranks<K> asked,
                      cudaStream_t stream) {
  for (size_t i = 0; i < asked.k; i++)
    WCK_TRY(launch(copy_one<K>, {1, 1}, stream, sorted, layout, asked.ranks[i], asked.out + i));
  return cudaSuccess;
}

template <bool NAIVE, class K>
cudaError_t by_sorting(void *tmp, size_t *tmp_bytes, Input<K> in, Ranks<K> asked,
                       cudaStream_t stream) {
  Scratch scratch(tmp);
  K *sorted = scratch.take<K>(in.n);
  SortedBits *layout = scratch.take<SortedBits>(1);
  uint64_t *ranks = scratch.take<uint64_t>(NAIVE ? 0 : asked.k);
  size_t sort_bytes = 0;
  const auto sort = [&](void *space) {
    return cub::DeviceRadixSort::SortKeys(space, sort_bytes, in.bits, sorted, in.n, 0, KEY_BITS<K>,
                                          stream);
  };
  WCK_TRY(sort(nullptr));
  char *sort_space = scratch.take<char>(sort_bytes);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || asked.k == 0)
    return cudaSuccess;

  if (!NAIVE)
    WCK_TRY(cudaMemcpyAsync(ranks, asked.ranks, asked.k * sizeof *ranks, cudaMemcpyHostToDevice,
                            stream));
  WCK_TRY(sort(sort_space));
  WCK_TRY(launch(describe_sorted<K>, {1, 1}, stream, Input<K>{sorted, in.n, in.codec}, layout));
  if (NAIVE)
    return copy_each(sorted, layout, asked, stream);
  return launch(gather<K>, {pieces(asked.k, THREADS), THREADS}, stream, sorted, layout,
                Ranks<K>{ranks, asked.k, asked.out});
}

} // namespace

#define ENTRIES(name, T, K)                                                                        \
  WCK_MULTISELECT_ENTRY(wck_multiselect_##name##_sort, T, K, by_sorting<false>)                    \
  WCK_MULTISELECT_ENTRY(wck_multiselect_##name##_naive, T, K, by_sorting<true>)
WCK_TYPES(ENTRIES)
