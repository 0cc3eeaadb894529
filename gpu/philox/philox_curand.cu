// cuRAND's Philox4x32-10 as an entry point, so that every GPU run checks the C twin against it.
#include <cuda_runtime.h>
#include <curand_kernel.h>

#include <algorithm>
#include <cstdint>

namespace {

constexpr unsigned kThreads = 256, kBlocks = 1024;

__global__ void draw(uint64_t seed, uint64_t first_block, uint32_t *out, size_t n) {
  const size_t threads = size_t{gridDim.x} * kThreads;
  for (size_t block = size_t{blockIdx.x} * kThreads + threadIdx.x; 4 * block < n;
       block += threads) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, 0, 4 * (first_block + block), &state);
    for (size_t i = 4 * block; i < n && i < 4 * block + 4; i++)
      out[i] = curand(&state);
  }
}

} // namespace

extern "C" const char wck_traits[] = "graph reentrant deterministic";

extern "C" cudaError_t wck_philox_u32(uint64_t seed, uint64_t first_block, uint32_t *out, size_t n,
                                      cudaStream_t stream) {
  const auto blocks = unsigned(std::min(n / (size_t{4} * kThreads) + 1, size_t{kBlocks}));
  draw<<<blocks, kThreads, 0, stream>>>(seed, first_block, out, n);
  return cudaGetLastError();
}
