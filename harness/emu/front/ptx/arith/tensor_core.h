/* The sum of products that an H100's tensor core computes in one step, for f16, bf16 and tf32. */
#ifndef PTX_ARITH_TENSOR_CORE_H
#define PTX_ARITH_TENSOR_CORE_H

#include "emu/front/ptx/arith/arith.h"

enum { PTX_STEP_PRODUCTS = 16 };

/* Up to a step's worth of a row of A or a column of B. Number i is digits[i] * 2^powers[i]. */
typedef struct {
  float digits[PTX_STEP_PRODUCTS];
  int32_t powers[PTX_STEP_PRODUCTS];
} ptx_factors;

/* Takes `count` elements of the type, and zeros for the rest. */
void ptx_factors_set(ptx_factors *out, ptx_type type, const uint64_t *elements, unsigned count);

/* a . b + c, where c and the result are of the type, which is f16 or f32. */
uint64_t ptx_tensor_step(const ptx_factors *a, const ptx_factors *b, uint64_t c, ptx_type type);

#endif
