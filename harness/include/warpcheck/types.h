/* Element types of the arrays and scalars in a case. */
#ifndef WARPCHECK_TYPES_H
#define WARPCHECK_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { WC_U8, WC_I32, WC_U32, WC_I64, WC_U64, WC_F32, WC_F64, WC_TYPE_COUNT } wc_type;

/* One value of any type. The bytes past the type's size are zero, so `bits` compares values. */
typedef union {
  uint64_t bits;
  uint8_t u8;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
  float f32;
  double f64;
} wc_scalar;

/* The same types as CUDA's cudaStream_t and cudaError_t, without CUDA's headers. */
typedef struct CUstream_st *wc_stream;
typedef int32_t wc_cuda_error;

#ifdef __CUDACC__
#define WC_INLINE static inline __host__ __device__
#else
#define WC_INLINE static inline
#endif

WC_INLINE size_t wc_type_size(wc_type type) {
  if (type == WC_U8)
    return 1;
  return type == WC_I32 || type == WC_U32 || type == WC_F32 ? 4 : 8;
}

WC_INLINE bool wc_type_is_float(wc_type type) { return type == WC_F32 || type == WC_F64; }
WC_INLINE bool wc_type_is_signed(wc_type type) { return type == WC_I32 || type == WC_I64; }

WC_INLINE wc_scalar wc_element(wc_type type, const void *data, uint64_t i) {
  wc_scalar value;
  const size_t size = wc_type_size(type);
  if (size == 8)
    __builtin_memcpy(&value.bits, (const uint8_t *)data + i * 8, 8);
  else if (size == 4) {
    uint32_t word;
    __builtin_memcpy(&word, (const uint8_t *)data + i * 4, 4);
    value.bits = word;
  } else
    value.bits = ((const uint8_t *)data)[i];
  return value;
}

WC_INLINE void wc_set_element(wc_type type, void *data, uint64_t i, wc_scalar value) {
  const size_t size = wc_type_size(type);
  if (size == 8)
    ((uint64_t *)data)[i] = value.bits;
  else if (size == 4)
    ((uint32_t *)data)[i] = (uint32_t)value.bits;
  else
    ((uint8_t *)data)[i] = (uint8_t)value.bits;
}

#endif
