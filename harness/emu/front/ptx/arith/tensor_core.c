/* The products are exact, and each has the sum of its factors' exponents. They and c are aligned to
 * the greatest exponent among them, cut off 25 bits below it, and added as integers. The sum is
 * then truncated to f32, or rounded to the nearest f16. */
#include "emu/front/ptx/arith/tensor_core.h"

#include "emu/front/ptx/arith/formats.h"

enum {
  KEPT_BITS = 25,
  LEAST_ALIGNMENT = -133,
  ZERO_POWER = -1000,      /* so that a zero never decides the alignment */
  NOT_FINITE_POWER = 10000 /* so that an infinity or a NaN always does */
};

static float power_of_two(int32_t power) {
  return ptx_as_float((uint32_t)(power < -127 ? 0 : power + 127) << 23);
}

/* Subnormal numbers are not normalised: they have the least exponent, and digits below 1. */
static float split(ptx_type type, uint64_t bits, int32_t *power) {
  unsigned place = ptx_exponent_place(type), fraction = ptx_types[type].fraction;
  uint64_t sign = ptx_sign_bit(type), field = (bits & ptx_infinity(type)) >> place;
  int32_t digits = (int32_t)((bits & wc_low_bits(place)) >> (place - fraction));
  float value = (float)(digits | (field != 0) << fraction) * power_of_two(-(int32_t)fraction);
  *power = field ? (int32_t)field - ptx_bias(type) : digits ? 1 - ptx_bias(type) : ZERO_POWER;
  if (*power > ptx_bias(type)) {
    *power = NOT_FINITE_POWER;
    value = digits ? NAN : INFINITY;
  }
  return bits & sign ? -value : value;
}

void ptx_factors_set(ptx_factors *out, ptx_type type, const uint64_t *elements, unsigned count) {
  for (unsigned i = 0; i < PTX_STEP_PRODUCTS; i++)
    out->digits[i] = split(type, i < count ? elements[i] : 0, &out->powers[i]);
}

uint64_t ptx_tensor_step(const ptx_factors *a, const ptx_factors *b, uint64_t c, ptx_type type) {
  int32_t c_power;
  float c_digits = split(type, c, &c_power);
  int32_t top = c_power > LEAST_ALIGNMENT ? c_power : LEAST_ALIGNMENT;
  for (unsigned i = 0; i < PTX_STEP_PRODUCTS; i++)
    top = a->powers[i] + b->powers[i] > top ? a->powers[i] + b->powers[i] : top;

  if (top >= NOT_FINITE_POWER + ZERO_POWER) {
    for (unsigned i = 0; i < PTX_STEP_PRODUCTS; i++)
      c_digits += a->digits[i] * b->digits[i];
    return ptx_pack(type, c_digits, (ptx_modifiers){0});
  }

  /* Each product is below 2^27 here, so their sum fits. */
  int32_t unit = top - KEPT_BITS, products = 0;
  for (unsigned i = 0; i < PTX_STEP_PRODUCTS; i++)
    products +=
        (int32_t)(a->digits[i] * b->digits[i] * power_of_two(a->powers[i] + b->powers[i] - unit));
  int64_t sum = (int64_t)products + (int32_t)(c_digits * power_of_two(c_power - unit));
  uint64_t magnitude = (uint64_t)(sum < 0 ? -sum : sum);
  /* Even when truncating, an overflow gives infinity. */
  bool truncates = type == PTX_F32 && (int32_t)wc_bit_width(magnitude) + unit <= 128;
  uint64_t result = ptx_round(type, sum < 0, magnitude, unit,
                              (ptx_modifiers){.rounding = truncates ? PTX_RZ : PTX_RN});
  return result == ptx_sign_bit(type) ? 0 : result;
}
