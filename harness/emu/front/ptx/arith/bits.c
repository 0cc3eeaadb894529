/* Moves, logic, shifts and bit fields. */
#include "emu/front/ptx/arith/rules.h"

#include <stddef.h>

static unsigned width(const ptx_arith *self) { return ptx_types[self->type].bits; }
static uint64_t shifted_left(uint64_t a, uint64_t by) { return by < 64 ? a << by : 0; }

static PTX_LANE(move) { return a; }
static PTX_LANE(bit_and) { return a & b; }
static PTX_LANE(bit_or) { return a | b; }
static PTX_LANE(bit_xor) { return a ^ b; }
static PTX_LANE(bit_not) { return ~a; }
static PTX_LANE(logical_not) { return !a; }
static PTX_LANE(shift_left) { return shifted_left(a, b); }
static PTX_LANE(shift_right) { return (uint64_t)(ptx_integer(self->type, a) >> wc_min(b, 64)); }
static PTX_LANE(count_ones) { return (uint64_t)__builtin_popcountll(a); }
static PTX_LANE(leading_zeros) { return width(self) - wc_bit_width(a); }

static PTX_LANE(pack) {
  return self->sources == 2 ? a | b << width(self) / 2 : a | b << 16 | c << 32 | d << 48;
}

static void unpack(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  unsigned bits = width(self) / self->destinations;
  PTX_EACH_LANE (i, lanes) {
    uint64_t whole = rows->s[0][i];
    for (unsigned k = 0; k < self->destinations; k++, whole >>= bits)
      rows->d[k][i] = whole & self->mask;
  }
}

/* The bits of d are the truth table of a function of a, b and c. */
static PTX_LANE(look_up) {
  uint64_t result = 0;
  for (unsigned row = 0; row < 8; row++)
    if (d >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

static void look_up_and_test(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  PTX_EACH_LANE (i, lanes) {
    uint32_t result =
        (uint32_t)look_up(self, rows->s[0][i], rows->s[1][i], rows->s[2][i], rows->s[3][i]);
    rows->d[1][i] =
        ptx_logic(self->modifiers.combine, result != 0, ptx_predicate(self, rows, 4, i));
    rows->d[0][i] = result;
  }
}

static unsigned clamp_or_wrap(const ptx_arith *self, uint64_t count) {
  return (unsigned)(ptx_has(self, PTX_CLAMP) ? wc_min(count, 32) : count % 32);
}

static PTX_LANE(funnel_shift) {
  uint64_t both = b << 32 | a;
  return ptx_has(self, PTX_LEFT) ? both << clamp_or_wrap(self, c) >> 32
                                 : both >> clamp_or_wrap(self, c);
}

static PTX_LANE(extend_low_bits) {
  unsigned bits = clamp_or_wrap(self, b);
  return bits ? (uint64_t)ptx_extend(a, bits, self->type == PTX_S32) : 0;
}

static PTX_LANE(make_mask) { return wc_low_bits(clamp_or_wrap(self, b)) << clamp_or_wrap(self, a); }

static PTX_LANE(find_highest) {
  ptx_wide value = ptx_integer(self->type, a);
  unsigned length = wc_bit_width((uint64_t)(value < 0 ? ~value : value));
  return !length ? UINT64_MAX : ptx_has(self, PTX_SHIFT_AMOUNT) ? width(self) - length : length - 1;
}

/* The place of the cth set bit of a, counting from place b upward, or downward if c is negative. */
static PTX_LANE(find_nth) {
  int64_t offset = (int32_t)c, step = offset < 0 ? -1 : 1, left = offset * step;
  if (offset == INT32_MIN) /* The ISA would find nothing. */
    return 0;
  if (!offset)
    return b < 32 && (a >> b & 1) ? b : UINT64_MAX;
  for (uint64_t at = b; at < 32; at += (uint64_t)step)
    if ((a >> at & 1) && --left == 0)
      return at;
  return UINT64_MAX;
}

static PTX_LANE(reverse) {
  a = __builtin_bswap64(a);
  a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
  a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
  a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
  return a >> (64 - width(self));
}

static uint64_t field_number(const ptx_arith *self, uint64_t word) {
  return width(self) == 32 ? word & 0xff : word;
}

static PTX_LANE(extract_field) {
  uint64_t rest = shift_right(self, a, field_number(self, b), 0, 0);
  unsigned length = (unsigned)wc_min(field_number(self, c), 64);
  return length ? (uint64_t)ptx_extend(rest, length, ptx_type_is_signed(self->type)) : 0;
}

static PTX_LANE(insert_field) {
  uint64_t at = field_number(self, c);
  uint64_t field = shifted_left(wc_low_bits((uint32_t)field_number(self, d)), at);
  return (b & ~field) | (shifted_left(a, at) & field);
}

/* Each hexadecimal digit of the selector picks a byte of b and a; adding 8 picks its sign. */
static PTX_LANE(permute) {
  static const uint16_t selectors[][4] = {
      [PTX_F4E] = {0x3210, 0x4321, 0x5432, 0x6543}, [PTX_B4E] = {0x5670, 0x6701, 0x7012, 0x0123},
      [PTX_RC8] = {0x0000, 0x1111, 0x2222, 0x3333}, [PTX_ECL] = {0x3210, 0x3211, 0x3222, 0x3333},
      [PTX_ECR] = {0x0000, 0x1110, 0x2210, 0x3210}, [PTX_RC16] = {0x1010, 0x3232, 0x1010, 0x3232}};
  uint64_t selector = self->modifiers.mode ? selectors[self->modifiers.mode][c & 3] : c, result = 0;
  for (unsigned at = 0; at < 32; at += 8, selector >>= 4) {
    uint64_t byte = (b << 32 | a) >> 8 * (selector & 7) & 0xff;
    result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << at;
  }
  return result;
}

#define LOGICAL "pred|" PTX_BIT_TYPES

const ptx_rule ptx_bit_rules[] = {
    {"mov pred|" PTX_SCALARS, "0=0", move, NULL},
    {"mov b32", "0=hh", pack, NULL},
    {"mov b64", "0=bb", pack, NULL},
    {"mov b64", "0=hhhh", pack, NULL},
    {"mov b32", "hh=0", NULL, unpack},
    {"mov b64", "bb=0", NULL, unpack},
    {"mov b64", "hhhh=0", NULL, unpack},
    {"and " LOGICAL, "0=00", bit_and, NULL},
    {"or " LOGICAL, "0=00", bit_or, NULL},
    {"xor " LOGICAL, "0=00", bit_xor, NULL},
    {"not " LOGICAL, "0=0", bit_not, NULL},
    {"cnot " PTX_BIT_TYPES, "0=0", logical_not, NULL},
    {"lop3 b32", "0=0000", look_up, NULL},
    {"lop3 and|or b32", "0p=0000p", NULL, look_up_and_test},
    {"shl " PTX_BIT_TYPES, "0=0u", shift_left, NULL},
    {"shr " PTX_BIT_TYPES "|" PTX_INTEGERS, "0=0u", shift_right, NULL},
    {"shf l|r clamp|wrap b32", "0=00u", funnel_shift, NULL},
    {"popc b32|b64", "u=0", count_ones, NULL},
    {"clz b32|b64", "u=0", leading_zeros, NULL},
    {"bfind shiftamt? u32|s32|u64|s64", "u=0", find_highest, NULL},
    {"fns b32", "0=0us", find_nth, NULL},
    {"brev b32|b64", "0=0", reverse, NULL},
    {"bfe u32|s32|u64|s64", "0=0uu", extract_field, NULL},
    {"bfi b32|b64", "0=00uu", insert_field, NULL},
    {"szext clamp|wrap u32|s32", "0=0u", extend_low_bits, NULL},
    {"bmsk clamp|wrap b32", "0=uu", make_mask, NULL},
    {"prmt f4e|b4e|rc8|ecl|ecr|rc16? b32", "0=000", permute, NULL},
    {NULL, NULL, NULL, NULL},
};
