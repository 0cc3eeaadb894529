/* An instruction's spelling as a set of words, and the patterns that say which sets exist. */
#ifndef PTX_ARITH_SPELLING_H
#define PTX_ARITH_SPELLING_H

#include "emu/front/ptx/arith/types.h"

typedef enum { PTX_RN, PTX_RZ, PTX_RM, PTX_RP, PTX_RNA } ptx_rounding;

/* A comparison is the set of relations for which it holds. */
enum { PTX_LESS = 1, PTX_EQUAL = 2, PTX_GREATER = 4, PTX_UNORDERED = 8 };

/* How a result is combined with one more operand. */
/* clang-format off */
typedef enum {
  PTX_ALONE, PTX_WITH_AND, PTX_WITH_OR, PTX_WITH_XOR, PTX_WITH_ADD
} ptx_combine;

enum {
  PTX_FTZ = 1 << 0,       PTX_SAT = 1 << 1,     PTX_RELU = 1 << 2,    PTX_SATFINITE = 1 << 3,
  PTX_KEEP_NAN = 1 << 4,  PTX_XORSIGN = 1 << 5, PTX_TO_WHOLE = 1 << 6, PTX_HIGH = 1 << 7,
  PTX_CARRY_OUT = 1 << 8, PTX_CLAMP = 1 << 9,   PTX_LEFT = 1 << 10,   PTX_SHIFT_AMOUNT = 1 << 11,
  PTX_PLUS_ONE = 1 << 12
};
/* clang-format on */

/* The `mode` of prmt. That of testp is a set of classes, and that of vmad is its shift. */
enum { PTX_F4E = 1, PTX_B4E, PTX_RC8, PTX_ECL, PTX_ECR, PTX_RC16 };
enum {
  PTX_IS_ZERO = 1,
  PTX_IS_SUBNORMAL = 2,
  PTX_IS_NORMAL = 4,
  PTX_IS_INFINITE = 8,
  PTX_IS_NAN = 16
};

enum { PTX_MOST_WORDS = 16 };

typedef struct {
  struct {
    const char *text;
    unsigned length;
    ptx_type type;
  } words[PTX_MOST_WORDS]; /* the opcode first; they point into the text that was split */
  unsigned count;
  ptx_type types[4]; /* those that it names, in order */
  ptx_modifiers modifiers;
} ptx_spelling;

/* False if the text has too many words or types. */
bool ptx_spelling_split(const char *text, ptx_spelling *out);

/* A pattern such as "add|sub rn|rz? ftz? f32" is a list of groups, of which the first is the
 * opcode. Each group takes one word, or none if it ends in '?', and every word must be taken. Only
 * the types have to come in the pattern's order. */
bool ptx_spelling_matches(const ptx_spelling *spelling, const char *pattern);

/* The place of the first word at or after `from` that is in the group, or 0. */
unsigned ptx_spelling_find(const ptx_spelling *spelling, unsigned from, const char *group);

#endif
