#include "tests/ptx_arith/emulate_matrix.h"

#include "emu/front/ptx/arith/matrix.h"

#include <string.h>

static bool run_mma(const form *f, const ptx_mma *mma, bool in_place, const row *in, row *out) {
  row registers[PTX_MATRICES][PTX_MATRIX_REGISTERS];
  ptx_mma_rows rows;
  for (ptx_matrix_role role = 0; role < PTX_MATRICES; role++) {
    const operand *o = &f->operands[role];
    if (mma->fragments[role].registers != o->rows)
      return false;
    if (!o->written)
      memcpy(registers[role], in[o->first], o->rows * sizeof(row));
    for (unsigned k = 0; k < o->rows; k++)
      rows.registers[role][k] = registers[o->written && in_place ? PTX_MATRIX_C : role][k];
  }
  ptx_mma_run(mma, &rows);
  memcpy(out, registers[in_place ? PTX_MATRIX_C : PTX_MATRIX_D], f->outputs * sizeof(row));
  return true;
}

static bool run_transfer(const form *f, const ptx_matrix_transfer *t, const row *in, row *out) {
  if (t->fragment.registers != f->operands[t->is_store].rows)
    return false;
  size_t stride = f->count == 3 ? (size_t)f->operands[2].literal : t->default_stride;
  size_t line_bytes = stride * ptx_type_bits(t->fragment.type) / 8;
  for (unsigned reg = 0; reg < t->fragment.registers; reg++)
    for (unsigned lane = 0; lane < PTX_LANES; lane++)
      for (unsigned piece = 0; piece < t->pieces; piece++) {
        ptx_piece_place at = ptx_matrix_piece(t, lane, reg, piece);
        size_t in_memory = (t->is_wmma ? at.line * line_bytes : row_address(at.line)) + at.offset;
        size_t in_registers =
            reg * sizeof(row) + lane * sizeof(uint64_t) + (size_t)piece * t->piece_bytes;
        memcpy((char *)out + (t->is_store ? in_memory : in_registers),
               (const char *)in + (t->is_store ? in_registers : in_memory), t->piece_bytes);
      }
  return true;
}

bool emulate_matrix(const form *f, bool in_place, const row *in, row *out) {
  ptx_mma mma;
  ptx_matrix_transfer transfer;
  bool is_mma = ptx_mma_decode(f->spelling, &mma),
       is_transfer = ptx_matrix_transfer_decode(f->spelling, &transfer);
  bool known = is_mma || is_transfer || !strncmp(f->spelling, "movmatrix", 9);
  for (unsigned trial = 0; known && trial < f->trials; trial++, in += f->inputs, out += f->outputs)
    if (is_mma)
      known = run_mma(f, &mma, in_place, in, out);
    else if (is_transfer)
      known = run_transfer(f, &transfer, in, out);
    else
      ptx_movmatrix(*out, in_place ? memcpy(out, in, sizeof(row)) : *in);
  return known;
}
