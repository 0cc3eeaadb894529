/* The step of atom and red that combines a word of memory with an operand. */
#include "emu/front/ptx/arith/doubles.h"
#include "emu/front/ptx/arith/rules.h"

#define COMBINE(name, result)                                                                      \
  static uint64_t name(PTX_UNUSED uint64_t a, uint64_t b) { return result; }

COMBINE(add32, (uint32_t)(a + b))
COMBINE(add64, a + b)
COMBINE(min_unsigned, wc_min(a, b))
COMBINE(max_unsigned, wc_max(a, b))
COMBINE(min_s32, (int32_t)a < (int32_t)b ? a : b)
COMBINE(max_s32, (int32_t)a > (int32_t)b ? a : b)
COMBINE(min_s64, (int64_t)a < (int64_t)b ? a : b)
COMBINE(max_s64, (int64_t)a > (int64_t)b ? a : b)
COMBINE(increment, a >= b ? 0 : a + 1)
COMBINE(decrement, a == 0 || a > b ? b : a - 1)
COMBINE(bit_and, (a & b))
COMBINE(bit_or, a | b)
COMBINE(bit_xor, a ^ b)
COMBINE(exchange, b)

static uint64_t sum(ptx_type type, uint64_t a, uint64_t b, uint32_t flags) {
  double total = ptx_sticky_sum(ptx_unpack(type, a, flags), ptx_unpack(type, b, flags), PTX_RN);
  return ptx_pack(type, total, (ptx_modifiers){.flags = flags});
}

/* Global memory has adders of its own. In shared memory, a loop swaps in the result of add. */
COMBINE(add_f32_global, sum(PTX_F32, a, b, PTX_FTZ))
COMBINE(add_f32_shared, sum(PTX_F32, a, b, 0))
COMBINE(add_f64_shared, ptx_double_operation(PTX_SUM, b, a, 0, PTX_RN))

/* This adder does not make a NaN quiet. */
static uint64_t add_f64_global(uint64_t a, uint64_t b) {
  return isnan(ptx_as_double(b))   ? b
         : isnan(ptx_as_double(a)) ? a
                                   : ptx_double_operation(PTX_SUM, a, b, 0, PTX_RN);
}

#define HALVES(name, result)                                                                       \
  COMBINE(name, result)                                                                            \
  COMBINE(name##x2, name(a >> 16, b >> 16) << 16 | name(a & 0xffff, b & 0xffff))

HALVES(add_f16, sum(PTX_F16, a, b, 0))
HALVES(add_bf16, sum(PTX_BF16, a, b, 0))
HALVES(min_f16, ptx_extreme(PTX_F16, a, b, 0, false))
HALVES(min_bf16, ptx_extreme(PTX_BF16, a, b, 0, false))
HALVES(max_f16, ptx_extreme(PTX_F16, a, b, 0, true))
HALVES(max_bf16, ptx_extreme(PTX_BF16, a, b, 0, true))

#define FOR_HALVES(op)                                                                             \
  [PTX_F16] = op##_f16, [PTX_F16X2] = op##_f16x2, [PTX_BF16] = op##_bf16, [PTX_BF16X2] = op##_bf16x2
#define FOR_WORDS(function)                                                                        \
  { [PTX_B32] = (function), [PTX_B64] = (function) }

ptx_atom_combine ptx_atom_combiner(ptx_atom_op op, ptx_type type, bool in_shared) {
  /* clang-format off */
  static const ptx_atom_combine combiners[][PTX_TYPES] = {
      [PTX_ATOM_ADD] = {[PTX_U32] = add32, [PTX_S32] = add32, [PTX_U64] = add64, [PTX_S64] = add64,
                        [PTX_F32] = add_f32_global, [PTX_F64] = add_f64_global, FOR_HALVES(add)},
      [PTX_ATOM_MIN] = {[PTX_U32] = min_unsigned, [PTX_U64] = min_unsigned,
                        [PTX_S32] = min_s32, [PTX_S64] = min_s64, FOR_HALVES(min)},
      [PTX_ATOM_MAX] = {[PTX_U32] = max_unsigned, [PTX_U64] = max_unsigned,
                        [PTX_S32] = max_s32, [PTX_S64] = max_s64, FOR_HALVES(max)},
      [PTX_ATOM_INC] = {[PTX_U32] = increment},
      [PTX_ATOM_DEC] = {[PTX_U32] = decrement},
      [PTX_ATOM_AND] = FOR_WORDS(bit_and),
      [PTX_ATOM_OR] = FOR_WORDS(bit_or),
      [PTX_ATOM_XOR] = FOR_WORDS(bit_xor),
      [PTX_ATOM_EXCH] = FOR_WORDS(exchange)};
  /* clang-format on */
  if (in_shared && op == PTX_ATOM_ADD && (type == PTX_F32 || type == PTX_F64))
    return type == PTX_F32 ? add_f32_shared : add_f64_shared;
  return combiners[op][type];
}
