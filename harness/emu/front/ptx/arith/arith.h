/* PTX's register-to-register instructions, a warp at a time, with an H100's results.
 *
 * A warp's register is a row of PTX_LANES words. Each holds the register's bits, zero-extended; a
 * predicate is 0 or 1. A constant is a row too, cut to the width of its operand's type. An
 * instruction is decoded once and then run any number of times. Running one reads and writes
 * nothing but its rows, and needs the host's default floating-point environment. */
#ifndef PTX_ARITH_ARITH_H
#define PTX_ARITH_ARITH_H

#include <stdbool.h>
#include <stdint.h>

enum { PTX_LANES = 32, PTX_ARITH_DESTINATIONS = 4, PTX_ARITH_SOURCES = 5 };

/* clang-format off */
typedef enum {
  PTX_NO_TYPE, PTX_PRED,
  PTX_B8, PTX_B16, PTX_B32, PTX_B64, PTX_B128,
  PTX_U8, PTX_U16, PTX_U32, PTX_U64,
  PTX_S8, PTX_S16, PTX_S32, PTX_S64,
  PTX_F16, PTX_BF16, PTX_TF32, PTX_F32, PTX_F64, PTX_E4M3, PTX_E5M2,
  PTX_U16X2, PTX_S16X2, PTX_F16X2, PTX_BF16X2, PTX_E4M3X2, PTX_E5M2X2,
  PTX_B1, PTX_U2, PTX_S2, PTX_U4, PTX_S4,
  PTX_TYPES
} ptx_type;
/* clang-format on */

/* The type that the `length` characters at `name` spell, as "f16x2" does; else PTX_NO_TYPE. */
ptx_type ptx_type_named(const char *name, unsigned length);
unsigned ptx_type_bits(ptx_type type);
bool ptx_type_is_signed(ptx_type type); /* a signed integer, or a pair of them */
bool ptx_type_is_float(ptx_type type);

/* What the text says of an instruction's operands. Only the two counts are always needed.
 * `setp p|q` has two destinations. `mov.b64 {a, b}, c` has two as well, and `mov.b64 c, {a, b}`
 * has two sources. Give the sink `_` a row that nothing reads. */
typedef struct {
  unsigned destinations, sources;
  /* The declared width of the first destination, or 0 for that of its type. cvt extends to it. */
  unsigned destination_bits;
  /* Bit i is set if source i is written `!p`, or `-a` in vmad. */
  unsigned negated;
  /* For video instructions, what follows a register's name: "b0" for `a.b0`. NULL if nothing. */
  const char *destination_selector, *source_selectors[2];
} ptx_arith_syntax;

/* Any two of these may be the same row, but rows do not overlap in part. */
typedef struct {
  uint64_t *d[PTX_ARITH_DESTINATIONS];
  const uint64_t *s[PTX_ARITH_SOURCES];
  uint64_t *carry; /* each lane's carry flag, 0 or 1; needed only if `uses_carry` */
} ptx_arith_rows;

typedef struct {
  uint8_t rounding, relations, combine, mode;
  uint32_t flags;
} ptx_modifiers;

typedef struct ptx_arith ptx_arith;
struct ptx_arith {
  /* Runs the lanes whose bits are set in `lanes`, and leaves the others' words alone. */
  void (*run)(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows);
  uint8_t destinations, sources;
  uint8_t destination_types[PTX_ARITH_DESTINATIONS], source_types[PTX_ARITH_SOURCES]; /* ptx_type */
  bool uses_carry;

  /* The rest is private to this folder. */
  uint8_t type, from, negated; /* the first two types named; of a pair, its element's */
  ptx_modifiers modifiers;
  uint16_t selectors[3];
  uint64_t mask;                  /* of the first destination's register */
  uint64_t source_mask, sign_bit; /* of the first source's type; no bit if it is unsigned */
  uint64_t (*lane)(const ptx_arith *self, uint64_t a, uint64_t b, uint64_t c, uint64_t d);
};

/* Decodes a spelling such as "fma.rn.ftz.f32", whose modifiers may come in any order. False if it
 * is no instruction of this kind, or has a modifier, a type or an operand that is not supported.
 * mov is here for every type but b128; an address or a special register is just a row. */
bool ptx_arith_decode(const char *spelling, const ptx_arith_syntax *syntax, ptx_arith *out);

/* clang-format off */
typedef enum {
  PTX_ATOM_ADD, PTX_ATOM_MIN, PTX_ATOM_MAX, PTX_ATOM_INC, PTX_ATOM_DEC,
  PTX_ATOM_AND, PTX_ATOM_OR, PTX_ATOM_XOR, PTX_ATOM_EXCH
} ptx_atom_op;
/* clang-format on */

/* What atom and red store, given what was in memory. Both values are zero-extended. */
typedef uint64_t (*ptx_atom_combine)(uint64_t old, uint64_t operand);

/* NULL if PTX has no such operation. `in_shared` says where the address points, since
 * floating-point sums differ between shared and global memory. A vector form combines element by
 * element. */
ptx_atom_combine ptx_atom_combiner(ptx_atom_op op, ptx_type type, bool in_shared);

#endif
