/* Integer arithmetic. */
#include "emu/front/ptx/arith/rules.h"

#include <stddef.h>

static ptx_wide number(const ptx_arith *self, uint64_t word) {
  return ptx_integer(self->type, word);
}

static uint64_t finish(const ptx_arith *self, ptx_wide value) {
  if (ptx_has(self, PTX_SAT))
    value = ptx_saturate(self->type, value);
  return ptx_has(self, PTX_RELU) && value < 0 ? 0 : (uint64_t)value;
}

/* The half of the product that the form asks for. A wide form's whole product is the low one. */
static uint64_t product(const ptx_arith *self, uint64_t a, uint64_t b) {
  ptx_uwide whole = (ptx_uwide)number(self, a) * (ptx_uwide)number(self, b);
  return (uint64_t)(ptx_has(self, PTX_HIGH) ? whole >> ptx_types[self->type].bits : whole);
}

static uint64_t product24(const ptx_arith *self, uint64_t a, uint64_t b) {
  bool is_signed = ptx_type_is_signed(self->type);
  ptx_wide whole = ptx_extend(a, 24, is_signed) * ptx_extend(b, 24, is_signed);
  return (uint64_t)(ptx_has(self, PTX_HIGH) ? whole >> 16 : whole);
}

static uint64_t sum(const ptx_arith *self, uint64_t a, uint64_t b) {
  return ptx_has(self, PTX_SAT) ? finish(self, number(self, a) + number(self, b)) : a + b;
}

static PTX_LANE(add) { return sum(self, a, b); }
static PTX_LANE(subtract) { return finish(self, number(self, a) - number(self, b)); }
static PTX_LANE(multiply) { return product(self, a, b); }
static PTX_LANE(multiply_add) { return sum(self, product(self, a, b), c); }
static PTX_LANE(multiply24) { return product24(self, a, b); }
static PTX_LANE(multiply_add24) { return sum(self, product24(self, a, b), c); }
static PTX_LANE(negate) { return -a; }
static PTX_LANE(absolute) { return number(self, a) < 0 ? -a : a; }
static PTX_LANE(minimum) {
  return finish(self, number(self, number(self, a) < number(self, b) ? a : b));
}
static PTX_LANE(maximum) {
  return finish(self, number(self, number(self, a) > number(self, b) ? a : b));
}
static PTX_LANE(add_distance) { return c + (number(self, a) < number(self, b) ? b - a : a - b); }

/* The ISA leaves division by zero to the machine. An H100 sets every bit of both results. */
static PTX_LANE(divide) { return b ? (uint64_t)(number(self, a) / number(self, b)) : UINT64_MAX; }
static PTX_LANE(remainder_of) {
  return b ? (uint64_t)(number(self, a) % number(self, b)) : UINT64_MAX;
}

/* Adds to c the products of a's `count` parts with as many of b's bytes. */
static uint64_t dot(const ptx_arith *self, uint64_t a, uint64_t b, uint64_t c, unsigned count) {
  unsigned bits = 32 / count;
  for (unsigned i = 0; i < count; i++, a >>= bits, b >>= 8)
    c += (uint64_t)(ptx_extend(a, bits, self->type == PTX_S32) *
                    ptx_extend(b, 8, self->from == PTX_S32));
  return c;
}

static PTX_LANE(dot4) { return dot(self, a, b, c, 4); }
static PTX_LANE(dot2) { return dot(self, a, ptx_has(self, PTX_HIGH) ? b >> 16 : b, c, 2); }

/* The carry flag is the adder's own: after a subtraction it is set if there was no borrow. Programs
 * can see that, by following sub.cc with addc. */
typedef enum { FROM_FLAG, ZERO, ONE } carry_in;

static void run_carrying(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows,
                         uint64_t invert, carry_in in) {
  bool multiplies = self->sources == 3;
  PTX_EACH_LANE (i, lanes) {
    uint64_t a = multiplies ? product(self, rows->s[0][i], rows->s[1][i]) : rows->s[0][i];
    uint64_t b = rows->s[multiplies ? 2 : 1][i] ^ invert;
    uint64_t carry = in == FROM_FLAG ? rows->carry[i] : in == ONE;
    ptx_uwide total = (ptx_uwide)(a & self->mask) + (b & self->mask) + carry;
    rows->d[0][i] = (uint64_t)total & self->mask;
    if (ptx_has(self, PTX_CARRY_OUT))
      rows->carry[i] = total > self->mask;
  }
}

#define CARRYING(name, invert, in)                                                                 \
  static void name(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {            \
    run_carrying(self, lanes, rows, invert, in);                                                   \
  }
CARRYING(start_sum, 0, ZERO)
CARRYING(continue_sum, 0, FROM_FLAG)
CARRYING(start_difference, UINT64_MAX, ONE)
CARRYING(continue_difference, UINT64_MAX, FROM_FLAG)

#define LONG "u32|s32|u64|s64"

const ptx_rule ptx_integer_rules[] = {
    {"add " PTX_INTEGERS "|u16x2|s16x2", "0=00", add, NULL},
    {"add sat s32", "0=00", add, NULL},
    {"sub " PTX_INTEGERS, "0=00", subtract, NULL},
    {"sub sat s32", "0=00", subtract, NULL},
    {"mul lo|hi " PTX_INTEGERS, "0=00", multiply, NULL},
    {"mul wide u16|s16|u32|s32", "w=00", multiply, NULL},
    {"mad lo|hi " PTX_INTEGERS, "0=000", multiply_add, NULL},
    {"mad hi sat s32", "0=000", multiply_add, NULL},
    {"mad wide u16|s16|u32|s32", "w=00w", multiply_add, NULL},
    {"mul24 lo|hi u32|s32", "0=00", multiply24, NULL},
    {"mad24 lo|hi u32|s32", "0=000", multiply_add24, NULL},
    {"mad24 hi sat s32", "0=000", multiply_add24, NULL},
    {"sad " PTX_INTEGERS, "0=000", add_distance, NULL},
    {"div " PTX_INTEGERS, "0=00", divide, NULL},
    {"rem " PTX_INTEGERS, "0=00", remainder_of, NULL},
    {"abs " PTX_SIGNEDS, "0=0", absolute, NULL},
    {"neg " PTX_SIGNEDS, "0=0", negate, NULL},
    {"min " PTX_INTEGERS "|u16x2|s16x2", "0=00", minimum, NULL},
    {"min relu s32|s16x2", "0=00", minimum, NULL},
    {"max " PTX_INTEGERS "|u16x2|s16x2", "0=00", maximum, NULL},
    {"max relu s32|s16x2", "0=00", maximum, NULL},
    {"dp4a u32|s32 u32|s32", "b=01b", dot4, NULL},
    {"dp2a lo|hi u32|s32 u32|s32", "b=01b", dot2, NULL},
    {"add cc " LONG, "0=00", NULL, start_sum},
    {"addc cc? " LONG, "0=00", NULL, continue_sum},
    {"sub cc " LONG, "0=00", NULL, start_difference},
    {"subc cc? " LONG, "0=00", NULL, continue_difference},
    {"mad lo|hi cc " LONG, "0=000", NULL, start_sum},
    {"madc lo|hi cc? " LONG, "0=000", NULL, continue_sum},
    {NULL, NULL, NULL, NULL},
};
