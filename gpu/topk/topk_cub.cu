// Sort and take k, as the variant `sort`: the peer for speed. CUB sorts the elements with their
// indices, which are 32 bits wide while that is enough.
#include "../common/sorted_bits.cuh"
#include "../common/sweep.cuh"
#include "entries.cuh"

#include <cub/device/device_radix_sort.cuh>

extern "C" const char wck_traits[] = "graph reentrant any-scratch validates";

namespace {
using namespace wck;

constexpr unsigned THREADS = 256, NUMBERS_PER_THREAD = 8;

template <class Index> __global__ void number(Index *indices, size_t n) {
  for (size_t i = grid_thread(); i < n; i += grid_threads())
    indices[i] = Index(i);
}

template <class K, class Index>
__global__ void take(const K *sorted, const Index *indices, const SortedBits *layout, Top<K> top) {
  const size_t i = grid_thread();
  if (i >= top.k)
    return;
  const size_t place = layout->place(i + 1);
  top.values[i] = sorted[place];
  top.indices[i] = indices[place];
}

template <class Index, class K>
cudaError_t sort_with(void *tmp, size_t *tmp_bytes, Input<K> in, Top<K> top, cudaStream_t stream) {
  Scratch scratch(tmp);
  K *sorted = scratch.take<K>(in.n);
  Index *numbers = scratch.take<Index>(in.n), *indices = scratch.take<Index>(in.n);
  SortedBits *layout = scratch.take<SortedBits>(1);
  size_t sort_bytes = 0;
  const auto sort = [&](void *space) {
    return cub::DeviceRadixSort::SortPairs(space, sort_bytes, in.bits, sorted, numbers, indices,
                                           Index(in.n), 0, KEY_BITS<K>, stream);
  };
  WCK_TRY(sort(nullptr));
  char *sort_space = scratch.take<char>(sort_bytes);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || top.k == 0)
    return cudaSuccess;

  WCK_TRY(launch(number<Index>, {pieces(in.n, THREADS * NUMBERS_PER_THREAD), THREADS}, stream,
                 numbers, in.n));
  WCK_TRY(sort(sort_space));
  WCK_TRY(launch(describe_sorted<K>, {1, 1}, stream, Input<K>{sorted, in.n, in.codec}, layout));
  return launch(take<K, Index>, {pieces(top.k, THREADS), THREADS}, stream, sorted, indices, layout,
                top);
}

template <class K>
cudaError_t by_sorting(void *tmp, size_t *tmp_bytes, Input<K> in, Top<K> top, cudaStream_t stream) {
  return in.n <= INT32_MAX ? sort_with<uint32_t>(tmp, tmp_bytes, in, top, stream)
                           : sort_with<uint64_t>(tmp, tmp_bytes, in, top, stream);
}

} // namespace

#define ENTRY(name, T, K) WCK_TOPK_ENTRY(wck_topk_##name##_sort, T, K, by_sorting)
WCK_TYPES(ENTRY)
