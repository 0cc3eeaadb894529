/* Video instructions: arithmetic on chosen bytes or halves of a word, one at a time (vadd) or on
 * all of them at once (vadd2, vadd4).
 *
 * An H100 has no hardware for most of these, and what the compiler puts in their place departs from
 * the ISA. Sums and vmad follow the card here. Scalar forms that merge into a part of the
 * destination, or take a min or max with a third source, are refused.
 *
 * A rule's lane function here gives the result for one pair of parts, as a signed number. */
#include "emu/front/ptx/arith/rules.h"

#include <stdlib.h>
#include <string.h>

enum { DESTINATION, FIRST, SECOND };

/* A scalar instruction's selector is a part's width, times 256, plus its lowest bit. */
static unsigned part_bits(unsigned selector) { return selector >> 8; }
static unsigned part_place(unsigned selector) { return selector & 0xff; }

static bool is_signed(const ptx_arith *self, unsigned operand) {
  return (operand == DESTINATION ? self->destination_types[0] : self->source_types[operand - 1]) ==
         PTX_S32;
}

static int64_t part(const ptx_arith *self, unsigned operand, uint64_t word) {
  unsigned selector = self->selectors[operand];
  return (int64_t)ptx_extend(word >> part_place(selector), part_bits(selector),
                             is_signed(self, operand));
}

static unsigned shift(const ptx_arith *self, uint64_t b) {
  return (unsigned)(ptx_has(self, PTX_CLAMP) ? wc_min(b, 32) : b % 32);
}

static PTX_LANE(add) { return a + b; }
static PTX_LANE(subtract) { return a - b; }
static PTX_LANE(distance) { return (uint64_t)labs((int64_t)(a - b)); }
static PTX_LANE(minimum) { return (int64_t)a < (int64_t)b ? a : b; }
static PTX_LANE(maximum) { return (int64_t)a > (int64_t)b ? a : b; }
static PTX_LANE(average) { return (uint64_t)(((int64_t)(a + b) + ((int64_t)(a + b) >= 0)) >> 1); }
static PTX_LANE(shift_left) { return (uint64_t)ptx_extend(a << shift(self, b), 34, true); }
static PTX_LANE(shift_right) { return (uint64_t)((int64_t)a >> shift(self, b)); }
static PTX_LANE(compare) {
  return (self->modifiers.relations & (a == b                    ? PTX_EQUAL
                                       : (int64_t)a < (int64_t)b ? PTX_LESS
                                                                 : PTX_GREATER)) != 0;
}

static uint64_t operate(const ptx_arith *self, int64_t x, int64_t y, unsigned bits) {
  uint64_t value = self->lane(self, (uint64_t)x, (uint64_t)y, 0, 0);
  if (!ptx_has(self, PTX_SAT))
    return value;
  /* An unsigned sum or difference of 32 bits saturates only at 0. */
  bool wraps = bits == 32 && !is_signed(self, DESTINATION) && self->lane != shift_left;
  return (uint64_t)ptx_clamp((int64_t)value, wraps ? 64 : bits, is_signed(self, DESTINATION));
}

static void run_scalar(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  PTX_EACH_LANE (i, lanes) {
    uint64_t value =
        operate(self, part(self, FIRST, rows->s[0][i]), part(self, SECOND, rows->s[1][i]), 32);
    rows->d[0][i] = (uint32_t)(value + (self->sources == 3 ? rows->s[2][i] : 0));
  }
}

/* The card takes every whole word here as signed. The types decide only the shift and the limits.
 */
static PTX_LANE(multiply_add) {
  bool negate_product = (self->negated ^ self->negated >> 1) & 1, negate_c = self->negated & 4;
  bool signed_result =
      is_signed(self, FIRST) || is_signed(self, SECOND) || negate_product || negate_c;
  int64_t product = (int64_t)(int32_t)part(self, FIRST, a) * (int32_t)part(self, SECOND, b),
          addend = (int32_t)c;
  int64_t sum = (negate_product ? -product : product) + (negate_c ? -addend : addend) +
                ptx_has(self, PTX_PLUS_ONE);
  sum = signed_result ? sum >> self->modifiers.mode
                      : (int64_t)((uint64_t)sum >> self->modifiers.mode);
  return (uint64_t)(ptx_has(self, PTX_SAT) ? ptx_clamp(sum, 32, signed_result) : sum);
}

static uint64_t merge(uint64_t into, uint64_t value, unsigned bits, unsigned place) {
  uint64_t field = wc_low_bits(bits) << place;
  return (into & ~field) | (value << place & field);
}

/* A source's selector has a hexadecimal digit for each element, which picks a part of b and a. The
 * destination's has a bit for each element that is written. */
static void run_elements(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows,
                         unsigned bits) {
  PTX_EACH_LANE (i, lanes) {
    uint64_t both = rows->s[1][i] << 32 | rows->s[0][i], result = rows->s[2][i];
    for (unsigned k = 0; k < 32 / bits; k++) {
      if (!(self->selectors[DESTINATION] >> k & 1))
        continue;
      int64_t x[3];
      for (unsigned operand = FIRST; operand <= SECOND; operand++)
        x[operand] = (int64_t)ptx_extend(both >> bits * (self->selectors[operand] >> 4 * k & 7),
                                         bits, is_signed(self, operand));
      uint64_t value = operate(self, x[FIRST], x[SECOND], bits);
      result = self->modifiers.combine ? result + value : merge(result, value, bits, k * bits);
    }
    rows->d[0][i] = (uint32_t)result;
  }
}

static void run_halves(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  run_elements(self, lanes, rows, 16);
}
static void run_bytes(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  run_elements(self, lanes, rows, 8);
}

static bool read_part(const char *text, uint16_t *selector) {
  unsigned bits = !text ? 32 : *text == 'b' ? 8 : *text == 'h' ? 16 : 0;
  if (text && (!bits || strlen(text) != 2 || (unsigned)(text[1] - '0') >= 32 / bits))
    return false;
  *selector = (uint16_t)(bits << 8 | (text ? (unsigned)(text[1] - '0') * bits : 0));
  return true;
}

static bool read_elements(const char *text, unsigned operand, unsigned count, uint16_t *selector) {
  static const char *const defaults[][3] = {{"h10", "h10", "h32"}, {"b3210", "b3210", "b7654"}};
  const char *usual = defaults[count / 4][operand];
  text = text ? text : usual;
  size_t length = strlen(text);
  if (*text != *usual || length < 2 || length > count + 1 ||
      (operand != DESTINATION && length != count + 1))
    return false;
  unsigned value = 0;
  for (text++; *text; text++) {
    unsigned digit = (unsigned)(*text - '0');
    if (digit >= (operand == DESTINATION ? count : 2 * count))
      return false;
    value = operand == DESTINATION ? value | 1U << digit : value << 4 | digit;
  }
  *selector = (uint16_t)value;
  return true;
}

bool ptx_decode_selectors(const ptx_arith_syntax *syntax, ptx_arith *out) {
  const char *texts[] = {syntax->destination_selector, syntax->source_selectors[0],
                         syntax->source_selectors[1]};
  unsigned count = out->run == run_bytes ? 4 : out->run == run_halves ? 2 : 1;
  for (unsigned i = 0; i < 3; i++)
    if (!(count == 1 ? read_part(texts[i], &out->selectors[i])
                     : read_elements(texts[i], i, count, &out->selectors[i])))
      return false;
  return (count > 1 || !texts[DESTINATION]) && (!syntax->negated || out->lane == multiply_add);
}

#define WORD " u32|s32"
#define ORDER " " PTX_ORDERS
#define SCALAR(words, function)                                                                    \
  {words, "0=12", function, run_scalar}, { words " add", "0=12b", function, run_scalar }
#define SIMD(opcode, function)                                                                     \
  {opcode "2 sat|add?" WORD WORD WORD, "0=12b", function, run_halves}, {                           \
    opcode "4 sat|add?" WORD WORD WORD, "0=12b", function, run_bytes                               \
  }
#define BOTH(opcode, function)                                                                     \
  SCALAR(opcode " sat?" WORD WORD WORD, function), SIMD(opcode, function)

const ptx_rule ptx_video_rules[] = {
    BOTH("vadd", add),
    BOTH("vsub", subtract),
    BOTH("vabsdiff", distance),
    BOTH("vmin", minimum),
    BOTH("vmax", maximum),
    SIMD("vavrg", average),
    SCALAR("vshl sat? clamp|wrap" WORD WORD " u32", shift_left),
    SCALAR("vshr sat? clamp|wrap" WORD WORD " u32", shift_right),
    {"vmad po? sat? shr7|shr15?" WORD WORD WORD, "0=12b", multiply_add, ptx_run_lanes},
    {"vset" ORDER WORD WORD, "u=01", compare, run_scalar},
    {"vset add" ORDER WORD WORD, "u=01b", compare, run_scalar},
    {"vset2 add?" ORDER WORD WORD, "u=01b", compare, run_halves},
    {"vset4 add?" ORDER WORD WORD, "u=01b", compare, run_bytes},
    {NULL, NULL, NULL, NULL},
};
