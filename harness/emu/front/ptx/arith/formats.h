/* Floating-point formats. A double holds every value of each of them exactly. */
#ifndef PTX_ARITH_FORMATS_H
#define PTX_ARITH_FORMATS_H

#include "emu/front/ptx/arith/spelling.h"

#include <math.h>
#include <string.h>

#define PTX_QUIET_BIT (UINT64_C(1) << 51) /* of an f64 NaN */

static inline double ptx_as_double(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t ptx_double_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float ptx_as_float(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint32_t ptx_float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline uint64_t ptx_sign_bit(ptx_type type) {
  return UINT64_C(1) << (ptx_types[type].bits - 1);
}
static inline int ptx_bias(ptx_type type) { return (1 << (ptx_types[type].exponent - 1)) - 1; }

/* Where the exponent's field starts. */
static inline unsigned ptx_exponent_place(ptx_type type) {
  return ptx_types[type].bits - 1U - ptx_types[type].exponent;
}

static inline uint64_t ptx_infinity(ptx_type type) {
  return wc_low_bits(ptx_types[type].exponent) << ptx_exponent_place(type);
}

/* The only NaN that arithmetic gives in any type but f64. */
static inline uint64_t ptx_canonical_nan(ptx_type type) { return ptx_sign_bit(type) - 1; }

/* Turns a subnormal number into a zero of its sign. */
static inline uint64_t ptx_flush(ptx_type type, uint64_t bits) {
  return bits & ptx_infinity(type) ? bits : bits & ptx_sign_bit(type);
}

/* The number in the low bits of a word. With PTX_FTZ among the flags, subnormal numbers are zero.
 */
double ptx_unpack(ptx_type type, uint64_t bits, uint32_t flags);

/* Rounds digits * 2^power. Of the flags it knows PTX_FTZ and PTX_SATFINITE. */
uint64_t ptx_round(ptx_type type, bool negative, uint64_t digits, int power, ptx_modifiers how);

/* Rounds a double. It also knows PTX_SAT, and PTX_RELU for the types that have it. A NaN becomes
 * the canonical one. */
uint64_t ptx_pack(ptx_type type, double value, ptx_modifiers how);

/* a + b, rounded to odd: in a narrower type, it then rounds as the exact sum would. */
double ptx_sticky_sum(double a, double b, ptx_rounding rounding);

/* min or max. -0 is less than +0, and a NaN loses to a number unless the flags have PTX_KEEP_NAN.
 */
uint64_t ptx_extreme(ptx_type type, uint64_t a, uint64_t b, uint32_t flags, bool greatest);

#endif
