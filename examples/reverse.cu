// A whole program for `warpcheck exec`. The bug: no __syncthreads() between the two statements.

__global__ void reverse(int *data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
  int *data = nullptr;
  if (cudaMallocManaged(&data, 64 * sizeof(int)) != cudaSuccess)
    return 1;
  for (int i = 0; i < 64; i++)
    data[i] = i;
  reverse<<<1, 64>>>(data);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return 1;
  return cudaFree(data) != cudaSuccess;
}
