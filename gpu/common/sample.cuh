// A stratified sample: one element from each of `count` equal stretches of the input, at a hashed
// place so that no period in the data lines up with it. The places depend on n alone, which makes
// a failing case replay.
#pragma once

#include "launch.cuh"
#include "order_key.cuh"

namespace wck {

// Ascends with i. Needs count <= n, and n * count < 2^64.
__host__ __device__ inline size_t sample_place(size_t i, size_t count, size_t n) {
  const size_t begin = i * n / count, end = (i + 1) * n / count;
  uint64_t hash = (i + 1) * 0x9e3779b97f4a7c15u + n;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
  return begin + (hash ^ hash >> 32) % (end - begin);
}

constexpr size_t MAX_SAMPLED_N = size_t(1) << 48;

// One thread a sample.
template <class K>
__global__ void take_sample(Input<K> in, K *sample, unsigned count, Zeroed zeroed) {
  follow_previous_kernel();
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    sample[i] = in[sample_place(i, count, in.n)];
  zeroed.clear();
}

} // namespace wck
