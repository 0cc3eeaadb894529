/* Turns operands into rows, and appends instructions. An operand whose value is known only at run
 * time, such as `%tid.x` or a local variable's address, gets an instruction of its own first. */
#include "emu/front/ptx/load/body.h"

#include <stdio.h>

static const struct {
  const char *name;
  uint8_t which;
} specials[] = {{"%tid", PTX_TID},
                {"%ntid", PTX_NTID},
                {"%ctaid", PTX_CTAID},
                {"%nctaid", PTX_NCTAID},
                {"%laneid", PTX_LANEID},
                {"%warpid", PTX_WARPID},
                {"%nwarpid", PTX_NWARPID},
                {"%smid", PTX_SMID},
                {"%nsmid", PTX_NSMID},
                {"%gridid", PTX_GRIDID},
                {"%envreg1", PTX_WORKSPACE_HIGH},
                {"%envreg2", PTX_WORKSPACE_LOW},
                {"%lanemask_eq", PTX_LANEMASK_EQ},
                {"%lanemask_le", PTX_LANEMASK_LE},
                {"%lanemask_lt", PTX_LANEMASK_LT},
                {"%lanemask_ge", PTX_LANEMASK_GE},
                {"%lanemask_gt", PTX_LANEMASK_GT},
                {"%clock", PTX_CLOCK},
                {"%clock_hi", PTX_CLOCK_HIGH},
                {"%clock64", PTX_CLOCK64},
                {"%globaltimer_lo", PTX_CLOCK},
                {"%globaltimer_hi", PTX_CLOCK_HIGH},
                {"%globaltimer", PTX_CLOCK64},
                {"%dynamic_smem_size", PTX_DYNAMIC_SHARED},
                {"%total_smem_size", PTX_TOTAL_SHARED}};

/* The features that a refusal names, by a part of an instruction's or a register's name. */
static const struct {
  const char *part, *feature;
} features[] = {{"cluster", "clusters"},
                {"mapa", "clusters"},
                {"getctarank", "clusters"},
                {"tensor", "tensor maps"},
                {"wgmma", "warpgroup matrix instructions"},
                {"mma.sp", "sparse matrices"},
                {"reduce.async", "asynchronous reductions"},
                {"tex.", "textures"},
                {"tld4", "textures"},
                {"txq", "textures"},
                {"suld", "surfaces"},
                {"sust", "surfaces"},
                {"sured", "surfaces"},
                {"suq", "surfaces"}};

static const char *describe_lack(ptx_body *body, const char *kind, ptx_name name) {
  char text[224];
  int length = snprintf(text, sizeof text, "the PTX %s %.*s", kind,
                        (int)(name.length < 160 ? name.length : 160), name.at);
  for (size_t i = 0; i < PTX_COUNT(features); i++)
    if (strstr(text, features[i].part)) {
      snprintf(text + length, sizeof text - (size_t)length, " (%s)", features[i].feature);
      break;
    }
  return ptx_keep_name(body->parser, ptx_name_of(text));
}

uint32_t ptx_new_rows(ptx_body *body, uint64_t count) {
  if (body->register_count + count > PTX_MAX_REGISTERS)
    ptx_refuse(body->parser, "a function has more than %d registers", PTX_MAX_REGISTERS);
  body->register_count += (uint32_t)count;
  return body->register_count - (uint32_t)count;
}

static ptx_row constant_row(ptx_body *body, uint64_t bits) {
  uint32_t *recent = &body->recent_constants[(bits * UINT64_C(0x9E3779B97F4A7C15) >> 32) %
                                             PTX_COUNT(body->recent_constants)];
  if (*recent >= body->constants.count || body->constants.at[*recent] != bits) {
    *recent = body->constants.count;
    PTX_APPEND(body->parser, body->constants, bits);
  }
  return 2 * *recent + 1;
}

static void append(ptx_body *body, ptx_instruction instruction) {
  if (body->code.count == PTX_MAX_INSTRUCTIONS)
    ptx_refuse(body->parser, "a function has more than %d instructions", PTX_MAX_INSTRUCTIONS);
  instruction.location = body->location;
  PTX_APPEND(body->parser, body->code, instruction);
}

void ptx_emit_synthetic(ptx_body *body, ptx_instruction instruction) {
  instruction.synthetic = true;
  instruction.guard = PTX_NO_ROW;
  append(body, instruction);
}

/* A new register, which `instruction` fills. */
static ptx_row computed_row(ptx_body *body, ptx_instruction instruction) {
  instruction.destinations = 1;
  instruction.rows = PTX_KEPT(body->parser, 1, ptx_row);
  instruction.rows[0] = 2 * ptx_new_rows(body, 1);
  ptx_emit_synthetic(body, instruction);
  return instruction.rows[0];
}

static ptx_row lacking(ptx_body *body, const ptx_value *value) {
  body->statement.lacks = value->kind == PTX_IS_NUMBER
                              ? "a number as an instruction's destination"
                              : describe_lack(body, "operand", value->name);
  return constant_row(body, 0);
}

/* Cooperative groups keep the state of their tiles of several warps here. */
static ptx_row reserved_shared_row(ptx_body *body) {
  const ptx_declaration scratch = {.space = PTX_SHARED,
                                   .type = PTX_B8,
                                   .alignment = 16,
                                   .name = ptx_name_of("scratch of cooperative groups"),
                                   .bytes = 288};
  ptx_symbol **symbol = &body->parser->module->reserved_shared;
  if (!*symbol)
    *symbol = ptx_new_symbol(body->parser, &scratch);
  (*symbol)->reserved = true;
  ptx_note_reference(body, *symbol);
  return computed_row(body,
                      (ptx_instruction){.op = PTX_OP_SHARED_ADDRESS, .address.symbol = *symbol});
}

static ptx_row special_row(ptx_body *body, const ptx_value *value) {
  if (ptx_is(value->name, "%reserved_smem_offset_1"))
    return reserved_shared_row(body);
  for (size_t i = 0; i < PTX_COUNT(specials); i++) {
    const bool vector = specials[i].which <= PTX_NCTAID;
    const uint8_t dimension = vector ? (uint8_t)(value->selector[0] - 'x') : 0;
    if (ptx_is(value->name, specials[i].name) && dimension < 3 && !value->selector[vector])
      return computed_row(
          body, (ptx_instruction){.op = PTX_OP_SPECIAL, .special = {specials[i].which, dimension}});
  }
  return lacking(body, value);
}

void ptx_note_reference(ptx_body *body, const ptx_symbol *symbol) {
  ptx_function *function = body->function;
  const uint32_t count = function->references.count;
  if (!count || function->references.at[count - 1] != symbol)
    PTX_APPEND_KEPT(body->parser, function->references, symbol);
}

/* The address of a variable or a function, in its own space. */
static ptx_row address_row(ptx_body *body, const ptx_value *value, uint64_t offset, bool generic) {
  if (value->kind == PTX_IS_FRAME) {
    offset += ptx_local_address(value->declared->segment, value->declared->extent.offset);
    return computed_row(body,
                        (ptx_instruction){.op = PTX_OP_FRAME_ADDRESS,
                                          .address = {.offset = offset, .to_generic = generic}});
  }
  const ptx_symbol *symbol = value->symbol;
  if (symbol->space == PTX_SHARED || symbol->space == PTX_CODE)
    ptx_note_reference(body, symbol);
  if (symbol->space != PTX_SHARED)
    return constant_row(body, ptx_symbol_address(symbol) + offset);
  if (!symbol->defined && !symbol->dynamic)
    return lacking(body, value);
  return computed_row(body, (ptx_instruction){.op = PTX_OP_SHARED_ADDRESS,
                                              .address = {symbol, offset, .to_generic = generic}});
}

static void add_row(ptx_body *body, ptx_row *rows, uint8_t *count, ptx_row row) {
  if (*count == PTX_MAX_ROWS)
    ptx_refuse(body->parser, "an instruction has too many operands");
  rows[(*count)++] = row;
}

static void add_source_row(ptx_body *body, ptx_row row) {
  add_row(body, body->statement.sources, &body->statement.source_count, row);
}

void ptx_add_destination(ptx_body *body, const ptx_value *value) {
  const bool sink = !value || (value->kind == PTX_IS_NAME && ptx_is(value->name, "_"));
  add_row(body, body->statement.destinations, &body->statement.destination_count,
          sink                                               ? 2 * ptx_new_rows(body, 1)
          : value->kind == PTX_IS_REGISTER && !value->offset ? value->row
                                                             : lacking(body, value));
}

void ptx_add_constant(ptx_body *body, uint64_t bits) {
  add_source_row(body, constant_row(body, bits));
}

void ptx_add_source(ptx_body *body, const ptx_value *value, ptx_type type) {
  if (!value || value->kind == PTX_IS_NUMBER)
    ptx_add_constant(body, value ? ptx_number_as(value->number, type) : 0);
  else if (value->kind == PTX_IS_SYMBOL || value->kind == PTX_IS_FRAME)
    add_source_row(body, address_row(body, value, (uint64_t)value->offset, false));
  else if (value->offset)
    add_source_row(body, lacking(body, value));
  else
    add_source_row(body, value->kind == PTX_IS_REGISTER ? value->row : special_row(body, value));
}

int64_t ptx_add_address(ptx_body *body, const ptx_value *value, ptx_space space) {
  if (value->kind == PTX_IS_FRAME && space != PTX_GENERIC)
    ptx_add_constant(body,
                     ptx_local_address(value->declared->segment, value->declared->extent.offset));
  else if (value->kind == PTX_IS_SYMBOL || value->kind == PTX_IS_FRAME)
    add_source_row(body, address_row(body, value, 0, space == PTX_GENERIC));
  else if (value->kind == PTX_IS_NUMBER)
    ptx_add_constant(body, value->number.bits);
  else
    add_source_row(body, value->kind == PTX_IS_REGISTER ? value->row : lacking(body, value));
  return value->offset;
}

static void append_guarded(ptx_body *body, ptx_instruction instruction) {
  const ptx_statement *statement = &body->statement;
  const bool branches_around = statement->guard != PTX_NO_ROW && !ptx_takes_guard(instruction.op);
  instruction.guard = branches_around ? PTX_NO_ROW : statement->guard;
  instruction.negated = !branches_around && statement->negated;
  if (!branches_around) {
    append(body, instruction);
    return;
  }
  const bool rejoins = !ptx_ends_block(instruction.op);
  const uint32_t after = body->code.count + 2 + rejoins;
  append(body, (ptx_instruction){.op = PTX_OP_BRANCH,
                                 .synthetic = true,
                                 .guard = statement->guard,
                                 .negated = !statement->negated,
                                 .target = after});
  append(body, instruction);
  if (rejoins)
    ptx_emit_synthetic(body, (ptx_instruction){.op = PTX_OP_BRANCH, .target = after});
}

void ptx_emit_unsupported(ptx_body *body) {
  const ptx_statement *statement = &body->statement;
  const char *lacks = statement->lacks
                          ? statement->lacks
                          : describe_lack(body, "instruction", ptx_name_of(statement->spelling));
  append_guarded(body, (ptx_instruction){.op = PTX_OP_UNSUPPORTED, .lacks = lacks});
}

bool ptx_emit(ptx_body *body, ptx_instruction instruction) {
  ptx_statement *statement = &body->statement;
  const size_t destinations = statement->destination_count, sources = statement->source_count;
  statement->destination_count = statement->source_count = 0;
  if (statement->lacks || statement->taken != ptx_low_bits(statement->modifier_count)) {
    ptx_emit_unsupported(body);
    return true;
  }
  instruction.destinations = (uint8_t)destinations;
  instruction.sources = (uint8_t)sources;
  instruction.rows = PTX_KEPT(body->parser, destinations + sources, ptx_row);
  memcpy(instruction.rows, statement->destinations, destinations * sizeof(ptx_row));
  memcpy(instruction.rows + destinations, statement->sources, sources * sizeof(ptx_row));
  append_guarded(body, instruction);
  return true;
}
