// The peers for speed, from CUB. The variant `sort` sorts the elements with their indices, which
// are 32 bits wide while that is enough, and takes k. For rows it sorts all of them at once, by row
// and key. The variant `cub` is the same, but for a reduction at k = 1.
#include "../common/cub_release.cuh"
#include "../common/sorted_bits.cuh"
#include "entries.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/transform_iterator.h>

extern "C" const char wck_traits[] = "graph reentrant any-scratch validates";

namespace {
using namespace wck;

constexpr unsigned THREADS = 256, NUMBERS_PER_THREAD = 8;

template <class Index> __global__ void number(Index *indices, size_t n) {
  for (size_t i = grid_thread(); i < n; i += grid_threads())
    indices[i] = Index(i);
}

// CUB's sort of n keys by their lowest `bits`, with the arrays that it needs but the keys.
template <class Key, class Index> struct PairSort {
  size_t n;
  int bits;
  Key *sorted;
  Index *numbers, *indices;
  size_t bytes = 0;
  char *space = nullptr;

  PairSort(Scratch &scratch, size_t count, unsigned key_bits)
      : n(count), bits(int(key_bits)), sorted(scratch.take<Key>(n)),
        numbers(scratch.take<Index>(n)), indices(scratch.take<Index>(n)) {}

  cudaError_t take_space(Scratch &scratch, cudaStream_t stream) {
    WCK_TRY(run(nullptr, stream));
    space = scratch.take<char>(bytes);
    return cudaSuccess;
  }
  cudaError_t run(const Key *keys, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(space, bytes, keys, sorted, numbers, indices, Index(n),
                                           0, bits, stream);
  }
};

template <class K, class Index>
__global__ void take(const K *sorted, const Index *indices, const SortedBits *layout,
                     TopCall<K> call) {
  const size_t i = grid_thread();
  if (i >= call.k)
    return;
  const size_t place = layout->place(i + 1);
  call.out.first.set(i, sorted[place], indices[place]);
}

template <class Index, class K>
cudaError_t sort_with(void *tmp, size_t *tmp_bytes, TopCall<K> call, cudaStream_t stream) {
  Scratch scratch(tmp);
  PairSort<K, Index> sort(scratch, call.n, KEY_BITS<K>);
  SortedBits *layout = scratch.take<SortedBits>(1);
  WCK_TRY(sort.take_space(scratch, stream));
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || call.k == 0)
    return cudaSuccess;

  WCK_TRY(launch(number<Index>, {pieces(call.n, THREADS * NUMBERS_PER_THREAD), THREADS}, stream,
                 sort.numbers, call.n));
  WCK_TRY(sort.run(call.in.first.bits, stream));
  WCK_TRY(launch(describe_sorted<K>, {1, 1}, stream, Input<K>{sort.sorted, call.n, call.codec},
                 layout));
  return launch(take<K, Index>, {pieces(call.k, THREADS), THREADS}, stream, sort.sorted,
                sort.indices, layout, call);
}

template <class K>
cudaError_t by_sorting(void *tmp, size_t *tmp_bytes, TopCall<K> call, cudaStream_t stream) {
  return call.n <= INT32_MAX ? sort_with<uint32_t>(tmp, tmp_bytes, call, stream)
                             : sort_with<uint64_t>(tmp, tmp_bytes, call, stream);
}

template <class K> struct ToKey {
  Codec<K> codec;
  __device__ K operator()(K bits) const { return codec.key(bits); }
};

template <class K> __global__ void key_to_bits(K *key, Codec<K> codec) { *key = codec.bits(*key); }

template <class K>
cudaError_t by_reducing(void *tmp, size_t *tmp_bytes, TopCall<K> call, cudaStream_t stream) {
  if (call.k != 1)
    return by_sorting(tmp, tmp_bytes, call, stream);
  const List<K> out = call.out.first;
  size_t bytes = 0;
  const auto reduce = [&](void *space) {
    const auto keys = thrust::make_transform_iterator(call.in.first.bits, ToKey<K>{call.codec});
    return cub::DeviceReduce::ArgMin(space, bytes, keys, out.bits,
                                     static_cast<int64_t *>(out.indices.data), int64_t(call.n),
                                     stream);
  };
  WCK_TRY(reduce(nullptr));
  Scratch scratch(tmp);
  char *space = scratch.take<char>(bytes);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query())
    return cudaSuccess;
  WCK_TRY(reduce(space));
  return launch(key_to_bits<K>, {1, 1}, stream, out.bits, call.codec);
}

template <class K> __global__ void join_rows(TopCall<K> call, uint64_t *keys, uint32_t *columns) {
  const size_t i = grid_thread(), row = i / call.n, column = i % call.n;
  if (row >= call.rows)
    return;
  keys[i] = row << KEY_BITS<K> | call.codec.key(call.in[row].bits[column]);
  columns[i] = uint32_t(column);
}

template <class K>
__global__ void take_of_rows(const uint64_t *sorted, const uint32_t *columns, TopCall<K> call) {
  const size_t row = grid_thread() / call.k, i = grid_thread() % call.k;
  if (row < call.rows)
    call.out[row].set(i, call.codec.bits(K(sorted[row * call.n + i])), columns[row * call.n + i]);
}

template <class K>
cudaError_t by_sorting_rows(void *tmp, size_t *tmp_bytes, TopCall<K> call, cudaStream_t stream) {
  const size_t n = call.rows * call.n;
  if (n > INT32_MAX)
    return cudaErrorNotSupported;
  unsigned row_bits = 0;
  while (call.rows > size_t(1) << row_bits)
    row_bits++;
  Scratch scratch(tmp);
  uint64_t *keys = scratch.take<uint64_t>(n);
  PairSort<uint64_t, uint32_t> sort(scratch, n, KEY_BITS<K> + row_bits);
  WCK_TRY(sort.take_space(scratch, stream));
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || call.rows * call.k == 0)
    return cudaSuccess;
  WCK_TRY(launch(join_rows<K>, {pieces(n, THREADS), THREADS}, stream, call, keys, sort.numbers));
  WCK_TRY(sort.run(keys, stream));
  return launch(take_of_rows<K>, {pieces(call.rows * call.k, THREADS), THREADS}, stream,
                sort.sorted, sort.indices, call);
}

} // namespace

#define SORT_ENTRY(name, T, K) WCK_TOPK_ENTRY(wck_topk_##name##_sort, T, K, by_sorting)
WCK_TYPES(SORT_ENTRY)

// An older CUB has no ArgMin that writes the value and the index apart.
#if WCK_CUB_HAS_LARGE_SIZES
#define CUB_ENTRY(name, T, K) WCK_TOPK_ENTRY(wck_topk_##name##_cub, T, K, by_reducing)
WCK_TYPES(CUB_ENTRY)
#endif

#define ROWS_ENTRY(name, T, K, fraction_bits)                                                      \
  extern "C" const char wck_traits_topk_rows_##name##_sort[] = "max-n=2147483647";                 \
  WCK_TOPK_ROWS_ENTRY(wck_topk_rows_##name##_sort, T, K, fraction_bits, by_sorting_rows)
WCK_ROW_TYPES(ROWS_ENTRY)
