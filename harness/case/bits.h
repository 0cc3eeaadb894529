/* The bit layout of the element types, for code that runs on the host and on the GPU. */
#ifndef WC_CASE_BITS_H
#define WC_CASE_BITS_H

#include "base/mix.h"

WC_INLINE uint32_t wc_width(wc_type type) { return 8 * (uint32_t)wc_type_size(type); }
WC_INLINE uint64_t wc_all_bits(wc_type type) { return wc_low_bits(wc_width(type)); }
WC_INLINE uint64_t wc_sign_bit(wc_type type) { return UINT64_C(1) << (wc_width(type) - 1); }
WC_INLINE uint64_t wc_least_normal(wc_type type) { return UINT64_C(1) << wc_fraction_width(type); }
WC_INLINE uint64_t wc_infinity(wc_type type) { return wc_sign_bit(type) - wc_least_normal(type); }

WC_INLINE bool wc_is_nan(wc_type type, uint64_t bits) {
  return wc_type_is_float(type) && (bits & ~wc_sign_bit(type)) > wc_infinity(type);
}

WC_INLINE bool wc_is_inf(wc_type type, uint64_t bits) {
  return wc_type_is_float(type) && (bits & ~wc_sign_bit(type)) == wc_infinity(type);
}

WC_INLINE bool wc_is_subnormal(wc_type type, uint64_t bits) {
  return wc_type_is_float(type) && (bits & ~wc_sign_bit(type)) - 1 < wc_least_normal(type) - 1;
}

WC_INLINE uint64_t wc_float_bits(wc_type type, double x) { return wc_from_real(type, x).bits; }

WC_INLINE uint64_t wc_whole_bits(wc_type type, int64_t x) {
  return wc_type_is_float(type) ? wc_float_bits(type, (double)x) : (uint64_t)x & wc_all_bits(type);
}

/* An unsigned key that sorts as the values do, with -0 just below +0; and back. */
WC_INLINE uint64_t wc_order_key(wc_type type, uint64_t bits) {
  if (wc_type_is_float(type) && (bits & wc_sign_bit(type)))
    return ~bits & wc_all_bits(type);
  return wc_type_is_float(type) || wc_type_is_signed(type) ? bits ^ wc_sign_bit(type) : bits;
}

WC_INLINE uint64_t wc_from_order_key(wc_type type, uint64_t key) {
  if (wc_type_is_float(type) && !(key & wc_sign_bit(type)))
    return ~key & wc_all_bits(type);
  return wc_type_is_float(type) || wc_type_is_signed(type) ? key ^ wc_sign_bit(type) : key;
}

#endif
