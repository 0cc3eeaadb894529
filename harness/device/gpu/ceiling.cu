// The most random accesses that the device can make, which no table or list outruns without
// reordering them.
#include "gpu.cuh"

#include "base/mix.h"

namespace wc_gpu {
namespace {

__global__ void touch(unsigned long long *words, size_t word_count, size_t count, bool swap) {
  const size_t i = size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (i >= count)
    return;
  unsigned long long *word = words + __umul64hi(wc_mix(i), word_count);
  const unsigned long long seen = *static_cast<volatile unsigned long long *>(word);
  if (swap)
    atomicCAS(word, seen, seen + 1);
}

} // namespace

wc_cuda_error random_access(wc_stream stream, const wc_region *region, size_t count, bool swap) {
  touch<<<static_cast<unsigned>(count / kBlockThreads + 1), kBlockThreads, 0, stream>>>(
      reinterpret_cast<unsigned long long *>(region->base), region->bytes / 8, count, swap);
  return cudaGetLastError();
}

} // namespace wc_gpu
