/* The value patterns. The host and the GPU compile this same text, without contraction, and it uses
 * only exactly rounded operations, so both get the same bytes. */
#ifndef WC_CASE_PATTERN_H
#define WC_CASE_PATTERN_H

#include "case/bits.h"
#include "case/recipe.h"

/* In [0, 1). */
WC_INLINE double wc_unit_real(uint64_t random) { return (double)(int64_t)(random >> 11) * 0x1p-53; }

/* Mean 0, variance 1, never 0: the sum of six uniform numbers. */
WC_INLINE double wc_normal_real(uint64_t random) {
  const uint64_t more = wc_mix(random), field = wc_low_bits(21);
  const uint64_t sum = (random & field) + (random >> 21 & field) + (random >> 42 & field) +
                       (more & field) + (more >> 21 & field) + (more >> 42 & field);
  return ((double)(int64_t)sum - 3 * 0x1p21 + 3.25) * (0x1p-21 * 1.4142135623730951);
}

/* An integer holds a real in fixed point, with room for +-2048; unsigned ones centre it. */
WC_INLINE uint64_t wc_real_bits(wc_type type, double x) {
  if (wc_type_is_float(type))
    return wc_float_bits(type, x);
  const double clamped = x < -2047 ? -2047 : (x > 2047 ? 2047 : x);
  const uint64_t fixed = (uint64_t)(int64_t)(clamped * 0x1p52) >> (64 - wc_width(type));
  return wc_type_is_signed(type) ? fixed : fixed ^ wc_sign_bit(type);
}

WC_INLINE double wc_nearly_largest(wc_type type) {
  if (type == WC_F64 || type == WC_F16)
    return type == WC_F64 ? 1.7e308 : 6e4;
  return wc_type_is_float(type) ? 3e38 : 2047;
}

WC_INLINE uint64_t wc_uniform_bits(wc_type type, uint64_t random) {
  return wc_type_is_float(type) ? wc_float_bits(type, wc_unit_real(random))
                                : random & wc_all_bits(type);
}

/* A value at an edge of the type: both zeros, infinities and NaNs, subnormals, the ends. */
WC_INLINE uint64_t wc_extreme_bits(wc_type type, uint64_t random) {
  const uint64_t sign = wc_sign_bit(type), which = random >> 1 & 7;
  if (!wc_type_is_float(type)) {
    const uint64_t power = UINT64_C(1) << ((random >> 8) & (wc_width(type) - 1));
    const uint64_t edge = which < 4 ? (random & 1 ? sign : 0) : power;
    return (edge + (which & 3) - 2) & wc_all_bits(type);
  }
  const uint64_t normal = wc_least_normal(type), infinity = wc_infinity(type);
  const uint64_t fraction = (random >> 8 & (normal - 1)) | 1;
  const uint64_t edges[8] = {
      0, 1, fraction, normal, infinity - 1, infinity, infinity | normal / 2, infinity | fraction};
  return edges[which] | (random & 1 ? sign : 0);
}

/* Sorted, and distinct where the type has enough values. */
WC_INLINE uint64_t wc_sorted_bits(wc_type type, uint64_t i, uint64_t n) {
  const uint32_t width = wc_bit_width(n), room = wc_width(type) - 1;
  return wc_whole_bits(type, (int64_t)((i + 1) >> (width > room ? width - room : 0)));
}

/* Tiny values, but for about one at each power of two. */
WC_INLINE uint64_t wc_bucket_killer_bits(wc_type type, uint64_t i, uint64_t n, uint64_t random) {
  const bool real = wc_type_is_float(type);
  const uint64_t powers =
      real ? (wc_infinity(type) >> wc_fraction_width(type)) - 1 : wc_width(type) - 1;
  const uint64_t gap = n / powers + 2;
  if (i % gap != gap / 2)
    return random & wc_low_bits(real ? wc_fraction_width(type) + 1 : wc_width(type) / 4);
  const uint64_t power = i / gap % powers;
  return real ? (powers - power) << wc_fraction_width(type) : UINT64_C(1) << (powers - 1 - power);
}

/* `salt` is the same for the whole array, `random` is the element's own. */
WC_INLINE uint64_t wc_pattern_bits(wc_pattern pattern, wc_type type, uint64_t i, uint64_t n,
                                   uint64_t salt, uint64_t random) {
  const bool real = wc_type_is_float(type), negatives = real || wc_type_is_signed(type);
  switch (pattern) {
  case WC_PATTERN_ONES:
    return wc_whole_bits(type, 1);
  case WC_PATTERN_ASCENDING:
    return wc_sorted_bits(type, i, n);
  case WC_PATTERN_DESCENDING:
    return wc_sorted_bits(type, n - 1 - i, n);
  case WC_PATTERN_MOD4:
    return wc_whole_bits(type, (int64_t)(i & 3));
  case WC_PATTERN_EQUAL:
    return wc_uniform_bits(type, salt);
  case WC_PATTERN_ONES_TWOS:
    return wc_whole_bits(type, 1 + (int64_t)(random & 1));
  case WC_PATTERN_IMPULSE: { /* first, last, anywhere, or just before a tile edge */
    const uint64_t anywhere = (salt >> 8) % n, edge = anywhere | wc_low_bits(salt >> 2 & 15);
    const uint64_t places[4] = {0, n - 1, anywhere, edge < n ? edge : anywhere};
    return wc_whole_bits(type, i == places[salt & 3]);
  }
  case WC_PATTERN_SPARSE:
    return random & wc_low_bits(2 + (salt & 7)) ? 0 : wc_uniform_bits(type, wc_mix(random));
  case WC_PATTERN_SMALL:
    return wc_whole_bits(type, (int64_t)(random & 15) - (negatives ? 7 : 0));
  case WC_PATTERN_UNIFORM:
    return wc_uniform_bits(type, random);
  case WC_PATTERN_FEW:
    return wc_uniform_bits(type, wc_mix(salt + (random & wc_low_bits(1 + (salt & 3)))));
  case WC_PATTERN_RUNS:
    return wc_uniform_bits(type, wc_mix(salt + (i >> (1 + salt % 12))));
  case WC_PATTERN_PERIODIC:
    return wc_uniform_bits(type, wc_mix(salt + (i & wc_low_bits(1 + (uint32_t)(salt % 12)))));
  case WC_PATTERN_NORMAL:
    return wc_real_bits(type, wc_normal_real(random));
  case WC_PATTERN_HALF_NORMAL: {
    const double x = wc_normal_real(random);
    return wc_real_bits(type, x < 0 ? -x : x);
  }
  case WC_PATTERN_WIDE_NORMAL:
    return wc_real_bits(type, wc_normal_real(random) * (real && type != WC_F16 ? 1e6 : 400));
  case WC_PATTERN_HUGE_UNIFORM: /* its span overflows the type */
    return wc_real_bits(type, (2 * wc_unit_real(random) - 1) * wc_nearly_largest(type));
  case WC_PATTERN_CAUCHY:
    return wc_real_bits(type, wc_normal_real(random) / wc_normal_real(wc_mix(~random)));
  case WC_PATTERN_NOISY_BITS:
    return wc_real_bits(type, (double)(random & 1) + 1e-3 * wc_normal_real(wc_mix(random)));
  case WC_PATTERN_CLUSTER: /* neighbouring values, and an outlier in 1,024 */
    if (random >> 54 == 0)
      return wc_real_bits(type, (wc_unit_real(wc_mix(random)) - 0.5) *
                                    (real && type != WC_F16 ? 1e30 : 4000));
    return (wc_real_bits(type, 1) +
            (random & wc_low_bits((uint32_t)wc_min(wc_bit_width(n) + 2, wc_width(type) / 2 + 4)))) &
           wc_all_bits(type);
  case WC_PATTERN_BUCKET_KILLER:
    return wc_bucket_killer_bits(type, i, n, random);
  case WC_PATTERN_BITS: /* for integers, of any length */
    return (random & wc_all_bits(type)) >> (real ? 0 : wc_mix(random) & (wc_width(type) - 1));
  case WC_PATTERN_EXTREMES:
    return wc_extreme_bits(type, random);
  case WC_PATTERN_MOSTLY_NAN: /* or infinite; for integers, at the ends of the type */
    if (random >> 60 == 0)
      return wc_real_bits(type, wc_normal_real(random));
    if (!real)
      return wc_from_order_key(type, random & 1 ? wc_all_bits(type) : 0);
    return wc_infinity(type) | (random & 1 ? wc_sign_bit(type) : 0) |
           (random & 2 ? wc_least_normal(type) / 2 : 0);
  case WC_PATTERN_NEGATED: /* 0 to -3; a float's zero is always -0 */
    return real ? wc_float_bits(type, -(double)(random & 3))
                : wc_whole_bits(type, -(int64_t)(random & 3));
  default:
    return 0;
  }
}

#endif
