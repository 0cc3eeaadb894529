// The six top-k entry points of one variant, all forwarding to one function template:
//
//   template <class K>
//   cudaError_t method(void *tmp, size_t *tmp_bytes, Input<K>, Top<K>, cudaStream_t)
#pragma once

#include "../common/order_key.cuh"

namespace wck {

template <class K> struct Top {
  size_t k;
  K *values;
  uint64_t *indices;
};

} // namespace wck

#define WCK_TOPK_ENTRY(symbol, T, K, method)                                                       \
  extern "C" cudaError_t symbol(void *tmp, size_t *tmp_bytes, const T *in, size_t n, size_t k,     \
                                T *values, uint64_t *indices, cudaStream_t stream) {               \
    if (k > n)                                                                                     \
      return cudaErrorInvalidValue;                                                                \
    return method(tmp, tmp_bytes, wck::input_of<K>(in, n),                                         \
                  wck::Top<K>{k, reinterpret_cast<K *>(values), indices}, stream);                 \
  }
