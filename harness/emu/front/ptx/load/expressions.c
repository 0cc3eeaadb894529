/* Literals, and the constant expressions that inline PTX writes, as in `(0xF0 & 0xCC) | 0xAA`. */
#include "emu/front/ptx/load/parser.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>

typedef union {
  uint64_t bits;
  double f64;
  float f32;
} real;

/* The program that is checked may have chosen a locale with a decimal comma. */
static double read_decimal(ptx_parser *parser, const char *text, char **end) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain)
    ptx_refuse(parser, "out of memory");
  const double value = strtod_l(text, end, plain);
  freelocale(plain);
  return value;
}

ptx_number ptx_parse_literal(ptx_parser *parser) {
  const ptx_name text = parser->token.text;
  if (parser->token.kind != PTX_NUMBER)
    ptx_refuse_token(parser, "a number");
  const int radix = text.length > 2 && text.at[0] == '0' ? text.at[1] | 32 : 0;
  ptx_number number = {PTX_INTEGER, 0};
  char *end;
  errno = 0;
  if (radix == 'f' || radix == 'd') {
    number = (ptx_number){radix == 'f' ? PTX_SINGLE : PTX_DOUBLE, strtoull(text.at + 2, &end, 16)};
    if (text.length != (radix == 'f' ? 10U : 18U))
      ptx_refuse_token(parser, "a float with all its hexadecimal digits");
  } else {
    number.bits = radix == 'b' ? strtoull(text.at + 2, &end, 2) : strtoull(text.at, &end, 0);
    if (*end == '.' || (*end | 32) == 'e')
      number = (ptx_number){PTX_DOUBLE, (real){.f64 = read_decimal(parser, text.at, &end)}.bits};
    else if (errno)
      ptx_refuse_token(parser, "a number of at most 64 bits");
    else
      end += *end == 'U';
  }
  if (end != text.at + text.length)
    ptx_refuse_token(parser, "a number");
  ptx_advance(parser);
  return number;
}

static uint64_t integer(ptx_parser *parser, ptx_number number) {
  if (number.kind != PTX_INTEGER)
    ptx_refuse(parser, "expected an integer, not a float");
  return number.bits;
}

static ptx_number parse_unary(ptx_parser *parser) {
  const int kind = parser->token.kind;
  if (ptx_accept_word(parser, "WARP_SZ"))
    return (ptx_number){PTX_INTEGER, PTX_LANES};
  if (kind != '(' && kind != '-' && kind != '+' && kind != '~' && kind != '!')
    return ptx_parse_literal(parser);
  ptx_nest(parser);
  ptx_advance(parser);
  ptx_number number = kind == '(' ? ptx_parse_expression(parser) : parse_unary(parser);
  parser->nesting--;
  if (kind == '(')
    ptx_expect(parser, ')');
  else if (kind == '-' && number.kind != PTX_INTEGER)
    number.bits ^= UINT64_C(1) << (number.kind == PTX_SINGLE ? 31 : 63);
  else if (kind == '-')
    number.bits = -number.bits;
  else if (kind != '+')
    number.bits = kind == '~' ? ~integer(parser, number) : !integer(parser, number);
  return number;
}

/* How tightly the current token binds as a binary operator; 0 if it is none. */
static int precedence(const ptx_parser *parser) {
  switch (parser->token.kind) {
  case '|':
    return 1;
  case '^':
    return 2;
  case '&':
    return 3;
  case '<':
  case '>':
    return *parser->next.at == parser->token.kind ? 4 : 0;
  case '+':
  case '-':
    return 5;
  case '*':
  case '/':
    return 6;
  default:
    return 0;
  }
}

static uint64_t apply(ptx_parser *parser, int operation, uint64_t a, uint64_t b) {
  switch (operation) {
  case '|':
    return a | b;
  case '^':
    return a ^ b;
  case '&':
    return a & b;
  case '+':
    return a + b;
  case '-':
    return a - b;
  case '*':
    return a * b;
  case '<':
    return b < 64 ? a << b : 0;
  default:
    /* For these two, the result would depend on whether the operands count as signed. */
    if ((a | b) >> 63 || (operation == '/' && !b))
      ptx_refuse(parser, "a constant is divided by zero, or is negative and shifted or divided");
    return operation == '/' ? a / b : b < 64 ? a >> b : 0;
  }
}

static ptx_number parse_binary(ptx_parser *parser, int weakest) {
  ptx_number left = parse_unary(parser);
  for (int binds; (binds = precedence(parser)) >= weakest;) {
    const int operation = parser->token.kind;
    ptx_advance(parser);
    if (operation == '<' || operation == '>')
      ptx_advance(parser);
    const uint64_t right = integer(parser, parse_binary(parser, binds + 1));
    left.bits = apply(parser, operation, integer(parser, left), right);
  }
  return left;
}

ptx_number ptx_parse_expression(ptx_parser *parser) { return parse_binary(parser, 1); }

uint32_t ptx_parse_count(ptx_parser *parser, uint32_t most) {
  const ptx_token token = parser->token;
  const uint64_t count = integer(parser, ptx_parse_literal(parser));
  if (count > most) {
    parser->token = token;
    ptx_refuse(parser, "%llu is more than the limit of %u", (unsigned long long)count, most);
  }
  return (uint32_t)count;
}

int64_t ptx_parse_offset(ptx_parser *parser) {
  if (parser->token.kind != '+' && parser->token.kind != '-')
    return 0;
  return (int64_t)integer(parser, ptx_parse_expression(parser));
}

uint64_t ptx_number_as(ptx_number number, ptx_type type) {
  real value = {number.bits};
  if (type == PTX_PRED)
    return number.bits != 0;
  if (type == PTX_F64 && number.kind != PTX_DOUBLE)
    value.f64 = number.kind == PTX_SINGLE ? (double)value.f32 : (double)(int64_t)number.bits;
  else if (type == PTX_F32 && number.kind == PTX_INTEGER)
    value.f32 = (float)(int64_t)number.bits;
  else if (number.kind == PTX_DOUBLE && ptx_type_bits(type) == 32)
    value.f32 = (float)value.f64;
  return value.bits & ptx_low_bits(ptx_type_bits(type));
}
