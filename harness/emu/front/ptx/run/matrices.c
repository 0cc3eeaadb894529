/* The matrix instructions, which all 32 lanes of a warp run together. A matrix moves to or from
 * memory in lines, and the checkers see line i as one access by lane i. */
#include "emu/front/ptx/run/access.h"
#include "emu/front/ptx/run/suspects.h"

/* The sources of a load or a store. The address takes two. */
enum { ADDRESS = 0, STRIDE = 2, DATA = 3 };
enum { LONGEST_LINE = 128, TILE_LINES = 8 };

typedef uint8_t matrix_lines[PTX_LANES][LONGEST_LINE];

static void multiply(const ptx_group *group) {
  const ptx_mma *mma = group->at->matrix.mma;
  const ptx_row *operand = group->at->rows;
  ptx_mma_rows rows;
  for (uint32_t role = 0; role < PTX_MATRICES; role++)
    for (uint32_t i = 0; i < mma->fragments[role].registers; i++)
      rows.registers[role][i] = ptx_row_of(group->frame, *operand++);
  ptx_mma_run(mma, &rows);
}

static uint32_t line_count(const ptx_matrix_transfer *transfer) {
  return transfer->is_wmma ? ptx_matrix_lines(transfer) : TILE_LINES * transfer->fragment.registers;
}

/* Returns the line's bytes, or NULL after a report. */
static uint8_t *locate_line(const ptx_group *group, uint32_t line, emu_mem_op *op) {
  const ptx_matrix_op *matrix = &group->at->matrix;
  const ptx_matrix_transfer *transfer = matrix->transfer;
  const int64_t bits = ptx_type_bits(transfer->fragment.type);
  const int64_t stride = transfer->is_wmma ? (int32_t)ptx_source(group, STRIDE)[line] : 0;
  *op = (emu_mem_op){.address = ptx_address_in(group, line, ADDRESS, matrix->space) +
                                (uint64_t)(stride * bits / 8 * line),
                     .bytes = (size_t)(transfer->default_stride * bits / 8),
                     .flags = transfer->is_store ? EMU_WRITES : 0};
  return ptx_locate_range(group, line, transfer->is_wmma ? matrix->space : PTX_SHARED,
                          transfer->alignment, op);
}

static void move_pieces(const ptx_group *group, matrix_lines lines) {
  const ptx_matrix_transfer *transfer = group->at->matrix.transfer;
  const uint32_t bytes = transfer->piece_bytes;
  for (uint32_t index = 0; index < transfer->fragment.registers; index++)
    for (uint32_t lane = 0; lane < PTX_LANES; lane++) {
      uint64_t word = transfer->is_store ? ptx_source(group, DATA + index)[lane] : 0;
      for (uint32_t piece = 0; piece < transfer->pieces; piece++) {
        const ptx_piece_place place = ptx_matrix_piece(transfer, lane, index, piece);
        uint8_t *at = &lines[place.line][place.offset];
        if (transfer->is_store)
          ptx_write_word(at, word >> 8 * bytes * piece, bytes);
        else
          word |= ptx_read_word(at, bytes) << 8 * bytes * piece;
      }
      if (!transfer->is_store)
        ptx_destination(group, index)[lane] = word;
    }
}

/* A pipelined loop ends with an ldmatrix of a tile that it never uses. */
static void load(const ptx_group *group) {
  const ptx_matrix_transfer *transfer = group->at->matrix.transfer;
  matrix_lines lines;
  for (uint32_t line = 0; line < line_count(transfer); line++) {
    emu_mem_op op;
    const uint8_t *from = locate_line(group, line, &op);
    if (!from) {
      memset(lines[line], emu_running.poison, op.bytes);
      continue;
    }
    if (transfer->is_wmma)
      emu_on_access(&op);
    else
      ptx_check_load_into(group, line, line / TILE_LINES, &op);
    memcpy(lines[line], from, op.bytes);
  }
  move_pieces(group, lines);
}

static void store(const ptx_group *group) {
  matrix_lines lines;
  move_pieces(group, lines);
  for (uint32_t line = 0; line < line_count(group->at->matrix.transfer); line++) {
    emu_mem_op op;
    uint8_t *to = locate_line(group, line, &op);
    if (!to)
      continue;
    emu_on_access(&op);
    memcpy(to, lines[line], op.bytes);
    emu_finish_access();
  }
}

/* The lanes meet, and so a load or a store orders memory as much as a shuffle does. */
static void run_whole_warp(const ptx_group *group) {
  const ptx_matrix_op *matrix = &group->at->matrix;
  const emu_warp *warp = group->frame->warp->core;
  if (matrix->mma)
    multiply(group);
  else if (!matrix->transfer)
    ptx_movmatrix(ptx_destination(group, 0), ptx_source(group, 0));
  else {
    emu_order_collective(warp, EMU_RENDEZVOUS, UINT32_MAX);
    (matrix->transfer->is_store ? store : load)(group);
  }
  emu_order_collective(warp, EMU_RENDEZVOUS, UINT32_MAX);
}

void ptx_finish_matrix(ptx_warp *warp) {
  const ptx_group group = ptx_take_group(warp, UINT32_MAX);
  ptx_focus(&group, emu_lowest(group.lanes));
  if (group.lanes == UINT32_MAX)
    run_whole_warp(&group);
  else {
    emu_report_here(WC_FAULT_WRONG_MASK, ptx_site(&group), "runs it",
                    "a matrix instruction needs all 32 lanes of a warp, but has only 0x%08x",
                    group.lanes);
    emu_trap();
  }
  ptx_leave_at(&group, group.at + 1, group.lanes);
}

bool ptx_run_matrix(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  if (group->lanes == UINT32_MAX) {
    run_whole_warp(group);
    return true;
  }
  ptx_leave_at(group, group->at, group->lanes);
  EMU_EACH_LANE (lane, group->lanes) {
    ptx_focus(group, lane);
    emu_collect(ptx_site(group), EMU_RENDEZVOUS + PTX_MEET_FOR_MATRIX, UINT32_MAX, 0, 0);
  }
  if (!warp->core->collecting)
    ptx_finish_matrix(warp);
  return false;
}
