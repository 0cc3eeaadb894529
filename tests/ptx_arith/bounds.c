#include "tests/ptx_arith/bounds.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

typedef struct {
  int exponent, fraction; /* widths */
} format;

static format format_of(const form *f) {
  switch (f->operands[0].type) {
  case PTX_F64:
    return (format){11, 52};
  case PTX_F32:
    return (format){8, 23};
  default:
    return strstr(f->spelling, "bf16") ? (format){8, 7} : (format){5, 10};
  }
}

static int least_power(format t) { return 2 - (1 << (t.exponent - 1)); }

unsigned halves_of(const form *f) { return strstr(f->spelling, "16x2") ? 2 : 1; }

long double element_value(const form *f, uint64_t word, unsigned half) {
  format t = format_of(f);
  word >>= 16 * half;
  uint64_t unit = UINT64_C(1) << t.fraction, digits = word % unit;
  int top = (1 << t.exponent) - 1, field = (int)(word / unit) & top;
  long double size = field == top ? (digits ? NAN : INFINITY)
                     : field      ? ldexpl(unit + digits, least_power(t) + field - 1 - t.fraction)
                     : strstr(f->spelling, "ftz") ? 0
                                                  : ldexpl(digits, least_power(t) - t.fraction);
  return word >> (t.exponent + t.fraction) & 1 ? -size : size;
}

static long double reciprocal(long double x) { return 1 / x; }
static long double reciprocal_root(long double x) { return 1 / sqrtl(x); }

/* The first whose words are in the spelling counts. A 0 stands for no bound of that kind. The ISA
 * gives no figure for f64: with ftz it has 20 bits of fraction, from 20 of the operand's. */
static const struct {
  const char *opcode, *type;
  long double (*function)(long double);
  double ulps, relative_power, absolute_power;
} bounds[] = {
    {"div", "f32", NULL, 2, 0, 0},
    {"rcp", "f32", reciprocal, 1, 0, 0},
    {"rcp", "ftz.f64", reciprocal, 0, -19, 0},
    {"sqrt", "f32", sqrtl, 0, -23, 0},
    {"rsqrt", "f32", reciprocal_root, 0, -22.9, 0},
    {"rsqrt", "ftz.f64", reciprocal_root, 0, -19, 0},
    {"rsqrt", "f64", reciprocal_root, 2, 0, 0},
    {"sin", "f32", sinl, 0, 0, -20.5},
    {"cos", "f32", cosl, 0, 0, -20.5},
    {"lg2", "f32", log2l, 0, -22, -22},
    {"ex2", "f32", exp2l, 2, 0, 0},
    {"ex2", "bf16", exp2l, 0, -7, 0},
    {"ex2", "f16", exp2l, 0, -9.9, 0},
    {"tanh", "f32", tanhl, 0, -11, 0},
    {"tanh", "bf16", tanhl, 0, 0, -8},
    {"tanh", "f16", tanhl, 0, 0, -10.987},
};

static size_t bound_of(const form *f) {
  for (size_t i = 0; i < WC_COUNT(bounds); i++)
    if (strstr(f->spelling, bounds[i].opcode) == f->spelling && strstr(f->spelling, bounds[i].type))
      return i;
  wc_die("no bound for %s", f->text);
}

long double least_allowed(const form *f, long double result) {
  format t = format_of(f);
  size_t i = bound_of(f);
  long double ulp = exp2l(fmaxl(logbl(result), least_power(t)) - t.fraction);
  long double relative =
      bounds[i].relative_power < 0 ? fabsl(result) * exp2l(bounds[i].relative_power) : 0;
  long double absolute = bounds[i].absolute_power < 0 ? exp2l(bounds[i].absolute_power) : 0;
  return fmaxl(fmaxl(bounds[i].ulps * ulp, relative), absolute);
}

expectation expect(const form *f, uint64_t a, uint64_t b, unsigned half) {
  long double x = element_value(f, a, half), y = element_value(f, b, half);
  long double (*function)(long double) = bounds[bound_of(f)].function;
  expectation e = {.exact = function ? function(x) : x / y};
  e.allowed = least_allowed(f, e.exact);

  int least = least_power(format_of(f));
  bool normal = fabsl(e.exact) >= ldexpl(1, least) && fabsl(e.exact) < ldexpl(1.99L, 1 - least);
  bool periodic = function == sinl || function == cosl;
  if (periodic && fabsl(x) > 2 * M_PI)
    e.allowed = exp2l(-14.7L);
  if (!normal || (periodic && fabsl(x) > 100 * M_PI) ||
      (strstr(f->spelling, "div.approx") && fabsl(y) > 0x1p126L))
    e.allowed = INFINITY;
  return e;
}
