/* The approximate instructions.
 *
 * A GPU interpolates in tables that are not published, so the last bits here can differ from its
 * own. Its special cases are the same, and so are its losses of more than 2 ulp: a kernel that
 * needs more accuracy than the card gives must not pass here. */
#include "emu/front/ptx/arith/doubles.h"
#include "emu/front/ptx/arith/rules.h"

static double in(const ptx_arith *self, uint64_t bits) {
  return ptx_unpack(self->type, bits, self->modifiers.flags);
}
static uint64_t out(const ptx_arith *self, double value) {
  return ptx_pack(self->type, value, self->modifiers);
}

static uint64_t truncated(const ptx_arith *self, double value) {
  return ptx_pack(self->type, value,
                  (ptx_modifiers){.rounding = PTX_RZ, .flags = self->modifiers.flags});
}

static double single(double value, ptx_modifiers how) {
  return ptx_unpack(PTX_F32, ptx_pack(PTX_F32, value, how), 0);
}

/* Multiplies by a reciprocal that is flushed, so the result is 0 for a divisor beyond 2^126. Only
 * div.full scales such a divisor down first. */
static uint64_t quotient(const ptx_arith *self, double x, double y, bool full) {
  double scale = fabs(y) < 0x1p-126 ? 0x1p24 : full && fabs(y) > 0x1p126 ? 0.25 : 1;
  double inverse = single(1 / (y * scale), (ptx_modifiers){.flags = PTX_FTZ});
  return out(self, single(x * scale, self->modifiers) * inverse);
}

static PTX_LANE(divide) { return quotient(self, in(self, a), in(self, b), false); }
static PTX_LANE(divide_full) { return quotient(self, in(self, a), in(self, b), true); }
static PTX_LANE(reciprocal) { return out(self, 1 / in(self, a)); }
static PTX_LANE(root) { return out(self, sqrt(in(self, a))); }
static PTX_LANE(reciprocal_root) { return out(self, 1 / sqrt(in(self, a))); }

/* The result is in fixed point, so near 1 its error is absolute. */
static PTX_LANE(logarithm) { return out(self, rint(log2(in(self, a)) * 0x1p23) * 0x1p-23); }

/* The argument is in fixed point. Results of 16 bits are truncated, here and in tanh. */
static PTX_LANE(power_of_two) {
  double x = in(self, a), value = exp2(trunc(x * 0x1p23) * 0x1p-23);
  return self->type == PTX_F32 || x >= ptx_bias(self->type) + 1 ? out(self, value)
                                                                : truncated(self, value);
}

/* Between its two plain ends, about 17 bits are right. */
static PTX_LANE(hyperbolic_tangent) {
  double x = in(self, a);
  if (!(fabs(x) >= 0x1p-8 && fabs(x) < 8))
    return out(self, fabs(x) >= 8 ? copysign(1, x) : x);
  return truncated(self, ptx_as_double(ptx_double_bits(tanh(x)) & ~wc_low_bits(52 - 17)));
}

/* The angle becomes an f32 count of turns, of which 25 bits of fraction are kept. So a large angle
 * loses accuracy, and the sine of a tiny one is 0. */
static double sine_of_turns(double angle, double added_turns) {
  double turns = single(fabs(angle) * (float)(0.5 / M_PI), (ptx_modifiers){.rounding = PTX_RZ});
  double phase = trunc((turns - floor(turns)) * 0x1p25) * 0x1p-25 + added_turns;
  double halves = floor(2 * phase), size = sin(M_PI * (2 * phase - halves));
  return halves == 1 ? -size : size;
}

static PTX_LANE(sine) {
  return truncated(self, sine_of_turns(in(self, a), 0) * copysign(1, in(self, a)));
}
static PTX_LANE(cosine) { return truncated(self, sine_of_turns(in(self, a), 0.25)); }

/* With ftz, the f64 forms read and write only the upper 32 bits. */
static uint64_t upper_word(uint64_t bits) { return bits >> 32 << 32; }
static PTX_LANE(coarse_reciprocal) { return upper_word(reciprocal(self, upper_word(a), 0, 0, 0)); }
static PTX_LANE(coarse_reciprocal_root) {
  return upper_word(reciprocal_root(self, upper_word(a), 0, 0, 0));
}

static PTX_LANE(reciprocal_root64) {
  uint64_t divisor = ptx_double_operation(PTX_ROOT, a, 0, 0, PTX_RN);
  return ptx_double_operation(PTX_QUOTIENT, ptx_double_bits(1), divisor, 0, PTX_RN);
}

const ptx_rule ptx_approximate_rules[] = {
    {"div approx ftz? f32", "0=00", divide, NULL},
    {"div full ftz? f32", "0=00", divide_full, NULL},
    {"rcp approx ftz? f32", "0=0", reciprocal, NULL},
    {"rcp approx ftz f64", "0=0", coarse_reciprocal, NULL},
    {"sqrt approx ftz? f32", "0=0", root, NULL},
    {"rsqrt approx ftz? f32", "0=0", reciprocal_root, NULL},
    {"rsqrt approx f64", "0=0", reciprocal_root64, NULL},
    {"rsqrt approx ftz f64", "0=0", coarse_reciprocal_root, NULL},
    {"sin approx ftz? f32", "0=0", sine, NULL},
    {"cos approx ftz? f32", "0=0", cosine, NULL},
    {"lg2 approx ftz? f32", "0=0", logarithm, NULL},
    {"ex2 approx ftz? f32", "0=0", power_of_two, NULL},
    {"ex2 approx f16|f16x2", "0=0", power_of_two, NULL},
    {"ex2 approx ftz bf16|bf16x2", "0=0", power_of_two, NULL},
    {"tanh approx f32|f16|f16x2|bf16|bf16x2", "0=0", hyperbolic_tangent, NULL},
    {NULL, NULL, NULL, NULL},
};
