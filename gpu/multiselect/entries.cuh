// The six multiselect entry points of one variant, all forwarding to one function template:
//
//   template <class K>
//   cudaError_t method(void *tmp, size_t *tmp_bytes, Input<K>, Ranks<K>, cudaStream_t)
#pragma once

#include "../common/order_key.cuh"

namespace wck {

// out[i] is to get the bits of the element of rank ranks[i].
template <class K> struct Ranks {
  const uint64_t *ranks;
  size_t k;
  K *out;

  // A rank outside 1 to n sets the top bit of one difference. Without a branch, the compiler
  // vectorizes the loop.
  bool all_within(size_t n) const {
    uint64_t differences = 0;
    for (size_t i = 0; i < k; i++)
      differences |= (ranks[i] - 1) | (n - ranks[i]);
    return differences >> 63 == 0;
  }
};

} // namespace wck

// The size query does not read the ranks.
#define WCK_MULTISELECT_ENTRY(symbol, T, K, method)                                                \
  extern "C" cudaError_t symbol(void *tmp, size_t *tmp_bytes, const T *in, size_t n,               \
                                const uint64_t *ranks, size_t k, T *out, cudaStream_t stream) {    \
    const wck::Ranks<K> asked = {ranks, k, reinterpret_cast<K *>(out)};                            \
    if (tmp != nullptr && !asked.all_within(n))                                                    \
      return cudaErrorInvalidValue;                                                                \
    return method(tmp, tmp_bytes, wck::input_of<K>(in, n), asked, stream);                         \
  }
