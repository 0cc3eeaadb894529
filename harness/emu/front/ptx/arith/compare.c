/* Comparisons, and selections by their results. */
#include "emu/front/ptx/arith/formats.h"
#include "emu/front/ptx/arith/rules.h"

/* Bits above the type's are ignored. */
static bool holds(const ptx_arith *self, ptx_type type, uint64_t a, uint64_t b) {
  unsigned relation;
  if (ptx_type_is_float(type)) {
    double x = ptx_unpack(type, a, self->modifiers.flags),
           y = ptx_unpack(type, b, self->modifiers.flags);
    relation = x < y ? PTX_LESS : x == y ? PTX_EQUAL : x > y ? PTX_GREATER : PTX_UNORDERED;
  } else {
    ptx_wide x = ptx_integer(type, a), y = ptx_integer(type, b);
    relation = x < y ? PTX_LESS : x == y ? PTX_EQUAL : PTX_GREATER;
  }
  return self->modifiers.relations & relation;
}

static bool compares_pairs(const ptx_arith *self) { return ptx_types[self->source_types[0]].half; }

/* Bit 0 is the comparison, and bit 1 its opposite or, for pairs, that of the upper elements. Both
 * are combined with the third source, if there is one. */
static uint64_t outcomes(const ptx_arith *self, const ptx_arith_rows *rows, unsigned lane) {
  ptx_type type = ptx_element_type(self->source_types[0]);
  uint64_t a = rows->s[0][lane], b = rows->s[1][lane];
  bool first = holds(self, type, a, b);
  bool second = compares_pairs(self) ? holds(self, type, a >> 16, b >> 16) : !first;
  bool other = self->sources == 3 && ptx_predicate(self, rows, 2, lane);
  return ptx_logic(self->modifiers.combine, (uint64_t)second << 1 | first, other ? 3 : 0);
}

static void set_predicates(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  PTX_EACH_LANE (i, lanes) {
    uint64_t both = outcomes(self, rows, i);
    for (unsigned k = 0; k < self->destinations; k++)
      rows->d[k][i] = both >> k & 1;
  }
}

/* Truth is 1.0 in a floating-point destination, and all ones in an integer. */
static void set_values(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  uint64_t truth = ptx_type_is_float(self->type) ? ptx_pack(self->type, 1, self->modifiers)
                   : compares_pairs(self)        ? 0xffff
                                                 : self->mask;
  uint64_t upper = compares_pairs(self) ? truth << 16 : 0;
  PTX_EACH_LANE (i, lanes) {
    uint64_t both = outcomes(self, rows, i);
    rows->d[0][i] = (both & 1 ? truth : 0) | (both & 2 ? upper : 0);
  }
}

static PTX_LANE(select_by_predicate) { return c ? a : b; }
static PTX_LANE(select_by_integer) { return (int32_t)c >= 0 ? a : b; }
static PTX_LANE(select_by_float) {
  return ptx_unpack(PTX_F32, c, self->modifiers.flags) >= 0 ? a : b;
}

static PTX_LANE(test_class) {
  uint64_t magnitude = a & ~ptx_sign_bit(self->type), infinity = ptx_infinity(self->type);
  unsigned found = magnitude > infinity    ? PTX_IS_NAN
                   : magnitude == infinity ? PTX_IS_INFINITE
                   : magnitude & infinity  ? PTX_IS_NORMAL
                   : magnitude             ? PTX_IS_SUBNORMAL
                                           : PTX_IS_ZERO;
  return (self->modifiers.mode & found) != 0;
}

/* A comparison may be combined with a predicate, and setp may have a second destination. */
#define SETP(words)                                                                                \
  {"setp " words, "p=00", NULL, set_predicates}, {"setp " words, "pp=00", NULL, set_predicates},   \
      {"setp and|or|xor " words, "p=00p", NULL, set_predicates}, {                                 \
    "setp and|or|xor " words, "pp=00p", NULL, set_predicates                                       \
  }
#define SET(words)                                                                                 \
  {"set " words, "0=11", NULL, set_values}, { "set and|or|xor " words, "0=11p", NULL, set_values }
#define TRUTHS "u32|s32|f32|f16|bf16"

const ptx_rule ptx_comparison_rules[] = {
    SETP(PTX_ORDERS " " PTX_INTEGERS),
    SETP("lo|ls|hi|hs " PTX_UNSIGNEDS),
    SETP("eq|ne " PTX_BIT_TYPES),
    SETP(PTX_COMPARISONS " ftz? f32|f16|f16x2"),
    SETP(PTX_COMPARISONS " f64|bf16|bf16x2"),
    SET(PTX_ORDERS " " TRUTHS " " PTX_INTEGERS),
    SET("lo|ls|hi|hs " TRUTHS " " PTX_UNSIGNEDS),
    SET("eq|ne " TRUTHS " " PTX_BIT_TYPES),
    SET(PTX_COMPARISONS " ftz? " TRUTHS " f32"),
    SET(PTX_COMPARISONS " " TRUTHS " f64"),
    SET(PTX_COMPARISONS " ftz? u16|s16|u32|s32|f16|bf16 f16"),
    SET(PTX_COMPARISONS " u16|s16|u32|s32|bf16 bf16"),
    SET(PTX_COMPARISONS " ftz? u32|s32|f16x2 f16x2"),
    SET(PTX_COMPARISONS " u32|s32|bf16x2 bf16x2"),
    {"selp " PTX_SCALARS, "0=00p", select_by_predicate, NULL},
    {"slct " PTX_SCALARS " s32", "0=001", select_by_integer, NULL},
    {"slct ftz? " PTX_SCALARS " f32", "0=001", select_by_float, NULL},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "p=0", test_class, NULL},
    {NULL, NULL, NULL, NULL},
};
