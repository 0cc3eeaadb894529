// A block sums each row. The bug: only the first of its two warps delivers its sum.
__global__ void row_sum(const float *in, float *out, int cols) {
  float sum = 0;
  for (int c = int(threadIdx.x); c < cols; c += int(blockDim.x))
    sum += in[size_t(blockIdx.x) * cols + c];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}
