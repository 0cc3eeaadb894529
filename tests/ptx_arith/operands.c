#include "tests/ptx_arith/operands.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/mix.h"

enum { EDGES = 48 };

typedef struct {
  uint64_t state;
} stream;

static uint64_t draw(stream *s) { return wc_mix(s->state++); }
static unsigned below(stream *s, unsigned n) { return (unsigned)(draw(s) % n); }
static int around(stream *s, int middle, int reach) {
  return middle - reach + (int)below(s, 2 * (unsigned)reach + 1);
}

static uint64_t integer_edge(unsigned bits, unsigned which) {
  /* clang-format off */
  static const int64_t edges[EDGES - 4] = {
      0, 1, 2, 3, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257, 0x7fff,
      0x8000, 0xffff, 0x10000, 0x7fffff, 0x800000, 0xffffff, 0x1000001, 0x7fff8000, 0x7f7f7f7f,
      0x80808080, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, -1, -2, -32, -128, -129, -0x8000,
      -0x8001, -0x80000001L};
  /* clang-format on */
  if (which < WC_COUNT(edges))
    return (uint64_t)edges[which];
  return (UINT64_C(1) << (bits - 1)) + which - WC_COUNT(edges) - 2;
}

/* Random bits that often end in a tie, or one step from it, for some narrower format. */
static uint64_t fraction(stream *s, unsigned bits) {
  uint64_t value = draw(s);
  if (below(s, 2)) {
    value = (value | 1) << below(s, bits + 1) % 64;
    if (!below(s, 3))
      value += (uint64_t)around(s, 0, 1);
  } else if (!below(s, 8)) {
    value |= ~UINT64_C(0) << below(s, bits);
  }
  return value & wc_low_bits(bits);
}

static uint64_t random_integer(stream *s, unsigned bits) {
  switch (below(s, 8)) {
  case 0:
    return integer_edge(bits, below(s, EDGES));
  case 1:
  case 2:
    return below(s, 70);
  case 3: {
    uint64_t value = fraction(s, 1 + below(s, bits));
    return below(s, 2) ? value : -value;
  }
  case 4: {
    uint64_t value = 0;
    for (unsigned at = 0; at < bits; at += 8)
      value = value << 8 | (uint8_t) "\x00\x01\x7f\x80\xff"[below(s, 5)];
    return value;
  }
  default:
    return draw(s);
  }
}

typedef struct {
  unsigned exponent, fraction; /* widths */
} format;

static format format_of(ptx_type type) {
  static const format formats[PTX_TYPES] = {
      [PTX_F16] = {5, 10}, [PTX_F16X2] = {5, 10}, [PTX_BF16] = {8, 7},  [PTX_BF16X2] = {8, 7},
      [PTX_F32] = {8, 23}, [PTX_TF32] = {8, 23},  [PTX_F64] = {11, 52}, [PTX_E4M3] = {4, 3},
      [PTX_E5M2] = {5, 2}, [PTX_E4M3X2] = {4, 3}, [PTX_E5M2X2] = {5, 2}};
  return formats[type];
}

static unsigned width(format f) { return 1 + f.exponent + f.fraction; }
static int bias(format f) { return (1 << f.exponent) / 2 - 1; }

static uint64_t float_edge(format f, unsigned which) {
  uint64_t unit = UINT64_C(1) << f.fraction, one = (uint64_t)bias(f) * unit;
  uint64_t infinity = wc_low_bits(f.exponent) * unit, quiet = infinity + unit / 2;
  /* clang-format off */
  const uint64_t edges[EDGES / 2] = {
      0, 1, unit / 2, unit - 1, unit, unit + 1, 2 * unit - 1, one - (f.fraction + 1) * unit,
      one - unit, one - 2, one - 1, one, one + 1, one + unit / 2, one + unit, one + unit + unit / 4,
      infinity - 2 * unit, infinity - unit, infinity - 1, infinity, infinity + 1, quiet,
      quiet + unit / 8 + 1, infinity + unit - 1};
  /* clang-format on */
  return edges[which / 2] | (uint64_t)(which % 2) << (width(f) - 1);
}

/* A finite number of either sign near 2^power, or the format's nearest to that. */
static uint64_t float_near(stream *s, format f, int power, uint64_t digits) {
  int field = power + bias(f);
  if (field <= 0)
    digits = -field < 64 ? digits >> -field : 0;
  field = field < 0 ? 0 : field > 2 * bias(f) ? 2 * bias(f) : field;
  return (uint64_t)below(s, 2) << (width(f) - 1) | (uint64_t)field << f.fraction | digits;
}

/* All operands of one instruction share a theme, so that they meet in cancellation and underflow.
 */
static uint64_t random_float(stream *s, format f, unsigned theme, unsigned position) {
  static const int limits[] = {-149, -133, -126, -24, -16, -14, -9, -6, 7, 8, 15, 31, 63, 127};
  int power;
  switch (theme % 12) {
  case 0:
    return draw(s);
  case 1:
    return float_edge(f, below(s, EDGES));
  case 2: /* zeros, infinities and NaNs */
    return float_edge(f, (EDGES - 10 + below(s, 12)) % EDGES);
  case 3:
  case 4:
    power = around(s, 0, 2);
    break;
  case 5:
    power = around(s, 0, (int)f.fraction + 3);
    break;
  case 6: /* a product or a quotient near the least normal number */
    power = position == 1 ? around(s, 0, 2) : around(s, 1 - bias(f), 2);
    break;
  case 7:
    power = position == 2 ? around(s, -bias(f), 4) : around(s, -bias(f) / 2 - 2, 4);
    break;
  case 8:
    power = position == 1 && below(s, 2) ? around(s, 0, 1) : bias(f) - (int)below(s, 3);
    break;
  case 9:
    power = around(s, 3, 5);
    break;
  default:
    power = around(s, limits[below(s, WC_COUNT(limits))], 1);
  }
  return float_near(s, f, power, fraction(s, f.fraction));
}

/* The first instructions get every edge, or every pair of edges, and the others random operands. */
static uint64_t scalar(const form *f, const operand *o, unsigned position, unsigned index) {
  stream s = {wc_mix((uint64_t)index << 8 | position)};
  if (o->type == PTX_PRED || o->below_32)
    return below(&s, o->below_32 ? 32 : 2);
  unsigned edge = position == 0 ? index % EDGES : position == 1 ? index / EDGES : below(&s, EDGES);
  bool on_edge = index < (f->inputs == 1 ? EDGES : EDGES * EDGES);
  unsigned bits = register_bits(f, o);
  if (!ptx_type_is_float(o->type)) {
    uint64_t value =
        on_edge ? integer_edge(ptx_type_bits(o->type), edge) : random_integer(&s, bits);
    return value & wc_low_bits(bits);
  }
  format element = format_of(o->type);
  uint64_t value = 0;
  for (unsigned at = 0; at < bits; at += width(element)) {
    uint64_t part = on_edge && !at ? float_edge(element, edge)
                                   : random_float(&s, element, index + at, position);
    value |= (part & wc_low_bits(width(element))) << at;
  }
  return value;
}

static uint64_t small_whole_number(stream *s, format f) {
  unsigned n = below(s, 8), power = wc_bit_width(n | 1) - 1;
  return n ? float_near(s, f, (int)power,
                        ((uint64_t)n << (f.fraction - power)) & wc_low_bits(f.fraction))
           : 0;
}

/* Sums are exact in the first trials. Then come close magnitudes, distant ones, subnormal products,
 * matrices that are mostly zero, and rare infinities and NaNs. */
static uint64_t matrix_element(stream *s, format f, unsigned trial, unsigned position) {
  uint64_t digits = draw(s) & wc_low_bits(f.fraction);
  switch (trial / 8) {
  case 0:
    return small_whole_number(s, f);
  case 1:
  case 2:
    return float_near(s, f, around(s, 0, 2), digits);
  case 3:
    return float_near(s, f, around(s, -2, 8), digits);
  case 4:
    return float_near(s, f, around(s, position == 2 ? -2 : -bias(f), 3), digits);
  case 5:
    return below(s, 4) ? float_edge(f, below(s, 2)) : float_near(s, f, around(s, 0, 6), digits);
  case 6:
    return below(s, 2) ? float_edge(f, below(s, 2))
                       : float_near(s, f, around(s, 0, bias(f)), digits);
  default:
    return below(s, 32) ? small_whole_number(s, f) : float_edge(f, below(s, EDGES));
  }
}

static uint64_t fragment(const form *f, unsigned position, unsigned trial, uint64_t word) {
  const operand *o = &f->operands[position];
  stream s = {wc_mix(word)};
  unsigned bits = register_bits(f, o);
  if (o->type == PTX_S32 && trial % 2) /* near the limits, for satfinite */
    return (uint32_t)(UINT32_C(0x80000000) + (uint32_t)around(&s, 0, 1 << (6 + trial % 16)));
  if (!ptx_type_is_float(o->type) || f->operands[0].kind != REGISTERS)
    return draw(&s) & wc_low_bits(bits);
  format element = format_of(o->type);
  uint64_t value = 0;
  for (unsigned at = 0; at < bits; at += width(element))
    value |= (matrix_element(&s, element, trial, position) & wc_low_bits(width(element))) << at;
  return value;
}

static void generate(const form *f, uint64_t *words) {
  static const operand carry = {.type = PTX_PRED};
  for (unsigned trial = 0; trial < f->trials; trial++)
    for (unsigned r = 0, position = 0; r < f->inputs; r++) {
      while (position < f->count && (f->operands[position].written ||
                                     r >= f->operands[position].first + f->operands[position].rows))
        position++;
      const operand *o = position < f->count ? &f->operands[position] : &carry;
      for (unsigned lane = 0; lane < PTX_LANES; lane++) {
        size_t word = ((size_t)trial * f->inputs + r) * PTX_LANES + lane;
        words[word] = f->matrix ? fragment(f, position, trial, word)
                                : scalar(f, o, r, trial * PTX_LANES + lane);
      }
    }
}

static bool same_inputs(const form *a, const form *b) {
  bool same = a->count == b->count && a->inputs == b->inputs && !a->matrix && !b->matrix;
  for (unsigned i = 0; same && i < a->count; i++) {
    const operand *x = &a->operands[i], *y = &b->operands[i];
    same = x->written == y->written &&
           (x->written || (x->type == y->type && x->rows == y->rows && x->below_32 == y->below_32));
  }
  return same;
}

/* Most forms share their operands with an earlier one, and making them costs more than a run. */
const uint64_t *form_inputs(const form *f) {
  static struct {
    const form *of;
    uint64_t *words;
  } cache[16];
  static unsigned made;
  for (unsigned i = 0; i < WC_COUNT(cache); i++)
    if (cache[i].of && same_inputs(cache[i].of, f))
      return cache[i].words;
  unsigned slot = made++ % WC_COUNT(cache);
  cache[slot].of = f;
  cache[slot].words = wc_resize(cache[slot].words, input_words(f), sizeof(uint64_t));
  generate(f, cache[slot].words);
  return cache[slot].words;
}
