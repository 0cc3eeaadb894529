#include "emu/front/ptx/arith/doubles.h"
#include "emu/front/ptx/arith/rules.h"

static double in(const ptx_arith *self, uint64_t bits) {
  return ptx_unpack(self->type, bits, self->modifiers.flags);
}
static uint64_t out(const ptx_arith *self, double value) {
  return ptx_pack(self->type, value, self->modifiers);
}

static double single(double value, ptx_modifiers how) {
  return ptx_unpack(PTX_F32, ptx_pack(PTX_F32, value, how), 0);
}

/* The unit's reciprocal, which is zero where it would be subnormal: beyond 2^126. */
static double unit_reciprocal(double x) { return single(1 / x, (ptx_modifiers){.flags = PTX_FTZ}); }

/* Multiplies by the reciprocal. Only div.full scales a huge divisor down first. */
static uint64_t quotient(const ptx_arith *self, double x, double y, bool full) {
  double scale = fabs(y) < 0x1p-126 ? 0x1p24 : full && fabs(y) > 0x1p126 ? 0.25 : 1;
  return out(self, single(x * scale, self->modifiers) * unit_reciprocal(y * scale));
}

static PTX_LANE(divide) { return quotient(self, in(self, a), in(self, b), false); }
static PTX_LANE(divide_full) { return quotient(self, in(self, a), in(self, b), true); }
static PTX_LANE(reciprocal) { return out(self, 1 / in(self, a)); }
static PTX_LANE(root) { return out(self, sqrt(in(self, a))); }
static PTX_LANE(reciprocal_root) { return out(self, 1 / sqrt(in(self, a))); }
static PTX_LANE(logarithm) { return out(self, log2(in(self, a))); }
static PTX_LANE(power_of_two) { return out(self, exp2(in(self, a))); }
static PTX_LANE(hyperbolic_tangent) { return out(self, tanh(in(self, a))); }

static double turns(const ptx_arith *self, uint64_t a) {
  return single(in(self, a) * (float)(0.5 / M_PI),
                (ptx_modifiers){.rounding = PTX_RZ, .flags = PTX_FTZ});
}
static PTX_LANE(sine) { return out(self, sin(2 * M_PI * fmod(turns(self, a), 1))); }
static PTX_LANE(cosine) { return out(self, cos(2 * M_PI * fmod(turns(self, a), 1))); }

#define UPPER_WORD UINT64_C(0xffffffff00000000)
static PTX_LANE(coarse_reciprocal) {
  return reciprocal(self, a & UPPER_WORD, 0, 0, 0) & UPPER_WORD;
}
static PTX_LANE(coarse_reciprocal_root) {
  return reciprocal_root(self, a & UPPER_WORD, 0, 0, 0) & UPPER_WORD;
}
static PTX_LANE(reciprocal_root64) {
  return ptx_double_operation(PTX_QUOTIENT, ptx_double_bits(1),
                              ptx_double_operation(PTX_ROOT, a, 0, 0, PTX_RN), 0, PTX_RN);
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
