/* cvt. A source may be in a register that is wider than its type. */
#include "emu/front/ptx/arith/doubles.h"
#include "emu/front/ptx/arith/rules.h"

/* ftz concerns only the side that is f32, and an H100 ignores it on the way to f16. */
static double source(const ptx_arith *self, uint64_t a) {
  bool flushes = self->from == PTX_F32 && self->type != PTX_F16;
  return ptx_unpack(self->from, a, flushes ? self->modifiers.flags : 0);
}

static uint64_t result(const ptx_arith *self, double value) {
  ptx_modifiers how = self->modifiers;
  if (self->type != PTX_F32)
    how.flags &= ~(uint32_t)PTX_FTZ;
  return ptx_pack(self->type, value, how);
}

static double whole(double value, ptx_rounding rounding) {
  return rounding == PTX_RZ   ? trunc(value)
         : rounding == PTX_RM ? floor(value)
         : rounding == PTX_RP ? ceil(value)
                              : rint(value);
}

static PTX_LANE(between_integers) {
  ptx_wide value = ptx_integer(self->from, a);
  return (uint64_t)(ptx_has(self, PTX_SAT) ? ptx_saturate(self->type, value)
                                           : ptx_integer(self->type, (uint64_t)value));
}

static PTX_LANE(from_integer) {
  ptx_wide value = ptx_integer(self->from, a);
  if (ptx_has(self, PTX_SAT))
    value = value > 0;
  return ptx_round(self->type, value < 0, (uint64_t)(value < 0 ? -value : value), 0,
                   self->modifiers);
}

static PTX_LANE(to_integer) {
  double value = whole(source(self, a), self->modifiers.rounding);
  if (isnan(value)) {
    bool wide = self->from == PTX_F64 || ptx_type_bits(self->type) == 64;
    return wide ? (uint64_t)ptx_integer(self->type, ptx_sign_bit(self->type)) : 0;
  }
  ptx_wide exact =
      fabs(value) < 0x1p63 ? (int64_t)value : (ptx_wide)fmax(-0x1p64, fmin(value, 0x1p64));
  return (uint64_t)ptx_saturate(self->type, exact);
}

/* A quiet NaN with the sign of this one, and as much of its payload as fits. */
static uint64_t carried_nan(ptx_type to, ptx_type from, uint64_t a) {
  unsigned place = ptx_exponent_place(to);
  uint64_t payload = a << (64 - ptx_exponent_place(from)) | UINT64_C(1) << 63;
  return (a & ptx_sign_bit(from) ? ptx_sign_bit(to) : 0) | ptx_infinity(to) |
         payload >> (64 - place);
}

static PTX_LANE(between_floats) {
  double value = source(self, a);
  if (isnan(value) && !ptx_has(self, PTX_SAT) && (self->type == PTX_F64 || self->from == PTX_F64))
    return carried_nan(self->type, self->from,
                       self->from == PTX_F32 && ptx_has(self, PTX_FTZ) ? ptx_canonical_nan(PTX_F32)
                                                                       : a);
  return result(self, ptx_has(self, PTX_TO_WHOLE) ? whole(value, self->modifiers.rounding) : value);
}

/* These two only move bits, so a NaN stays as it is. */
static PTX_LANE(unchanged) { return a; }
static PTX_LANE(bf16_to_f32) { return a << 16; }

/* With rna, a NaN is only cut short, and satfinite then takes a step off it as it does off
 * infinity. */
static PTX_LANE(to_tf32) {
  const uint64_t step = 1 << 13;
  double value = source(self, a);
  if (isnan(value) && self->modifiers.rounding == PTX_RNA)
    return (a & -step) - (ptx_has(self, PTX_SATFINITE) ? step : 0);
  return result(self, value) & -step;
}

/* The first source goes to the upper half. */
static PTX_LANE(two_floats) {
  return result(self, source(self, a)) << ptx_type_bits(self->type) | result(self, source(self, b));
}

static PTX_LANE(between_pairs) { return two_floats(self, a >> ptx_type_bits(self->from), a, 0, 0); }

/* Shifts a and b, saturated, into the low end of c. */
static PTX_LANE(pack_integers) {
  uint64_t packed = self->sources == 3 ? c : 0, operands[] = {a, b};
  for (unsigned i = 0; i < 2; i++)
    packed = packed << ptx_type_bits(self->type) |
             ((uint64_t)ptx_saturate(self->type, (int32_t)operands[i]) & ptx_mask(self->type));
  return packed;
}

#define INTEGERS "u8|s8|" PTX_INTEGERS

#define TO_WHOLE "rni|rzi|rmi|rpi"

const ptx_rule ptx_conversion_rules[] = {
    {"cvt sat? " INTEGERS " " INTEGERS, "0=1", between_integers, NULL},
    {"cvt " PTX_ROUNDINGS " ftz? sat? f32 " INTEGERS, "0=1", from_integer, NULL},
    {"cvt " PTX_ROUNDINGS " sat? f16|f64 " INTEGERS, "0=1", from_integer, NULL},
    {"cvt " PTX_ROUNDINGS " bf16 " PTX_INTEGERS, "0=1", from_integer, NULL},
    {"cvt " TO_WHOLE " ftz? sat? " INTEGERS " f32", "0=1", to_integer, NULL},
    {"cvt " TO_WHOLE " sat? " INTEGERS " f16|f64", "0=1", to_integer, NULL},
    {"cvt " TO_WHOLE " " PTX_INTEGERS " bf16", "0=1", to_integer, NULL},
    {"cvt f32 f32", "0=1", unchanged, NULL},
    {"cvt f64 f64", "0=1", unchanged, NULL},
    {"cvt f32 bf16", "0=1", bf16_to_f32, NULL},
    {"cvt " TO_WHOLE "? sat? f16 f16", "0=1", between_floats, NULL},
    {"cvt " TO_WHOLE "? bf16 bf16", "0=1", between_floats, NULL},
    {"cvt " TO_WHOLE "? ftz? sat? f32 f32", "0=1", between_floats, NULL},
    {"cvt " TO_WHOLE "? sat? f64 f64", "0=1", between_floats, NULL},
    {"cvt ftz? sat? f32 f16", "0=1", between_floats, NULL},
    {"cvt ftz f32 bf16", "0=1", between_floats, NULL},
    {"cvt ftz? sat? f64 f32", "0=1", between_floats, NULL},
    {"cvt sat? f64 f16", "0=1", between_floats, NULL},
    {"cvt f64 bf16", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS " ftz? sat? f16 f32", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS " ftz? bf16 f32", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS " ftz? sat? f32 f64", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS " sat? f16 f64", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS " bf16 f64", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS "? f16 bf16", "0=1", between_floats, NULL},
    {"cvt " PTX_ROUNDINGS "? bf16 f16", "0=1", between_floats, NULL},
    {"cvt rn|rz relu? satfinite? f16|bf16 f32", "0=1", between_floats, NULL},
    {"cvt rna satfinite? tf32 f32", "0=1", to_tf32, NULL},
    {"cvt rn|rz relu? tf32 f32", "0=1", to_tf32, NULL},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", "0=11", two_floats, ptx_run_lanes},
    {"cvt rn relu? satfinite e4m3x2|e5m2x2 f32", "0=11", two_floats, ptx_run_lanes},
    {"cvt rn relu? satfinite e4m3x2|e5m2x2 f16x2", "0=1", between_pairs, ptx_run_lanes},
    {"cvt rn relu? f16x2 e4m3x2|e5m2x2", "0=1", between_pairs, ptx_run_lanes},
    {"cvt pack sat u16|s16 s32", "b=11", pack_integers, NULL},
    {"cvt pack sat u2|s2|u4|s4|u8|s8 s32 b32", "b=112", pack_integers, NULL},
    {NULL, NULL, NULL, NULL},
};
