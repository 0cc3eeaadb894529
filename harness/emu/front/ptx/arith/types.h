/* What each of PTX's types is, and integers as their bits. */
#ifndef PTX_ARITH_TYPES_H
#define PTX_ARITH_TYPES_H

#include "base/mix.h"
#include "emu/front/ptx/arith/arith.h"

typedef enum { PTX_UNSIGNED, PTX_SIGNED, PTX_FLOAT } ptx_type_kind;

typedef struct {
  const char *name;
  uint8_t bits, kind;
  uint8_t half;               /* the type of each element of a pair, and else PTX_NO_TYPE */
  uint8_t exponent, fraction; /* widths in a floating-point number, whose unused bits are lowest */
} ptx_type_facts;

extern const ptx_type_facts ptx_types[PTX_TYPES];

/* Holds any integer operand, and any signed product of two, without overflow. */
typedef __int128 ptx_wide;
typedef unsigned __int128 ptx_uwide;

static inline ptx_type ptx_element_type(ptx_type type) {
  return ptx_types[type].half ? (ptx_type)ptx_types[type].half : type;
}

static inline uint64_t ptx_mask(ptx_type type) { return wc_low_bits(ptx_types[type].bits); }

/* The number in the low `bits` of a word, for 1 to 64 of them. */
static inline ptx_wide ptx_extend(uint64_t word, unsigned bits, bool is_signed) {
  word <<= 64 - bits;
  return is_signed ? (ptx_wide)((int64_t)word >> (64 - bits)) : (ptx_wide)(word >> (64 - bits));
}

static inline ptx_wide ptx_integer(ptx_type type, uint64_t word) {
  return ptx_extend(word, ptx_types[type].bits, ptx_types[type].kind == PTX_SIGNED);
}

/* The nearest number that `bits` can hold. */
static inline ptx_wide ptx_clamp(ptx_wide value, unsigned bits, bool is_signed) {
  ptx_wide most = wc_low_bits(bits - is_signed), least = is_signed ? -most - 1 : 0;
  return value < least ? least : value > most ? most : value;
}

static inline ptx_wide ptx_saturate(ptx_type type, ptx_wide value) {
  return ptx_clamp(value, ptx_types[type].bits, ptx_types[type].kind == PTX_SIGNED);
}

#endif
