// A correct kernel that has just the registers for a block of 1,024 threads, and does not say so.
// With one_pair.c. Under -rdc its helper is compiled separately.
#include <cuda_runtime.h>

#ifdef __CUDACC_RDC__
constexpr unsigned HELD = 10;
#else
constexpr unsigned HELD = 58; // which makes 64 registers
#endif
constexpr unsigned THREADS = 1024;

__device__ __noinline__ unsigned total(volatile unsigned *slot) {
  unsigned held[HELD], sum = 0;
#pragma unroll
  for (unsigned i = 0; i < HELD; i++) {
    *slot = i;
    held[i] = *slot;
  }
#pragma unroll
  for (unsigned i = HELD; i-- > 0;) {
    *slot = held[i];
    sum += *slot;
  }
  return sum;
}

__global__ void crowded(unsigned *out) {
  __shared__ unsigned slots[THREADS];
  const int all_right = __syncthreads_and(total(&slots[threadIdx.x]) == HELD * (HELD - 1) / 2);
  if (threadIdx.x == 0)
    *out = all_right != 0;
}

extern "C" cudaError_t wck_one(unsigned *out, cudaStream_t stream) {
  crowded<<<1, THREADS, 0, stream>>>(out);
  return cudaGetLastError();
}
