/* Fits a pattern's values into a recipe's domain. Host and GPU code alike, as pattern.h is. */
#ifndef WC_CASE_FIT_H
#define WC_CASE_FIT_H

#include "case/limits.h"

/* A whole number, small enough that the array's magnitudes add up to at most the domain's total.
 * If even n ones would exceed that, all but one element of each stretch of the array are zero. */
WC_INLINE uint64_t wc_fit_bounded(const wc_recipe *recipe, uint64_t i, uint64_t random) {
  const wc_type type = recipe->type;
  const wc_type whole = wc_type_is_float(type) ? WC_I64 : type;
  const uint64_t bits = wc_pattern_bits(recipe->pattern, whole, i, recipe->n, recipe->salt, random);
  const bool negative = wc_type_is_signed(whole) && (bits & wc_sign_bit(whole));
  uint64_t magnitude = (negative ? 0 - bits : bits) & recipe->magnitude_mask;
  if (recipe->stride_mask &&
      ((i ^ wc_mix(recipe->salt + (i | recipe->stride_mask))) & recipe->stride_mask))
    magnitude = 0;
  if (wc_type_is_float(type))
    return wc_float_bits(type, (double)(int64_t)magnitude * recipe->unit) |
           (negative ? wc_sign_bit(type) : 0);
  return (negative ? 0 - magnitude : magnitude) & wc_all_bits(type);
}

WC_INLINE bool wc_domain_bans(const wc_domain *domain, wc_type type, uint64_t bits) {
  return (domain->no_nan && wc_is_nan(type, bits)) || (domain->no_inf && wc_is_inf(type, bits)) ||
         (domain->no_subnormal && wc_is_subnormal(type, bits));
}

WC_INLINE uint64_t wc_fit_float(const wc_domain *domain, wc_type type, uint64_t bits) {
  const uint64_t sign = bits & wc_sign_bit(type);
  uint64_t magnitude = bits ^ sign;
  if (wc_domain_bans(domain, type, bits))
    magnitude = wc_is_subnormal(type, bits) ? 0 : wc_infinity(type) - 1;
  if (magnitude < wc_infinity(type) && domain->largest > 0) {
    const uint64_t most = wc_float_bits(type, domain->largest);
    if (magnitude >= most) /* to just under the limit, keeping its low bits */
      magnitude = most - 1 - wc_min(most - 1, magnitude & (wc_least_normal(type) - 1));
  }
  if (domain->smallest > 0 && magnitude < wc_float_bits(type, domain->smallest))
    magnitude = 0;
  return sign | magnitude;
}

WC_INLINE bool wc_is_marked(const wc_recipe *recipe, uint64_t i) {
  const uint64_t marked = recipe->domain.marked;
  if (recipe->marks == WC_MARKS_LAST)
    return recipe->n - 1 - i < marked;
  if (recipe->marks == WC_MARKS_SCATTERED && marked > 0 && marked < recipe->n) {
    /* Cycle walking: permute the numbers of this width, and repeat until the result is below n. */
    const uint32_t width = wc_bit_width(recipe->n - 1), half = width / 2 + 1;
    const uint64_t mask = wc_low_bits(width);
    do {
      i = (i * UINT64_C(0xBF58476D1CE4E5B9) + recipe->salt) & mask;
      i = ((i ^ i >> half) * UINT64_C(0x94D049BB133111EB)) & mask;
      i = ((i ^ i >> half) * UINT64_C(0x9E3779B97F4A7C15)) & mask;
    } while (i >= recipe->n);
  }
  return i < marked;
}

/* Moves a value to the wanted side of the pivot, often right next to it. */
WC_INLINE uint64_t wc_fit_side(const wc_domain *domain, wc_type type, uint64_t bits, bool below,
                               uint64_t random) {
  const bool real = wc_type_is_float(type);
  const uint64_t pivot_bits = domain->pivot.bits;
  const uint64_t top = real ? wc_order_key(type, wc_infinity(type) - domain->no_inf)
                            : wc_all_bits(type),
                 bottom = wc_all_bits(type) - top;
  const bool zero = real && (pivot_bits & ~wc_sign_bit(type)) == 0; /* -0 is not below +0 */
  const uint64_t pivot = wc_order_key(type, zero ? wc_sign_bit(type) : pivot_bits);
  const bool is_below = !wc_is_nan(type, bits) && wc_order_key(type, bits) < pivot;
  if (is_below == below || pivot <= bottom || pivot > top)
    return bits;
  const uint64_t room = below ? pivot - 1 - bottom : top - pivot;
  const uint64_t step =
      wc_min(room, random >> 1 & wc_low_bits(random & 1 ? 1 : wc_bit_width(room)));
  const uint64_t moved = wc_from_order_key(type, below ? pivot - 1 - step : pivot + step);
  return wc_domain_bans(domain, type, moved) ? wc_from_order_key(type, below ? bottom : top)
                                             : moved;
}

WC_INLINE wc_scalar wc_fitted_value(const wc_recipe *recipe, uint64_t i, uint64_t random) {
  const wc_type type = recipe->type;
  const wc_domain *domain = &recipe->domain;
  uint64_t bits = domain->total
                      ? wc_fit_bounded(recipe, i, random)
                      : wc_pattern_bits(recipe->pattern, type, i, recipe->n, recipe->salt, random);
  if (recipe->special_odds && wc_mix(random ^ recipe->salt) < recipe->special_odds) {
    const uint64_t special = wc_extreme_bits(type, wc_mix(random + 1));
    const bool adds_nothing = wc_is_nan(type, special) || wc_is_inf(type, special) ||
                              (wc_type_is_float(type) && special == wc_sign_bit(type));
    if ((!domain->total || adds_nothing) && !wc_domain_bans(domain, type, special))
      bits = special;
  }
  if (recipe->limits.apply)
    bits = wc_fit_limits(recipe, bits);
  else if (wc_type_is_float(type))
    bits = wc_fit_float(domain, type, bits);
  else
    bits = (domain->below ? bits % domain->below : bits) | domain->set_bits;

  if (domain->mark == WC_MARK_BELOW)
    bits = wc_fit_side(domain, type, bits, wc_is_marked(recipe, i), wc_mix(random + 2));
  else if (domain->mark == WC_MARK_NONZERO)
    bits = wc_is_marked(recipe, i) ? (bits ? bits : wc_whole_bits(type, 1)) : 0;
  const wc_scalar value = {bits};
  return value;
}

#endif
