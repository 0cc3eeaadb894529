/* Keeps a recipe's values within a range or a list. Host and GPU code alike, as pattern.h is. */
#ifndef WC_CASE_LIMITS_H
#define WC_CASE_LIMITS_H

#include "case/pattern.h"

WC_INLINE bool wc_limits_allow(const wc_limits *limits, wc_type type, uint64_t bits) {
  for (uint32_t i = 0; i < limits->count; i++)
    if (limits->list[i].bits == bits)
      return true;
  if (limits->count)
    return false;
  if (wc_type_is_float(type)) {
    const wc_scalar value = {bits};
    const double x = wc_to_real(type, value);
    return x >= wc_to_real(type, limits->low) && x <= wc_to_real(type, limits->high);
  }
  const uint64_t key = wc_order_key(type, bits), low = wc_order_key(type, limits->low.bits);
  return key >= low && key <= wc_order_key(type, limits->high.bits) &&
         (key - low) % limits->step == 0;
}

/* Each end gets one value in 16. */
WC_INLINE uint64_t wc_integer_in_limits(const wc_limits *limits, wc_type type, uint64_t hash) {
  if (hash >> 61 == 0)
    return hash & 1 ? limits->low.bits : limits->high.bits;
  const uint64_t low = wc_order_key(type, limits->low.bits);
  const uint64_t members = (wc_order_key(type, limits->high.bits) - low) / limits->step + 1;
  return wc_from_order_key(type, low + (members ? hash % members : hash) * limits->step);
}

WC_INLINE uint64_t wc_float_in_limits(const wc_recipe *recipe, uint64_t hash) {
  const wc_limits *limits = &recipe->limits;
  const double low = wc_to_real(recipe->type, limits->low);
  const double high = wc_to_real(recipe->type, limits->high);
  double share = wc_unit_real(hash);
  if (limits->spread == WC_SPREAD_NARROW) {
    const double width = 1.0 / (double)(64 << recipe->salt % 12);
    share = wc_unit_real(recipe->salt) * (1 - width) + share * width;
  }
  const double x = low * (1 - share) + high * share;
  return wc_float_bits(recipe->type, x < low ? low : (x > high ? high : x));
}

/* A float that is so close to zero that a product of three underflows. A range around zero leaves
 * these out, since a right kernel in floats would then differ from a model in doubles. */
WC_INLINE bool wc_is_too_small(const wc_limits *limits, wc_type type, uint64_t bits) {
  const wc_scalar magnitude = {bits & ~wc_sign_bit(type)};
  return wc_type_is_float(type) && magnitude.bits && wc_to_real(type, magnitude) < 0x1p-40 &&
         !limits->count && wc_limits_allow(limits, type, 0);
}

/* A value that does not stay is replaced by a function of its bits, so equal values stay equal. */
WC_INLINE uint64_t wc_fit_limits(const wc_recipe *recipe, uint64_t bits) {
  const wc_limits *limits = &recipe->limits;
  const wc_type type = recipe->type;
  const bool may_stay =
      limits->spread == WC_SPREAD_NATURAL || (limits->spread == WC_SPREAD_WHOLE && bits == 0);
  if (may_stay && wc_limits_allow(limits, type, bits) && !wc_is_too_small(limits, type, bits))
    return bits;
  const uint64_t hash = wc_mix(bits ^ recipe->salt);
  if (limits->count)
    return limits->list[hash % limits->count].bits;
  if (!wc_type_is_float(type))
    return wc_integer_in_limits(limits, type, hash);
  if (may_stay && wc_is_inf(type, bits))
    return bits & wc_sign_bit(type) ? limits->low.bits : limits->high.bits;
  return wc_float_in_limits(recipe, hash);
}

#endif
