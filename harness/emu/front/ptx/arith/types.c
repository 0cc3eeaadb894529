#include "emu/front/ptx/arith/types.h"

#include <string.h>

#define BITS(name, bits)                                                                           \
  { name, bits, PTX_UNSIGNED, PTX_NO_TYPE, 0, 0 }
#define SIGNED(name, bits)                                                                         \
  { name, bits, PTX_SIGNED, PTX_NO_TYPE, 0, 0 }
#define FLOAT(name, bits, exponent, fraction)                                                      \
  { name, bits, PTX_FLOAT, PTX_NO_TYPE, exponent, fraction }
#define PAIR(name, bits, kind, half)                                                               \
  { name, bits, kind, half, 0, 0 }

/* clang-format off */
const ptx_type_facts ptx_types[PTX_TYPES] = {
    [PTX_NO_TYPE] = BITS("", 0),  [PTX_PRED] = BITS("pred", 1), [PTX_B1] = BITS("b1", 1),
    [PTX_B8] = BITS("b8", 8),     [PTX_U8] = BITS("u8", 8),     [PTX_S8] = SIGNED("s8", 8),
    [PTX_B16] = BITS("b16", 16),  [PTX_U16] = BITS("u16", 16),  [PTX_S16] = SIGNED("s16", 16),
    [PTX_B32] = BITS("b32", 32),  [PTX_U32] = BITS("u32", 32),  [PTX_S32] = SIGNED("s32", 32),
    [PTX_B64] = BITS("b64", 64),  [PTX_U64] = BITS("u64", 64),  [PTX_S64] = SIGNED("s64", 64),
    [PTX_B128] = BITS("b128", 128),
    [PTX_U2] = BITS("u2", 2),     [PTX_S2] = SIGNED("s2", 2),
    [PTX_U4] = BITS("u4", 4),     [PTX_S4] = SIGNED("s4", 4),
    [PTX_E4M3] = FLOAT("e4m3", 8, 4, 3),    [PTX_E5M2] = FLOAT("e5m2", 8, 5, 2),
    [PTX_F16] = FLOAT("f16", 16, 5, 10),    [PTX_BF16] = FLOAT("bf16", 16, 8, 7),
    [PTX_TF32] = FLOAT("tf32", 32, 8, 10),  [PTX_F32] = FLOAT("f32", 32, 8, 23),
    [PTX_F64] = FLOAT("f64", 64, 11, 52),
    [PTX_U16X2] = PAIR("u16x2", 32, PTX_UNSIGNED, PTX_U16),
    [PTX_S16X2] = PAIR("s16x2", 32, PTX_SIGNED, PTX_S16),
    [PTX_F16X2] = PAIR("f16x2", 32, PTX_FLOAT, PTX_F16),
    [PTX_BF16X2] = PAIR("bf16x2", 32, PTX_FLOAT, PTX_BF16),
    [PTX_E4M3X2] = PAIR("e4m3x2", 16, PTX_FLOAT, PTX_E4M3),
    [PTX_E5M2X2] = PAIR("e5m2x2", 16, PTX_FLOAT, PTX_E5M2),
};
/* clang-format on */

ptx_type ptx_type_named(const char *name, unsigned length) {
  for (ptx_type type = PTX_PRED; type < PTX_TYPES; type++)
    if (!strncmp(ptx_types[type].name, name, length) && strlen(ptx_types[type].name) == length)
      return type;
  return PTX_NO_TYPE;
}

unsigned ptx_type_bits(ptx_type type) { return ptx_types[type].bits; }
bool ptx_type_is_signed(ptx_type type) { return ptx_types[type].kind == PTX_SIGNED; }
bool ptx_type_is_float(ptx_type type) { return ptx_types[type].kind == PTX_FLOAT; }
