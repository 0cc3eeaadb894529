// Copies of floats, each with one planted fault whose explanation is tested, and correct twins.
#include <cstdint>
#include <cuda_runtime.h>

enum Variant {
  HARMLESS_SHUFFLE,
  ABSENT_LANE,
  WRONG_BESIDE_SHUFFLE,
  SKIPS_ONE,
  WRITES_NOTHING,
  ACCUMULATES,
  PAIRS,
  QUADS,
  CHECKED_QUADS,
  QUADS_AND_WRONG,
  DROPS_NAN,
  CLAMPS,
  WRONG_IN_A_BAND
};

// The last warp of a block of 40 has 8 lanes.
constexpr unsigned THREADS = 40;

template <Variant V> __device__ float through_shuffles(float x) {
  const float unused = __shfl_xor_sync(0xffffffff, x, 16); // harmless
  const float other = __shfl_xor_sync(0xffffffff, x, 8);   // guilty
  const bool last_warp = threadIdx.x >= 32;
  const float back = __shfl_xor_sync(0xffffffff, last_warp ? x : unused, last_warp ? 0 : 16);
  return V == ABSENT_LANE && last_warp ? fmaxf(back, other) : back;
}

template <Variant V> __global__ void copy(const float *in, float *out, size_t n) {
  const size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x;
  float x = i < n ? in[i] : 0;
  if (V == HARMLESS_SHUFFLE || V == ABSENT_LANE || V == WRONG_BESIDE_SHUFFLE)
    x = through_shuffles<V>(x);
  if (i >= n || V == WRITES_NOTHING || (V == SKIPS_ONE && i == 5))
    return;
  if (V == WRONG_BESIDE_SHUFFLE && i == 35)
    x = 7;
  if ((V == DROPS_NAN && x != x) || (V == WRONG_IN_A_BAND && x > 1234.5f && x < 1290))
    x = 0;
  if (V == CLAMPS && isfinite(x))
    x = fmaxf(x, -3.3e20f);
  out[i] = V == ACCUMULATES ? out[i] + x : x;
}

template <typename Vector> __global__ void copy_vectors(const float *in, float *out, size_t n) {
  constexpr size_t WIDTH = sizeof(Vector) / sizeof(float);
  const size_t first = (size_t(blockIdx.x) * THREADS + threadIdx.x) * WIDTH;
  if (first + WIDTH <= n)
    *reinterpret_cast<Vector *>(out + first) = *reinterpret_cast<const Vector *>(in + first);
  else
    for (size_t i = first; i < n; i++)
      out[i] = in[i];
}

template <Variant V> cudaError_t run(const float *in, float *out, size_t n, cudaStream_t stream) {
  if (n == 0)
    return cudaSuccess;
  const unsigned blocks = unsigned((n + THREADS - 1) / THREADS);
  const bool aligned =
      (reinterpret_cast<uintptr_t>(in) | reinterpret_cast<uintptr_t>(out)) % 16 == 0;
  if constexpr (V == PAIRS)
    copy_vectors<float2><<<blocks, THREADS, 0, stream>>>(in, out, n);
  else if (V == QUADS || V == QUADS_AND_WRONG || (V == CHECKED_QUADS && aligned))
    copy_vectors<float4><<<blocks, THREADS, 0, stream>>>(in, out, n);
  else
    copy<V><<<blocks, THREADS, 0, stream>>>(in, out, n);
  if (V == QUADS_AND_WRONG)
    cudaMemsetAsync(out, 0x42, sizeof(float), stream);
  return cudaGetLastError();
}

#define ENTRY(name, variant)                                                                       \
  extern "C" cudaError_t wck_copy_##name(const float *in, float *out, size_t n,                    \
                                         cudaStream_t stream) {                                    \
    return run<variant>(in, out, n, stream);                                                       \
  }

ENTRY(harmless_shuffle, HARMLESS_SHUFFLE)
ENTRY(absent_lane, ABSENT_LANE)
ENTRY(wrong_beside_shuffle, WRONG_BESIDE_SHUFFLE)
ENTRY(skips_one, SKIPS_ONE)
ENTRY(writes_nothing, WRITES_NOTHING)
ENTRY(accumulates, ACCUMULATES)
ENTRY(pairs, PAIRS)
ENTRY(quads, QUADS)
ENTRY(checked_quads, CHECKED_QUADS)
ENTRY(quads_and_wrong, QUADS_AND_WRONG)
ENTRY(drops_nan, DROPS_NAN)
ENTRY(clamps, CLAMPS)
ENTRY(wrong_in_a_band, WRONG_IN_A_BAND)
