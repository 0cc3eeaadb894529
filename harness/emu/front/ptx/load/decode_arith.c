/* Hands register-to-register instructions to arith/. */
#include "emu/front/ptx/load/body.h"

static ptx_dependence dependence_of(const ptx_statement *statement, const ptx_arith *arith) {
  if (ptx_is(statement->opcode, "selp"))
    return PTX_SELECTS;
  if (ptx_is(statement->opcode, "and"))
    return PTX_ZERO_DECIDES;
  return ptx_is(statement->opcode, "or") && arith->source_types[0] == PTX_PRED ? PTX_TRUE_DECIDES
                                                                               : PTX_USES_ALL;
}

static const char *selector_of(const ptx_value *value) {
  return value->kind == PTX_IS_REGISTER && value->selector[0] ? value->selector : NULL;
}

/* The first `destinations` of the values are written, and the rest read. */
static bool emit_arith(ptx_body *body, const char *spelling, const ptx_value *values,
                       uint32_t destinations, uint32_t sources) {
  ptx_statement *statement = &body->statement;
  if (!destinations || destinations > PTX_ARITH_DESTINATIONS || sources > PTX_ARITH_SOURCES)
    return false;
  ptx_arith_syntax syntax = {.destinations = destinations,
                             .sources = sources,
                             .destination_bits = values->bits,
                             .destination_selector = selector_of(values)};
  for (uint32_t i = 0; i < sources; i++) {
    syntax.negated |= (unsigned)values[destinations + i].negated << i;
    if (i < PTX_COUNT(syntax.source_selectors))
      syntax.source_selectors[i] = selector_of(&values[destinations + i]);
  }
  ptx_instruction instruction = {.op = PTX_OP_ARITH};
  if (!ptx_arith_decode(spelling, &syntax, &instruction.arith))
    return false;
  for (uint32_t i = 0; i < destinations; i++)
    ptx_add_destination(body, &values[i]);
  for (uint32_t i = 0; i < sources; i++)
    ptx_add_source(body, &values[destinations + i], instruction.arith.source_types[i]);
  instruction.dependence = (uint8_t)dependence_of(statement, &instruction.arith);
  instruction.compares = ptx_is(statement->opcode, "setp") || ptx_is(statement->opcode, "set");
  statement->taken = (uint32_t)ptx_low_bits(statement->modifier_count);
  return ptx_emit(body, instruction);
}

/* A b128 register is two rows, so a move of one is two moves of 64 bits, each of which may pack or
 * unpack. */
static bool decode_wide_move(ptx_body *body) {
  const ptx_operand *to = &body->statement.operands[0], *from = to + 1;
  if (body->statement.operand_count != 2 || (to->count != 2 && to->count != 4) ||
      (from->count != 2 && from->count != 4))
    return false;
  const size_t destinations = to->count / 2, sources = from->count / 2;
  for (size_t half = 0; half < 2; half++) {
    ptx_value values[4];
    memcpy(values, to->values + half * destinations, destinations * sizeof *values);
    memcpy(values + destinations, from->values + half * sources, sources * sizeof *values);
    if (!emit_arith(body, "mov.b64", values, (uint32_t)destinations, (uint32_t)sources))
      return false;
  }
  return true;
}

bool ptx_decode_arith(ptx_body *body) {
  const ptx_statement *statement = &body->statement;
  if (!strcmp(statement->spelling, "mov.b128"))
    return decode_wide_move(body);
  for (uint32_t i = 0; i < statement->operand_count; i++)
    if (statement->operands[i].form == PTX_ADDRESS)
      return false;
  const uint32_t destinations = statement->operand_count ? statement->operands[0].count : 0;
  if (!emit_arith(body, statement->spelling, body->values.at, destinations,
                  body->values.count - destinations))
    return false;
  ptx_note_fusable(body);
  return true;
}
