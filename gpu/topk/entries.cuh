// The top-k entry points of one variant, all forwarding to one function template:
//
//   template <class K> cudaError_t method(void *tmp, size_t *tmp_bytes, TopCall<K>, cudaStream_t)
//
// To a method, the top k of an array is the sorted top k of one row.
#pragma once

#include "../common/list.cuh"
#include "../common/order_key.cuh"

namespace wck {

template <class K> struct TopCall {
  Rows<K> in, out;
  size_t rows, n, k;
  Codec<K> codec;
  bool sorted;
};

template <class K>
TopCall<K> top_call(const void *in, Codec<K> codec, size_t rows, size_t n, size_t stride, size_t k,
                    bool sorted, void *values, Indices indices) {
  return {input_rows(static_cast<const K *>(in), stride),
          {{static_cast<K *>(values), indices}, k},
          rows,
          n,
          k,
          codec,
          sorted};
}

} // namespace wck

#define WCK_TOPK_ENTRY(symbol, T, K, method)                                                       \
  extern "C" cudaError_t symbol(void *tmp, size_t *tmp_bytes, const T *in, size_t n, size_t k,     \
                                T *values, uint64_t *indices, cudaStream_t stream) {               \
    if (k > n)                                                                                     \
      return cudaErrorInvalidValue;                                                                \
    return method(                                                                                 \
        tmp, tmp_bytes,                                                                            \
        wck::top_call(in, wck::codec_of<T, K>(), 1, n, n, k, true, values, {indices, true}),       \
        stream);                                                                                   \
  }

// X(name in an entry point, element type in the C library, unsigned type of the same size, fraction
// bits)
#define WCK_ROW_TYPES(X)                                                                           \
  X(f32, float, uint32_t, 23) X(f16, void, uint16_t, 10) X(bf16, void, uint16_t, 7)

#define WCK_TOPK_ROWS_ENTRY(symbol, T, K, fraction_bits, method)                                   \
  extern "C" cudaError_t symbol(void *tmp, size_t *tmp_bytes, const T *in, size_t rows,            \
                                size_t cols, size_t stride, size_t k, int sorted, T *values,       \
                                uint32_t *indices, cudaStream_t stream) {                          \
    if (k > cols || cols > stride || cols > UINT32_MAX)                                            \
      return cudaErrorInvalidValue;                                                                \
    return method(tmp, tmp_bytes,                                                                  \
                  wck::top_call(in, wck::float_codec<K>(fraction_bits), rows, cols, stride, k,     \
                                sorted != 0, values, {indices, false}),                            \
                  stream);                                                                         \
  }
