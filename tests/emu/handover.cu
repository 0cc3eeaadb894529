// Block 0 hands two values to block 1, after both have counted for a while.
#include <cuda_runtime.h>

template <bool Releases, bool Acquires, int Counts>
__global__ void hand_over(int *words, int *out) {
  for (int i = 0; i < Counts; i++)
    atomicAdd(&words[3], 1);
  if (blockIdx.x == 0) {
    words[0] = 3;
    words[1] = 4;
    if (Releases)
      __threadfence();
    atomicExch(&words[2], 1);
    return;
  }
  while (!atomicAdd(&words[2], 0)) {
  }
  if (Acquires)
    __threadfence();
  *out = words[0];
  atomicAdd(out, words[1]);
}

#define ENTRY(name, ...)                                                                           \
  extern "C" cudaError_t wck_handover_##name(int *words, int *out, cudaStream_t stream) {          \
    cudaMemsetAsync(words, 0, 4 * sizeof(int), stream);                                            \
    hand_over<__VA_ARGS__><<<2, 1, 0, stream>>>(words, out);                                       \
    return cudaGetLastError();                                                                     \
  }
ENTRY(fenced, true, true, 0)
ENTRY(no_acquire, true, false, 0)
ENTRY(busy, true, true, 600000)
ENTRY(busy_no_release, false, true, 600000)
