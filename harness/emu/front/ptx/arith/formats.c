#include "emu/front/ptx/arith/formats.h"

static double power_of_two(int power) { return ptx_as_double((uint64_t)(power + 1023) << 52); }

double ptx_unpack(ptx_type type, uint64_t bits, uint32_t flags) {
  if (flags & PTX_FTZ)
    bits = ptx_flush(type, bits);
  if (type == PTX_F64)
    return ptx_as_double(bits);
  if (type == PTX_F32 || type == PTX_BF16)
    return ptx_as_float((uint32_t)(type == PTX_F32 ? bits : bits << 16));
  unsigned place = ptx_exponent_place(type);
  uint64_t sign = ptx_sign_bit(type), magnitude = bits & (sign - 1), infinity = ptx_infinity(type);
  double value;
  /* e4m3 has no infinity: its greatest exponent holds numbers too. */
  if (type == PTX_E4M3 ? magnitude == sign - 1 : magnitude >= infinity)
    value = magnitude == infinity ? INFINITY : NAN;
  else if (magnitude >> place)
    value = ptx_as_double((magnitude << (52 - place)) + ((uint64_t)(1023 - ptx_bias(type)) << 52));
  else
    value = (double)(int64_t)magnitude * power_of_two(1 - ptx_bias(type) - (int)place);
  return ptx_as_double(ptx_double_bits(value) | (uint64_t)((bits & sign) != 0) << 63);
}

static bool away_from_zero(ptx_rounding rounding, bool negative) {
  return rounding == (negative ? PTX_RM : PTX_RP);
}

/* Drops at least one low bit of digits that start at bit 63. */
static uint64_t drop_bits(uint64_t digits, int count, ptx_rounding rounding, bool negative) {
  const uint64_t half = UINT64_C(1) << 63;
  uint64_t kept = count < 64 ? digits >> count : 0, rest = count <= 64 ? digits << (64 - count) : 1;
  if (rounding == PTX_RN)
    return kept + (rest > half - (kept & 1));
  return kept + (rounding == PTX_RNA ? rest >= half : rest && away_from_zero(rounding, negative));
}

static unsigned unused_bits(ptx_type type) {
  return ptx_exponent_place(type) - ptx_types[type].fraction;
}

static uint64_t greatest_finite(ptx_type type) {
  return type == PTX_E4M3 ? 0x7e : ptx_infinity(type) - (UINT64_C(1) << unused_bits(type));
}

uint64_t ptx_round(ptx_type type, bool negative, uint64_t digits, int power, ptx_modifiers how) {
  uint64_t sign = negative ? ptx_sign_bit(type) : 0;
  if (!digits)
    return sign;
  int zeros = __builtin_clzll(digits), fraction = ptx_types[type].fraction;
  int field = power + 63 - zeros + ptx_bias(type), dropped = 63 - fraction;
  digits <<= zeros;
  /* A result is flushed if it is subnormal after rounding to the full precision. */
  if (field < 1 && (how.flags & PTX_FTZ) &&
      (field < 0 || drop_bits(digits, dropped, how.rounding, negative) >> fraction == 1))
    return sign;
  if (field < 1) {
    dropped += 1 - field;
    field = 1;
  }
  /* The leading one, and any carry out of it, are added to the exponent's field. */
  uint64_t magnitude =
      ((uint64_t)(field - 1) << fraction) + drop_bits(digits, dropped, how.rounding, negative);
  magnitude <<= unused_bits(type);
  if (magnitude <= greatest_finite(type))
    return sign | magnitude;
  bool overflows =
      how.rounding == PTX_RN || how.rounding == PTX_RNA || away_from_zero(how.rounding, negative);
  return sign |
         (overflows && !(how.flags & PTX_SATFINITE) ? ptx_infinity(type) : greatest_finite(type));
}

uint64_t ptx_pack(ptx_type type, double value, ptx_modifiers how) {
  /* The host's own conversion does for the commonest case. */
  if (type == PTX_F32 && how.rounding == PTX_RN && !(how.flags & PTX_SAT) &&
      fabs(value) >= 0x1p-126)
    return ptx_float_bits((float)value);
  if (how.flags & PTX_SAT)
    value = value > 1 ? 1 : value > 0 ? value : 0;
  if (isnan(value))
    return ptx_canonical_nan(type);
  bool negative = signbit(value);
  if (negative && (how.flags & PTX_RELU))
    return 0;
  if (isinf(value))
    return (negative ? ptx_sign_bit(type) : 0) |
           (how.flags & PTX_SATFINITE ? greatest_finite(type) : ptx_infinity(type));
  uint64_t bits = ptx_double_bits(value), digits = bits & wc_low_bits(52);
  int field = (int)(bits >> 52 & 0x7ff);
  return ptx_round(type, negative, digits | (uint64_t)(field != 0) << 52,
                   (field ? field : 1) - 1075, how);
}

double ptx_sticky_sum(double a, double b, ptx_rounding rounding) {
  double sum = a + b;
  if (sum == 0)
    return rounding == PTX_RM ? -(-a - b) : sum;
  double part_of_b = sum - a, error = (a - (sum - part_of_b)) + (b - part_of_b);
  uint64_t bits = ptx_double_bits(sum);
  if (!isfinite(sum) || error == 0 || (bits & 1))
    return sum;
  return ptx_as_double((error < 0) == (sum < 0) ? bits + 1 : bits - 1);
}

uint64_t ptx_extreme(ptx_type type, uint64_t a, uint64_t b, uint32_t flags, bool greatest) {
  uint64_t sign = ptx_sign_bit(type), new_sign = 0;
  bool a_is_nan = (a & ~sign) > ptx_infinity(type), b_is_nan = (b & ~sign) > ptx_infinity(type);
  if (flags & PTX_KEEP_NAN ? a_is_nan || b_is_nan : a_is_nan && b_is_nan)
    return type == PTX_F64 ? b | PTX_QUIET_BIT : ptx_canonical_nan(type);
  if (flags & PTX_XORSIGN) {
    new_sign = (a ^ b) & sign;
    a &= ~sign;
    b &= ~sign;
  }
  bool a_is_less = (a | b) & sign ? a > b : a < b;
  uint64_t chosen = b_is_nan || (!a_is_nan && a_is_less != greatest) ? a : b;
  return new_sign | (flags & PTX_FTZ ? ptx_flush(type, chosen) : chosen);
}
