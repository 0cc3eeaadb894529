/* Reads an instruction's text, whatever its opcode: the guard, the modifiers and the operands. */
#include "emu/front/ptx/load/body.h"

#include <stdio.h>

/* Whether `name` is the declared one, or one of its range. */
static bool declares(const ptx_declared *declared, ptx_name name, uint32_t *index) {
  const uint32_t stem = declared->name.length;
  *index = 0;
  if (!declared->range)
    return ptx_same(declared->name, name);
  if (name.length <= stem || memcmp(name.at, declared->name.at, stem) != 0)
    return false;
  for (uint32_t i = stem; i < name.length; i++) {
    const uint32_t digit = (uint32_t)(name.at[i] - '0');
    if (digit > 9 || (*index = *index * 10 + digit) >= declared->range)
      return false;
  }
  return true;
}

static ptx_value look_up(const ptx_body *body, ptx_name name) {
  ptx_value value = {.name = name};
  for (uint32_t i = body->names.count, index; i-- > 0;) {
    const ptx_declared *declared = &body->names.at[i];
    if (!declares(declared, name, &index))
      continue;
    value.kind = declared->space == PTX_REGISTER ? PTX_IS_REGISTER
                 : declared->shared              ? PTX_IS_SYMBOL
                                                 : PTX_IS_FRAME;
    value.declared = declared;
    value.symbol = declared->shared;
    value.row = 2 * (declared->first_row + index * declared->rows_each);
    value.bits = declared->bits;
    return value;
  }
  value.symbol = ptx_find_symbol(body->parser->unit, name);
  value.kind = value.symbol ? PTX_IS_SYMBOL : PTX_IS_NAME;
  return value;
}

void ptx_parse_guard(ptx_body *body) {
  ptx_parser *parser = body->parser;
  ptx_statement *statement = &body->statement;
  statement->guard = PTX_NO_ROW;
  statement->negated = false;
  if (!ptx_accept(parser, '@'))
    return;
  statement->negated = ptx_accept(parser, '!');
  const ptx_value guard = look_up(body, parser->token.text);
  if (guard.kind != PTX_IS_REGISTER || guard.bits != ptx_type_bits(PTX_PRED))
    ptx_refuse_token(parser, "a predicate register");
  statement->guard = guard.row;
  ptx_advance(parser);
}

/* A vector register stands for all its elements, unless a selector picks one. */
static void add_register(ptx_body *body, ptx_value value) {
  static const char elements[] = "xyzwrgba";
  const uint32_t rows = value.declared->rows_each;
  const char *element =
      rows > 1 && strlen(value.selector) == 1 ? strchr(elements, value.selector[0]) : NULL;
  if (element && (uint32_t)(element - elements) % 4 < rows) {
    value.row += 2 * ((uint32_t)(element - elements) % 4);
    value.selector[0] = 0;
    PTX_APPEND(body->parser, body->values, value);
    return;
  }
  for (uint32_t i = 0; i < rows; i++, value.row += 2)
    PTX_APPEND(body->parser, body->values, value);
}

static void parse_value(ptx_body *body) {
  ptx_parser *parser = body->parser;
  const ptx_position start = parser->token.start;
  const bool negated = ptx_accept(parser, '!') || ptx_accept(parser, '-');
  if (parser->token.kind != PTX_WORD || ptx_is(parser->token.text, "WARP_SZ")) {
    ptx_seek(parser, parser->unit, start);
    const ptx_value value = {.kind = PTX_IS_NUMBER, .number = ptx_parse_expression(parser)};
    PTX_APPEND(parser, body->values, value);
    return;
  }
  ptx_value value = look_up(body, ptx_advance(parser));
  value.negated = negated;
  if (parser->token.kind == PTX_DIRECTIVE) {
    const ptx_name selector = ptx_advance(parser);
    snprintf(value.selector, sizeof value.selector, "%.*s", (int)selector.length, selector.at);
  }
  value.offset = ptx_parse_offset(parser);
  if (value.kind == PTX_IS_REGISTER)
    add_register(body, value);
  else
    PTX_APPEND(parser, body->values, value);
}

static bool opens_list(const ptx_body *body) {
  const int kind = body->parser->token.kind;
  return kind == '{' || kind == '[' || (kind == '(' && ptx_is(body->statement.opcode, "call"));
}

static ptx_form parse_values(ptx_body *body) {
  ptx_parser *parser = body->parser;
  const uint32_t first = body->values.count;
  ptx_form form = PTX_PLAIN;
  if (opens_list(body)) {
    const int open = parser->token.kind, close = open == '{' ? '}' : open == '[' ? ']' : ')';
    form = open == '{' ? PTX_VECTOR : open == '[' ? PTX_ADDRESS : PTX_PARENTHESES;
    ptx_nest(parser);
    ptx_advance(parser);
    if (parser->token.kind != close)
      do
        parse_values(body);
      while (ptx_accept(parser, ','));
    ptx_expect(parser, close);
    parser->nesting--;
    if (form == PTX_ADDRESS)
      ptx_accept_directive(parser, "unified");
  } else {
    parse_value(body);
    form = body->values.count > first + 1 ? PTX_VECTOR : PTX_PLAIN;
  }
  if (!ptx_accept(parser, '|'))
    return form;
  parse_value(body);
  return PTX_PAIR;
}

static void spell(ptx_body *body, size_t *length, ptx_name part) {
  ptx_statement *statement = &body->statement;
  if (*length + part.length + 2 > sizeof statement->spelling ||
      statement->modifier_count == PTX_MAX_MODIFIERS)
    ptx_refuse(body->parser, "an instruction's name is too long");
  if (*length)
    statement->spelling[(*length)++] = '.';
  memcpy(statement->spelling + *length, part.at, part.length);
  statement->spelling[ *length += part.length] = 0;
}

void ptx_parse_statement(ptx_body *body, ptx_name opcode) {
  ptx_parser *parser = body->parser;
  ptx_statement *statement = &body->statement;
  statement->opcode = opcode;
  statement->modifier_count = statement->taken = statement->operand_count = body->values.count = 0;
  statement->destination_count = statement->source_count = 0;
  statement->lacks = NULL;
  size_t length = 0;
  spell(body, &length, opcode);
  while (parser->token.kind == PTX_DIRECTIVE) {
    spell(body, &length, parser->token.text);
    statement->modifiers[statement->modifier_count++] = ptx_advance(parser);
  }
  if (parser->token.kind != ';')
    do {
      if (statement->operand_count == PTX_MAX_OPERANDS)
        ptx_refuse(parser, "an instruction has more than %d operands", PTX_MAX_OPERANDS);
      ptx_operand *operand = &statement->operands[statement->operand_count++];
      operand->first = body->values.count;
      operand->form = parse_values(body);
      operand->count = body->values.count - operand->first;
    } while (ptx_accept(parser, ','));
  for (uint32_t i = 0; i < statement->operand_count; i++) {
    ptx_operand *operand = &statement->operands[i];
    operand->values = operand->count ? &body->values.at[operand->first] : NULL;
  }
  /* The semicolon stays, so that a decoder's refusal has this statement's line. */
  if (parser->token.kind != ';')
    ptx_refuse_token(parser, "';'");
}

bool ptx_take(ptx_statement *statement, const char *modifier) {
  for (uint32_t i = 0; i < statement->modifier_count; i++)
    if (!(statement->taken >> i & 1) && ptx_is(statement->modifiers[i], modifier)) {
      statement->taken |= 1U << i;
      return true;
    }
  return false;
}

int ptx_take_among(ptx_statement *statement, const char *const *modifiers, size_t count,
                   int otherwise) {
  for (size_t i = 0; i < count; i++)
    if (modifiers[i] && ptx_take(statement, modifiers[i]))
      return (int)i;
  return otherwise;
}

ptx_type ptx_take_type(ptx_statement *statement) {
  for (uint32_t i = 0; i < statement->modifier_count; i++) {
    const ptx_type type =
        ptx_type_named(statement->modifiers[i].at, statement->modifiers[i].length);
    if (type && !(statement->taken >> i & 1)) {
      statement->taken |= 1U << i;
      return type;
    }
  }
  return PTX_NO_TYPE;
}

const ptx_value *ptx_plain(const ptx_statement *statement, uint32_t operand) {
  return operand < statement->operand_count && statement->operands[operand].form == PTX_PLAIN
             ? statement->operands[operand].values
             : NULL;
}
