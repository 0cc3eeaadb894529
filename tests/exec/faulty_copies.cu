// Copies for the pair in tests/explain/pair.c, each with a fault that leaves its output right.
#include <cuda_runtime.h>

__global__ void copy(const float *in, float *out, size_t n, float *spoiled) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = in[i];
    if (spoiled)
      spoiled[i] = 7;
  }
}

__device__ unsigned last_thread, first_thread;
__global__ void note_last() { last_thread = threadIdx.x; }   // line 13
__global__ void note_first() { first_thread = threadIdx.x; } // line 14

#define ENTRY(name)                                                                                \
  extern "C" cudaError_t wck_copy_##name(const float *in, float *out, size_t n, cudaStream_t stream)

ENTRY(races_twice) {
  note_last<<<1, 64, 0, stream>>>();
  note_first<<<1, 64, 0, stream>>>();
  copy<<<1, 32, 0, stream>>>(in, out, n, nullptr);
  return cudaGetLastError();
}

ENTRY(races_and_is_wrong) {
  note_last<<<1, 64, 0, stream>>>();
  copy<<<1, 32, 0, stream>>>(in, out, n / 2, nullptr);
  return cudaGetLastError();
}

ENTRY(leaks) {
  void *pool = nullptr;
  copy<<<1, 32, 0, stream>>>(in, out, n, nullptr);
  return cudaMalloc(&pool, 256);
}

ENTRY(changes_input) {
  copy<<<1, 32, 0, stream>>>(in, out, n, const_cast<float *>(in));
  return cudaGetLastError();
}
