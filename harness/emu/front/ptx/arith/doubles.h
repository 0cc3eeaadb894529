/* f64 arithmetic on bits, with an H100's NaNs: one among the operands is kept and made quiet. */
#ifndef PTX_ARITH_DOUBLES_H
#define PTX_ARITH_DOUBLES_H

#include "emu/front/ptx/arith/formats.h"

#define PTX_DEFAULT_NAN UINT64_C(0xfff8000000000000)

typedef enum {
  PTX_SUM,
  PTX_DIFFERENCE,
  PTX_PRODUCT,
  PTX_FUSED,
  PTX_QUOTIENT,
  PTX_ROOT
} ptx_operation;

/* Operands that the operation does not have must be 0. */
uint64_t ptx_double_operation(ptx_operation operation, uint64_t a, uint64_t b, uint64_t c,
                              ptx_rounding rounding);

#endif
