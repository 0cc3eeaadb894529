/* The tables of instruction forms. Each family's file states its forms beside their meaning.
 *
 * Most forms are a function of one lane's operands, which a general loop calls for each lane, and
 * twice for a pair such as f16x2. vector.h has faster loops for the commonest. */
#ifndef PTX_ARITH_RULES_H
#define PTX_ARITH_RULES_H

#include "emu/front/ptx/arith/spelling.h"

/* Bits of the result beyond its type are dropped. */
typedef uint64_t ptx_lane_function(const ptx_arith *self, uint64_t a, uint64_t b, uint64_t c,
                                   uint64_t d);
typedef void ptx_run_function(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows);

#define PTX_UNUSED __attribute__((unused))
#define PTX_LANE(name)                                                                             \
  uint64_t name(PTX_UNUSED const ptx_arith *self, uint64_t a, PTX_UNUSED uint64_t b,               \
                PTX_UNUSED uint64_t c, PTX_UNUSED uint64_t d)

/* The lowest of `lanes`, then the next, and so on. */
#define PTX_EACH_LANE(lane, lanes)                                                                 \
  for (unsigned left_ = (lanes), (lane) = 0;                                                       \
       left_ && ((lane) = (unsigned)__builtin_ctz(left_), true); left_ &= left_ - 1)

typedef struct {
  const char *pattern; /* for ptx_spelling_matches; NULL ends a table */
  /* The destinations' types, '=', and the sources'. A digit is the spelling's Nth type, and w is
   * twice as wide as the first; p is pred, h is b16, b is b32, u is u32 and s is s32. */
  const char *operands;
  ptx_lane_function *lane;
  ptx_run_function *run; /* NULL for the general loop */
} ptx_rule;

extern const ptx_rule ptx_integer_rules[], ptx_bit_rules[], ptx_comparison_rules[],
    ptx_float_rules[], ptx_approximate_rules[], ptx_conversion_rules[], ptx_video_rules[];

/* The general loop, for one destination and up to four sources. */
ptx_run_function ptx_run_lanes;
/* The same for two 16-bit values in each register, and for forms that read a predicate as `!p`. */
ptx_run_function ptx_run_pairs, ptx_run_negated;

/* Reads the selectors of a video instruction. False if they do not fit it. */
bool ptx_decode_selectors(const ptx_arith_syntax *syntax, ptx_arith *out);

/* A faster loop for a decoded form, or NULL if there is none for it or for this processor. */
ptx_run_function *ptx_vector_loop(const ptx_spelling *spelling, const ptx_arith *form);

/* ptx_arith_decode without the faster loops. */
bool ptx_decode_general(const char *spelling, const ptx_arith_syntax *syntax, ptx_arith *out);

static inline bool ptx_has(const ptx_arith *self, uint32_t flag) {
  return self->modifiers.flags & flag;
}

/* The word of source `i`, inverted if it is written `!p`. */
static inline bool ptx_predicate(const ptx_arith *self, const ptx_arith_rows *rows, unsigned i,
                                 unsigned lane) {
  return (rows->s[i][lane] ^ (unsigned)self->negated >> i) & 1;
}

static inline uint64_t ptx_logic(ptx_combine how, uint64_t a, uint64_t b) {
  return how == PTX_WITH_AND ? a & b : how == PTX_WITH_OR ? a | b : how == PTX_WITH_XOR ? a ^ b : a;
}

#define PTX_UNSIGNEDS "u16|u32|u64"
#define PTX_SIGNEDS "s16|s32|s64"
#define PTX_INTEGERS PTX_UNSIGNEDS "|" PTX_SIGNEDS
#define PTX_BIT_TYPES "b16|b32|b64"
#define PTX_SCALARS PTX_BIT_TYPES "|" PTX_INTEGERS "|f32|f64"
#define PTX_ORDERS "eq|ne|lt|le|gt|ge"
#define PTX_COMPARISONS PTX_ORDERS "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define PTX_ROUNDINGS "rn|rz|rm|rp"

#endif
