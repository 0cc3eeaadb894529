// A whole CUDA program's worth of calls, for a test that runs the emulator with no harness.
namespace {

__global__ void reverse(int *values, bool synced) {
  __shared__ int staged[64];
  staged[threadIdx.x] = values[threadIdx.x];
  if (synced)
    __syncthreads();
  values[threadIdx.x] = staged[63 - threadIdx.x];
}

__global__ void mark(int *values, int at) {
  __syncthreads();
  if (threadIdx.x == 40)
    values[at] = -1;
  __syncthreads();
}

} // namespace

// Gives the first and the last value after the last kernel, which is right either way.
extern "C" cudaError_t run(bool faulty, int ends[2]) {
  int host[64], *values = nullptr;
  for (int i = 0; i < 64; i++)
    host[i] = i;
  cudaMalloc(&values, sizeof host);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  reverse<<<1, 64>>>(values, !faulty);
  mark<<<1, 64>>>(values, faulty ? 64 : 7);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  reverse<<<1, 64>>>(values, true);
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(values);
  ends[0] = host[0];
  ends[1] = host[63];
  return cudaGetLastError();
}
