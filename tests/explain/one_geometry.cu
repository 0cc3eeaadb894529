// Filters that accept only 5 slots of 8 bits in a power of two of buckets. Each has a flag for
// every fingerprint of every bucket. The faulty twin's lookup reads past its keys.
#include <cstdint>
#include <cuda_runtime.h>

constexpr unsigned THREADS = 64;

struct Filter {
  uint32_t *flags;
  size_t size;
};

static __global__ void visit(Filter filter, const uint64_t *keys, size_t n, uint8_t *results,
                             uint32_t inserts) {
  const size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x;
  if (i >= n)
    return;
  uint64_t hash = keys[i];
  for (int round = 0; round < 3; round++)
    hash = (hash ^ hash >> 31) * 0x9E3779B97F4A7C15U;
  results[i] = uint8_t(atomicOr(&filter.flags[__umul64hi(hash, filter.size)], inserts) | inserts);
}

static cudaError_t launch(void *filter, const uint64_t *keys, size_t n, uint8_t *results,
                          uint32_t inserts, cudaStream_t stream) {
  if (n > 0)
    visit<<<unsigned((n + THREADS - 1) / THREADS), THREADS, 0, stream>>>(
        *static_cast<Filter *>(filter), keys, n, results, inserts);
  return cudaGetLastError();
}

static cudaError_t create(void **handle, size_t buckets, unsigned slots, unsigned bits,
                          cudaStream_t stream) {
  if (slots != 5 || bits != 8 || (buckets & (buckets - 1)) != 0)
    return cudaErrorNotSupported;
  Filter filter = {nullptr, buckets << bits};
  const cudaError_t error = cudaMalloc(&filter.flags, filter.size * sizeof(uint32_t));
  if (error != cudaSuccess)
    return error;
  *handle = new Filter(filter);
  return cudaMemsetAsync(filter.flags, 0, filter.size * sizeof(uint32_t), stream);
}

static cudaError_t destroy(void *handle) {
  const cudaError_t error = cudaFree(static_cast<Filter *>(handle)->flags);
  delete static_cast<Filter *>(handle);
  return error;
}

#define ENTRY(name, past)                                                                          \
  extern "C" cudaError_t wck_filter_create_##name(void **handle, size_t buckets, unsigned slots,   \
                                                  unsigned bits, cudaStream_t stream) {            \
    return create(handle, buckets, slots, bits, stream);                                           \
  }                                                                                                \
  extern "C" cudaError_t wck_filter_insert_##name(void *filter, const uint64_t *keys, size_t n,    \
                                                  uint8_t *stored, cudaStream_t stream) {          \
    return launch(filter, keys, n, stored, 1, stream);                                             \
  }                                                                                                \
  extern "C" cudaError_t wck_filter_contains_##name(void *filter, const uint64_t *keys, size_t n,  \
                                                    uint8_t *found, cudaStream_t stream) {         \
    return launch(filter, keys + (past), n, found, 0, stream);                                     \
  }                                                                                                \
  extern "C" cudaError_t wck_filter_destroy_##name(void *filter) { return destroy(filter); }

ENTRY(right, 0)
ENTRY(overruns, 1)
