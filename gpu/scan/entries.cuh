// The fourteen scan entry points of one variant, all forwarding to one function template:
//
//   template <class Op> cudaError_t scan(void *tmp, size_t *tmp_bytes, ScanCall<Op>, cudaStream_t)
//
// A file defines WCK_SCAN_NAME(name) to append its variant, then expands WCK_SCAN_ENTRIES.
#pragma once

#include "../common/types.cuh"

namespace wck {

template <class Op> struct ScanCall {
  const typename Op::Value *in;
  typename Op::Value *out;
  size_t n;
  typename Op::Value init;
  bool inclusive;
};

} // namespace wck

#define WCK_SCAN_PAIR(name, T, Op)                                                                 \
  extern "C" cudaError_t WCK_SCAN_NAME(wck_scan_exclusive_##name)(                                 \
      void *tmp, size_t *tmp_bytes, const T *in, T *out, size_t n, T init, cudaStream_t stream) {  \
    return scan<Op>(tmp, tmp_bytes,                                                                \
                    {reinterpret_cast<const Op::Value *>(in), reinterpret_cast<Op::Value *>(out),  \
                     n, Op::Value(init), false},                                                   \
                    stream);                                                                       \
  }                                                                                                \
  extern "C" cudaError_t WCK_SCAN_NAME(wck_scan_inclusive_##name)(                                 \
      void *tmp, size_t *tmp_bytes, const T *in, T *out, size_t n, cudaStream_t stream) {          \
    return scan<Op>(tmp, tmp_bytes,                                                                \
                    {reinterpret_cast<const Op::Value *>(in), reinterpret_cast<Op::Value *>(out),  \
                     n, Op::identity(), true},                                                     \
                    stream);                                                                       \
  }

// Signed sums have the bits of unsigned ones, so both share a kernel.
#define WCK_SCAN_INTEGER(name, T, Bits) WCK_SCAN_PAIR(name, T, wck::Sum<Bits>)
#define WCK_SCAN_FLOAT(name, T, Bits) WCK_SCAN_PAIR(name, T, wck::Sum<T>)
#define WCK_SCAN_ENTRIES                                                                           \
  WCK_INTEGER_TYPES(WCK_SCAN_INTEGER)                                                              \
  WCK_FLOAT_TYPES(WCK_SCAN_FLOAT) WCK_SCAN_PAIR(affine, uint64_t, wck::Affine)
