/* Branches, calls, and the ends of a function or a thread. */
#include "emu/front/ptx/load/body.h"

/* Emits a branch, whose label is resolved once the whole function is read. */
static bool emit_branch(ptx_body *body, ptx_op op, const ptx_value *label) {
  ptx_take(&body->statement, "uni");
  if (!label || !label->name.length)
    return false;
  ptx_emit(body, (ptx_instruction){.op = (uint8_t)op});
  const ptx_label_use use = {
      {.name = label->name, .scope = body->scope, .instruction = body->code.count - 1},
      body->parser->token.start};
  PTX_APPEND(body->parser, body->label_uses, use);
  return true;
}

static bool decode_bra(ptx_body *body) {
  return body->statement.operand_count == 1 &&
         emit_branch(body, PTX_OP_BRANCH, ptx_plain(&body->statement, 0));
}

static bool decode_brx(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  if (!ptx_take(statement, "idx") || statement->operand_count != 2 || !ptx_plain(statement, 0))
    return false;
  ptx_add_source(body, ptx_plain(statement, 0), PTX_U32);
  return emit_branch(body, PTX_OP_BRANCH_INDEXED, ptx_plain(statement, 1));
}

/* Reads `(a, b)` if that is the next operand. False unless each is a `.param` of this function. */
static bool take_parameters(ptx_body *body, uint32_t *next, const ptx_parameter **list,
                            uint32_t *count) {
  const ptx_operand *operand = &body->statement.operands[*next];
  if (*next == body->statement.operand_count || operand->form != PTX_PARENTHESES)
    return true;
  ptx_parameter *extents = PTX_KEPT(body->parser, operand->count, ptx_parameter);
  for (uint32_t i = 0; i < operand->count; i++) {
    const ptx_value *value = &operand->values[i];
    if (value->kind != PTX_IS_FRAME || value->declared->segment != PTX_CALL_PARAMETERS) {
      body->statement.lacks = "calls that pass anything but .param variables";
      return false;
    }
    extents[i] = value->declared->extent;
  }
  *list = extents;
  *count = operand->count;
  ++*next;
  return true;
}

static bool decode_call(ptx_body *body) {
  ptx_instruction instruction = {.op = PTX_OP_CALL};
  ptx_call *call = &instruction.call;
  uint32_t next = 0;
  ptx_take(&body->statement, "uni");
  if (!take_parameters(body, &next, &call->results, &call->result_count))
    return false;
  const ptx_value *callee = ptx_plain(&body->statement, next++);
  if (!callee || !take_parameters(body, &next, &call->arguments, &call->argument_count))
    return false;
  if (callee->kind == PTX_IS_SYMBOL && callee->symbol->space == PTX_CODE)
    ptx_note_reference(body, call->callee = callee->symbol);
  else {
    ptx_add_source(body, callee, PTX_U64);
    body->function->calls_indirectly = true;
  }
  return ptx_emit(body, instruction);
}

static bool decode_end(ptx_body *body) {
  const ptx_name opcode = body->statement.opcode;
  const ptx_op op = ptx_is(opcode, "ret")    ? PTX_OP_RETURN
                    : ptx_is(opcode, "exit") ? PTX_OP_EXIT
                                             : PTX_OP_TRAP;
  ptx_take(&body->statement, "uni");
  return !body->statement.operand_count && ptx_emit(body, (ptx_instruction){.op = (uint8_t)op});
}

/* It only counts an event for a profiler. */
static bool decode_pmevent(ptx_body *body) { return body->statement.operand_count == 1; }

const ptx_opcode ptx_control_opcodes[] = {
    {"bra", decode_bra},   {"brx", decode_brx},         {"call", decode_call},
    {"ret", decode_end},   {"exit", decode_end},        {"trap", decode_end},
    {"brkpt", decode_end}, {"pmevent", decode_pmevent}, {NULL, NULL}};
