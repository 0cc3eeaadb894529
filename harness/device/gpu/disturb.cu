// What makes the device an unfriendly place for a call: a slow producer before it, dirty shared
// memory under it, and a load beside it. Every one of these ends by itself.
#include "gpu.cuh"

namespace wc_gpu {
namespace {

constexpr long long kStallCycles = 500'000; // about 0.25 ms: time to queue a whole call behind it
constexpr long long kHoldCycles = 6'000;
constexpr long long kLoadCycles = 100'000;
constexpr unsigned kThreads = 1024;
constexpr uint32_t kLoadWords = 1U << 18;

unsigned multiprocessors, shared_bytes;
__device__ uint32_t load_words[kLoadWords];

__device__ void spin_since(long long start, long long cycles) {
  while (clock64() - start < cycles) {
  }
}

__global__ void wait_a_while() { spin_since(clock64(), kStallCycles); }

// A block takes all of a multiprocessor's shared memory and holds it for a moment, so that the
// blocks spread over all of them.
__global__ void fill_shared(uint32_t word, unsigned words) {
  extern __shared__ uint32_t shared[];
  const long long start = clock64();
  for (unsigned i = threadIdx.x; i < words; i += kThreads)
    static_cast<volatile uint32_t *>(shared)[i] = word;
  spin_since(start, kHoldCycles);
}

__global__ void hammer_memory() {
  const long long start = clock64();
  for (uint32_t at = blockIdx.x * kThreads + threadIdx.x; clock64() - start < kLoadCycles;)
    at = at * 1664525U + 1013904223U + atomicAdd(&load_words[(at >> 8) % kLoadWords], 1U);
}

} // namespace

wc_cuda_error open_disturbances(int device) {
  int count = 0, bytes = 0;
  WC_TRY(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  WC_TRY(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  multiprocessors = static_cast<unsigned>(count);
  shared_bytes = static_cast<unsigned>(bytes);
  return cudaFuncSetAttribute(fill_shared, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(shared_bytes));
}

wc_cuda_error stall(wc_stream stream) {
  wait_a_while<<<1, 1, 0, stream>>>();
  return cudaGetLastError();
}

wc_cuda_error disturb(wc_stream stream, const wc_conditions *conditions) {
  if (conditions->fill_shared)
    fill_shared<<<multiprocessors, kThreads, shared_bytes, stream>>>(
        conditions->shared_poison * 0x01010101U, shared_bytes / 4);
  if (conditions->busy) {
    static thread_local LazyStream background;
    WC_TRY(background.open());
    hammer_memory<<<multiprocessors / 2 + 1, kThreads, 0, background.get()>>>();
  }
  return cudaGetLastError();
}

} // namespace wc_gpu
