/* Floating-point arithmetic that is exactly specified.
 *
 * Types narrower than f64 compute in doubles and round once more. That gives the right result:
 * their products are exact, sums are rounded to odd, and no quotient or root of 24-bit numbers
 * comes within 2^-53 of a place where its rounding changes without being on it. */
#include "emu/front/ptx/arith/doubles.h"
#include "emu/front/ptx/arith/rules.h"

static double in(const ptx_arith *self, uint64_t bits) {
  return ptx_unpack(self->type, bits, self->modifiers.flags);
}
static uint64_t out(const ptx_arith *self, double value) {
  return ptx_pack(self->type, value, self->modifiers);
}
static uint64_t sum(const ptx_arith *self, double a, double b) {
  return out(self, ptx_sticky_sum(a, b, self->modifiers.rounding));
}

static PTX_LANE(add) { return sum(self, in(self, a), in(self, b)); }
static PTX_LANE(subtract) { return sum(self, in(self, a), -in(self, b)); }
static PTX_LANE(multiply) { return out(self, in(self, a) * in(self, b)); }
static PTX_LANE(fused) { return sum(self, in(self, a) * in(self, b), in(self, c)); }
static PTX_LANE(divide) { return out(self, in(self, a) / in(self, b)); }
static PTX_LANE(reciprocal) { return out(self, 1 / in(self, a)); }
static PTX_LANE(root) { return out(self, sqrt(in(self, a))); }
static PTX_LANE(negate) { return out(self, -in(self, a)); }
static PTX_LANE(absolute) { return out(self, fabs(in(self, a))); }

#define IN_DOUBLES(name, operation, x, y, z)                                                       \
  static PTX_LANE(name) {                                                                          \
    return ptx_double_operation(operation, x, y, z, self->modifiers.rounding);                     \
  }
IN_DOUBLES(add64, PTX_SUM, a, b, 0)
IN_DOUBLES(subtract64, PTX_DIFFERENCE, a, b, 0)
IN_DOUBLES(multiply64, PTX_PRODUCT, a, b, 0)
IN_DOUBLES(fused64, PTX_FUSED, a, b, c)
IN_DOUBLES(divide64, PTX_QUOTIENT, a, b, 0)
IN_DOUBLES(reciprocal64, PTX_QUOTIENT, ptx_double_bits(1), a, 0)
IN_DOUBLES(root64, PTX_ROOT, a, 0, 0)

static PTX_LANE(negate64) {
  return isnan(in(self, a)) ? a | PTX_QUIET_BIT : a ^ ptx_sign_bit(PTX_F64);
}
static PTX_LANE(absolute64) {
  return isnan(in(self, a)) ? a | PTX_QUIET_BIT : a & ~ptx_sign_bit(PTX_F64);
}

static PTX_LANE(copy_sign) {
  uint64_t sign = ptx_sign_bit(self->type);
  return (a & sign) | (b & ~sign);
}

static PTX_LANE(minimum) { return ptx_extreme(self->type, a, b, self->modifiers.flags, false); }
static PTX_LANE(maximum) { return ptx_extreme(self->type, a, b, self->modifiers.flags, true); }

/* The forms of add, sub and mul, and those of min and max. */
#define ROUNDED(opcode, narrow, wide)                                                              \
  {opcode " " PTX_ROUNDINGS "? ftz? sat? f32", "0=00", narrow, NULL},                              \
      {opcode " " PTX_ROUNDINGS "? f64", "0=00", wide, NULL},                                      \
      {opcode " rn? ftz? sat? f16|f16x2", "0=00", narrow, NULL}, {                                 \
    opcode " rn? bf16|bf16x2", "0=00", narrow, NULL                                                \
  }
#define EXTREME(opcode, function)                                                                  \
  {opcode " ftz? NaN? f32|f16|f16x2", "0=00", function, NULL},                                     \
      {opcode " ftz? NaN? xorsign abs f32|f16|f16x2", "0=00", function, NULL},                     \
      {opcode " NaN? bf16|bf16x2", "0=00", function, NULL},                                        \
      {opcode " NaN? xorsign abs bf16|bf16x2", "0=00", function, NULL}, {                          \
    opcode " f64", "0=00", function, NULL                                                          \
  }

const ptx_rule ptx_float_rules[] = {
    ROUNDED("add", add, add64),
    ROUNDED("sub", subtract, subtract64),
    ROUNDED("mul", multiply, multiply64),
    {"fma|mad " PTX_ROUNDINGS " ftz? sat? f32", "0=000", fused, NULL},
    {"fma|mad " PTX_ROUNDINGS " f64", "0=000", fused64, NULL},
    {"fma rn ftz? sat|relu? f16|f16x2", "0=000", fused, NULL},
    {"fma rn relu? bf16|bf16x2", "0=000", fused, NULL},
    {"div " PTX_ROUNDINGS " ftz? f32", "0=00", divide, NULL},
    {"div " PTX_ROUNDINGS " f64", "0=00", divide64, NULL},
    {"rcp " PTX_ROUNDINGS " ftz? f32", "0=0", reciprocal, NULL},
    {"rcp " PTX_ROUNDINGS " f64", "0=0", reciprocal64, NULL},
    {"sqrt " PTX_ROUNDINGS " ftz? f32", "0=0", root, NULL},
    {"sqrt " PTX_ROUNDINGS " f64", "0=0", root64, NULL},
    {"neg ftz? f32|f16|f16x2", "0=0", negate, NULL},
    {"neg bf16|bf16x2", "0=0", negate, NULL},
    {"neg f64", "0=0", negate64, NULL},
    {"abs ftz? f32|f16|f16x2", "0=0", absolute, NULL},
    {"abs bf16|bf16x2", "0=0", absolute, NULL},
    {"abs f64", "0=0", absolute64, NULL},
    {"copysign f32|f64", "0=00", copy_sign, NULL},
    EXTREME("min", minimum),
    EXTREME("max", maximum),
    {NULL, NULL, NULL, NULL},
};
