// The static peer of the ordered set: CUB sorts the keys and drops the duplicates, each lookup is
// a binary search, and a range is two of those and a copy.
#include "../common/block_sort.cuh"
#include "../common/cub_release.cuh"
#include "../common/launch.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>
#include <new>

extern "C" const char wck_traits[] = "reentrant";

namespace {
using namespace wck;

constexpr unsigned THREADS = 256;

struct SortedArray {
  void *memory, *tmp;
  size_t capacity, tmp_bytes;
  uint64_t *sorted, *distinct, *count, *ends;
};

__global__ void search(const uint64_t *__restrict__ array, const uint64_t *__restrict__ count,
                       const uint64_t *__restrict__ keys, size_t n, uint8_t *found) {
  const size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x;
  if (i >= n)
    return;
  const uint64_t key = keys[i];
  size_t low = 0, high = *count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (array[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  found[i] = low < *count && array[low] == key;
}

// Two threads.
__global__ void find_ends(SortedArray array, uint64_t first, uint64_t last) {
  array.ends[threadIdx.x] = partition_point(*array.count, [&](uint64_t i) {
    return threadIdx.x == 0 ? array.distinct[i] < first : array.distinct[i] <= last;
  });
}

__global__ void copy_range(SortedArray array, uint64_t *out, size_t room, uint64_t *count) {
  const uint64_t first = array.ends[0], size = greater(array.ends[1], first) - first;
  if (grid_thread() == 0)
    *count = size;
  if (grid_thread() < lesser(size, room))
    out[grid_thread()] = array.distinct[first + grid_thread()];
}

size_t lay_out(SortedArray &array) {
  Scratch memory(array.memory);
  array.sorted = memory.take<uint64_t>(array.capacity);
  array.distinct = memory.take<uint64_t>(array.capacity);
  array.count = memory.take<uint64_t>(1);
  array.ends = memory.take<uint64_t>(2);
  array.tmp = memory.take<char>(array.tmp_bytes);
  size_t bytes = SIZE_MAX;
  memory.settle(&bytes);
  return bytes;
}

cudaError_t allocate(SortedArray &array, cudaStream_t stream) {
  size_t sorting = 0, selecting = 0;
  const auto n = CubSize(array.capacity);
  WCK_TRY(cub::DeviceRadixSort::SortKeys(nullptr, sorting, array.distinct, array.sorted, n));
  WCK_TRY(
      cub::DeviceSelect::Unique(nullptr, selecting, array.sorted, array.distinct, array.count, n));
  array.tmp_bytes = std::max(sorting, selecting);
  WCK_TRY(cudaMalloc(&array.memory, lay_out(array)));
  lay_out(array);
  return cudaMemsetAsync(array.count, 0, sizeof *array.count, stream);
}

} // namespace

extern "C" cudaError_t wck_sorted_array_destroy_cub(void *handle) {
  auto *array = static_cast<SortedArray *>(handle);
  const cudaError_t error = cudaFree(array->memory);
  delete array;
  return error;
}

extern "C" cudaError_t wck_sorted_array_create_cub(void **handle, size_t capacity,
                                                   cudaStream_t stream) {
  if (!fits_cub(capacity))
    return cudaErrorInvalidValue;
  auto *array = new (std::nothrow) SortedArray{};
  if (array == nullptr)
    return cudaErrorMemoryAllocation;
  array->capacity = capacity;
  const cudaError_t error = allocate(*array, stream);
  if (error == cudaSuccess)
    *handle = array;
  else
    wck_sorted_array_destroy_cub(array);
  return error;
}

extern "C" cudaError_t wck_sorted_array_build_cub(void *handle, const uint64_t *keys, size_t n,
                                                  cudaStream_t stream) {
  const SortedArray &array = *static_cast<SortedArray *>(handle);
  if (n > array.capacity)
    return cudaErrorInvalidValue;
  size_t bytes = array.tmp_bytes;
  WCK_TRY(cub::DeviceRadixSort::SortKeys(array.tmp, bytes, keys, array.sorted, CubSize(n), 0, 64,
                                         stream));
  return cub::DeviceSelect::Unique(array.tmp, bytes, array.sorted, array.distinct, array.count,
                                   CubSize(n), stream);
}

extern "C" cudaError_t wck_sorted_array_contains_cub(void *handle, const uint64_t *keys, size_t n,
                                                     uint8_t *found, cudaStream_t stream) {
  const SortedArray &array = *static_cast<SortedArray *>(handle);
  if (n > 0)
    search<<<unsigned((n + THREADS - 1) / THREADS), THREADS, 0, stream>>>(
        array.distinct, array.count, keys, n, found);
  return cudaGetLastError();
}

extern "C" cudaError_t wck_sorted_array_range_cub(void *handle, uint64_t first, uint64_t last,
                                                  uint64_t *out, size_t room, uint64_t *count,
                                                  cudaStream_t stream) {
  const SortedArray &array = *static_cast<SortedArray *>(handle);
  WCK_TRY(launch(find_ends, {1, 2}, stream, array, first, last));
  return launch(copy_range, {room / THREADS + 1, THREADS}, stream, array, out, room, count);
}
