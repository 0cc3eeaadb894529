/* Element types of the arrays and scalars in a case. */
#ifndef WARPCHECK_TYPES_H
#define WARPCHECK_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  WC_U8,
  WC_I32,
  WC_U32,
  WC_I64,
  WC_U64,
  WC_F32,
  WC_F64,
  WC_I8,
  WC_I16,
  WC_U16,
  WC_F16,  /* CUDA's __half */
  WC_BF16, /* __nv_bfloat16 */
  WC_TYPE_COUNT
} wc_type;

/* One value of any type. The bytes past the type's size are zero, so `bits` compares values. */
typedef union {
  uint64_t bits;
  uint8_t u8;
  int8_t i8;
  int16_t i16;
  uint16_t u16; /* also the bits of a 16-bit float */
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
  if (type == WC_U8 || type == WC_I8)
    return 1;
  if (type == WC_I16 || type == WC_U16 || type == WC_F16 || type == WC_BF16)
    return 2;
  return type == WC_I32 || type == WC_U32 || type == WC_F32 ? 4 : 8;
}

WC_INLINE bool wc_type_is_float(wc_type type) {
  return type == WC_F32 || type == WC_F64 || type == WC_F16 || type == WC_BF16;
}

WC_INLINE bool wc_type_is_signed(wc_type type) {
  return type == WC_I32 || type == WC_I64 || type == WC_I8 || type == WC_I16;
}

/* Of a float: the bits after the leading one. */
WC_INLINE uint32_t wc_fraction_width(wc_type type) {
  if (type == WC_F16 || type == WC_BF16)
    return type == WC_F16 ? 10 : 7;
  return type == WC_F32 ? 23 : 52;
}

WC_INLINE wc_scalar wc_element(wc_type type, const void *data, uint64_t i) {
  wc_scalar value;
  const size_t size = wc_type_size(type);
  if (size == 8)
    __builtin_memcpy(&value.bits, (const uint8_t *)data + i * 8, 8);
  else if (size == 4) {
    uint32_t word;
    __builtin_memcpy(&word, (const uint8_t *)data + i * 4, 4);
    value.bits = word;
  } else if (size == 2) {
    uint16_t half_word;
    __builtin_memcpy(&half_word, (const uint8_t *)data + i * 2, 2);
    value.bits = half_word;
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
  else if (size == 2)
    ((uint16_t *)data)[i] = (uint16_t)value.bits;
  else
    ((uint8_t *)data)[i] = (uint8_t)value.bits;
}

/* Exact, but for 64-bit integers above 2^53. */
WC_INLINE double wc_to_real(wc_type type, wc_scalar value) {
  if (type == WC_F16) {
    const uint64_t size = value.bits & 0x7fff;
    const wc_scalar wide = {size << 42 | (size >= 0x7c00 ? UINT64_C(0x7ff) << 52 : 0)};
    return wide.f64 * (value.bits >> 15 ? -0x1p1008 : 0x1p1008); /* the difference of the biases */
  }
  if (type == WC_BF16)
    value.bits <<= 16;
  if (wc_type_is_float(type))
    return type == WC_F64 ? value.f64 : value.f32;
  const uint64_t sign = UINT64_C(1) << (8 * wc_type_size(type) - 1);
  return wc_type_is_signed(type) ? (double)(int64_t)((value.bits ^ sign) - sign)
                                 : (double)value.bits;
}

/* The nearest value of a float type, with ties to even. */
WC_INLINE wc_scalar wc_from_real(wc_type type, double x) {
  wc_scalar value = {0};
  if (type == WC_F32)
    value.f32 = (float)x;
  else
    value.f64 = x;
  if (type != WC_F16 && type != WC_BF16)
    return value;
  const int32_t width = (int32_t)wc_fraction_width(type), bias = (1 << (14 - width)) - 1;
  const int32_t exponent = (int32_t)(value.bits >> 52 & 2047) - 1023;
  const int32_t kept = exponent > 1 - bias ? exponent : 1 - bias;
  const int32_t dropped = 52 - width + kept - exponent;
  const uint64_t one = UINT64_C(1) << 52, digits = one | (value.bits & (one - 1));
  const uint64_t infinity = UINT64_C(0x7fff) >> width << width;
  uint64_t size = 0;
  if (dropped <= 53) /* the leading one, and a carry out of the fraction, add to the exponent */
    size = ((uint64_t)(kept + bias - 1) << width) +
           ((digits + (UINT64_C(1) << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped);
  if (size > infinity)
    size = infinity | (exponent == 1024 && digits != one ? UINT64_C(1) << (width - 1) : 0);
  value.bits = value.bits >> 63 << 15 | size;
  return value;
}

#endif
