// y = a * x, with a wrong twin that drops the last element of a row of over 32.
__global__ void scale(const float *x, float *y, float a, int cols) {
  for (int i = int(threadIdx.x); i < cols; i += int(blockDim.x))
    y[(size_t)blockIdx.x * cols + i] = a * x[(size_t)blockIdx.x * cols + i];
}

__global__ void scale_short(const float *x, float *y, float a, int cols) {
  for (int i = int(threadIdx.x); i < (cols > 32 ? cols - 1 : cols); i += int(blockDim.x))
    y[(size_t)blockIdx.x * cols + i] = a * x[(size_t)blockIdx.x * cols + i];
}
