// A top-k that gives no indices, and two faulty twins. One thread sorts by insertion.
#include <cstdint>
#include <cuda_runtime.h>

enum Variant { RIGHT, REPEATS_THE_GREATEST, WRITES_AN_INDEX };

__global__ void top(const uint32_t *in, size_t n, size_t k, uint32_t *values, uint64_t *indices,
                    Variant variant) {
  for (size_t i = 0; i < n; i++) {
    size_t at = i < k ? i : k;
    for (; at > 0 && values[at - 1] < in[i]; at--)
      if (at < k)
        values[at] = values[at - 1];
    if (at < k)
      values[at] = in[i];
  }
  if (variant == REPEATS_THE_GREATEST && k > 1)
    values[1] = values[0];
  if (variant == WRITES_AN_INDEX)
    indices[0] = 3;
}

#define ENTRY(name, variant, traits)                                                               \
  extern "C" const char wck_traits_topk_u32_##name[] = "max-k=4 " traits;                          \
  extern "C" cudaError_t wck_topk_u32_##name(void *tmp, size_t *tmp_bytes, const uint32_t *in,     \
                                             size_t n, size_t k, uint32_t *values,                 \
                                             uint64_t *indices, cudaStream_t stream) {             \
    if (tmp == nullptr)                                                                            \
      *tmp_bytes = 1;                                                                              \
    else if (k > 0)                                                                                \
      top<<<1, 1, 0, stream>>>(in, n, k, values, indices, variant);                                \
    return cudaGetLastError();                                                                     \
  }

ENTRY(declared, RIGHT, "values-only")
ENTRY(undeclared, RIGHT, "")
ENTRY(repeats, REPEATS_THE_GREATEST, "values-only")
ENTRY(writes, WRITES_AN_INDEX, "values-only")
