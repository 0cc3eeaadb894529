/* The operands of the matrix instructions. arith/matrix.h reads their modifiers. */
#include "emu/front/ptx/load/body.h"

static bool add_fragment(ptx_body *body, uint32_t index, ptx_fragment fragment, bool written) {
  const ptx_operand *operand = &body->statement.operands[index];
  if (operand->count != fragment.registers ||
      (operand->form != PTX_VECTOR && operand->form != PTX_PLAIN))
    return false;
  const bool is_float = fragment.type == PTX_F32 || fragment.type == PTX_F64;
  for (uint32_t i = 0; i < operand->count; i++)
    if (written)
      ptx_add_destination(body, &operand->values[i]);
    else
      ptx_add_source(body, &operand->values[i], is_float ? fragment.type : PTX_B32);
  return true;
}

static bool emit_matrix(ptx_body *body, ptx_matrix_op matrix) {
  body->statement.taken = (uint32_t)ptx_low_bits(body->statement.modifier_count);
  return ptx_emit(body, (ptx_instruction){.op = PTX_OP_MATRIX, .matrix = matrix});
}

static bool decode_product(ptx_body *body) {
  ptx_mma *mma = PTX_KEPT(body->parser, 1, ptx_mma);
  if (body->statement.operand_count != PTX_MATRICES ||
      !ptx_mma_decode(body->statement.spelling, mma))
    return false;
  for (uint32_t role = 0; role < PTX_MATRICES; role++)
    if (!add_fragment(body, role, mma->fragments[role], role == PTX_MATRIX_D))
      return false;
  return emit_matrix(body, (ptx_matrix_op){.mma = mma});
}

static bool decode_transfer(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  ptx_matrix_transfer *transfer = PTX_KEPT(body->parser, 1, ptx_matrix_transfer);
  if (!ptx_matrix_transfer_decode(statement->spelling, transfer))
    return false;
  const ptx_operand *address = &statement->operands[!transfer->is_store];
  const ptx_value *stride = transfer->is_wmma ? ptx_plain(statement, 2) : NULL;
  if (statement->operand_count != 2U + (stride != NULL) || address->form != PTX_ADDRESS ||
      address->count != 1)
    return false;
  const ptx_space space = ptx_take_space(statement);
  ptx_add_constant(body, (uint64_t)ptx_add_address(body, address->values, space));
  if (stride)
    ptx_add_source(body, stride, PTX_U32);
  else
    ptx_add_constant(body, transfer->default_stride);
  return add_fragment(body, transfer->is_store, transfer->fragment, !transfer->is_store) &&
         emit_matrix(body, (ptx_matrix_op){.transfer = transfer, .space = (uint8_t)space});
}

static bool decode_wmma(ptx_body *body) {
  return ptx_take(&body->statement, "mma") ? decode_product(body) : decode_transfer(body);
}

static bool decode_movmatrix(ptx_body *body) {
  const ptx_fragment tile = {.type = PTX_B16, .registers = 1};
  return !strcmp(body->statement.spelling, "movmatrix.sync.aligned.m8n8.trans.b16") &&
         body->statement.operand_count == 2 && add_fragment(body, 0, tile, true) &&
         add_fragment(body, 1, tile, false) && emit_matrix(body, (ptx_matrix_op){0});
}

const ptx_opcode ptx_matrix_opcodes[] = {
    {"mma", decode_product},       {"wmma", decode_wmma},           {"ldmatrix", decode_transfer},
    {"stmatrix", decode_transfer}, {"movmatrix", decode_movmatrix}, {NULL, NULL}};
