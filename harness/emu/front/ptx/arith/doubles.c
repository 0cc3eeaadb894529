#include "emu/front/ptx/arith/doubles.h"

#include <fenv.h>

static double compute(ptx_operation operation, double a, double b, double c) {
  switch (operation) {
  case PTX_SUM:
    return a + b;
  case PTX_DIFFERENCE:
    return a - b;
  case PTX_PRODUCT:
    return a * b;
  case PTX_FUSED:
    return fma(a, b, c);
  case PTX_QUOTIENT:
    return a / b;
  default:
    return sqrt(a);
  }
}

/* The volatile objects keep the arithmetic between the two changes of mode. */
static double compute_directed(ptx_operation operation, double a, double b, double c,
                               ptx_rounding rounding) {
  volatile double operands[] = {a, b, c};
  fesetround(rounding == PTX_RZ ? FE_TOWARDZERO : rounding == PTX_RM ? FE_DOWNWARD : FE_UPWARD);
  volatile double result = compute(operation, operands[0], operands[1], operands[2]);
  fesetround(FE_TONEAREST);
  return result;
}

uint64_t ptx_double_operation(ptx_operation operation, uint64_t a, uint64_t b, uint64_t c,
                              ptx_rounding rounding) {
  double x = ptx_as_double(a), y = ptx_as_double(b), z = ptx_as_double(c);
  double result = rounding == PTX_RN ? compute(operation, x, y, z)
                                     : compute_directed(operation, x, y, z, rounding);
  if (!isnan(result))
    return ptx_double_bits(result);
  if (operation == PTX_QUOTIENT && isnan(x))
    return a | PTX_QUIET_BIT;
  return (isnan(y) ? b : isnan(z) ? c : isnan(x) ? a : PTX_DEFAULT_NAN) | PTX_QUIET_BIT;
}
