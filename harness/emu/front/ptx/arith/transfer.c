/* Matrices on their way between memory and registers, and movmatrix. */
#include "base/error.h"
#include "emu/front/ptx/arith/fragments.h"

#include <string.h>

#define WMMA(words) "wmma sync aligned global|shared|shared::cta? " words
#define TILES " m16n16k16|m32n8k16|m8n32k16 "

static const char *const wmma_forms[] = {
    WMMA("load a|b row|col" TILES "f16|bf16|s8|u8"),
    WMMA("load a|b row|col m16n16k8 tf32"),
    WMMA("load a|b|c row|col m8n8k4 f64"),
    WMMA("load a row m8n8k32 s4|u4"),
    WMMA("load b col m8n8k32 s4|u4"),
    WMMA("load a row m8n8k128 b1"),
    WMMA("load b col m8n8k128 b1"),
    WMMA("load c row|col" TILES "f16|f32|s32"),
    WMMA("load c row|col m16n16k8 f32"),
    WMMA("load c row|col m8n8k32|m8n8k128 s32"),
    WMMA("store d row|col" TILES "f16|f32|s32"),
    WMMA("store d row|col m16n16k8 f32"),
    WMMA("store d row|col m8n8k4 f64"),
    WMMA("store d row|col m8n8k32|m8n8k128 s32"),
};

static bool says(const ptx_spelling *spelling, const char *word) {
  return ptx_spelling_find(spelling, 1, word);
}

static ptx_matrix_transfer wmma_transfer(const ptx_spelling *spelling) {
  ptx_matrix_role role = says(spelling, "a")   ? PTX_MATRIX_A
                         : says(spelling, "b") ? PTX_MATRIX_B
                                               : PTX_MATRIX_C;
  return (ptx_matrix_transfer){
      .fragment = ptx_fragment_of(ptx_shape_of(spelling), role, spelling->types[0], true),
      .is_store = says(spelling, "store"),
      .is_wmma = true,
      .column_major = says(spelling, "col")};
}

/* Each register is a whole 8 by 8 matrix, whose rows are in memory; with trans, its columns are. */
static ptx_matrix_transfer row_transfer(const ptx_spelling *spelling) {
  uint8_t count = says(spelling, "x4") ? 4 : says(spelling, "x2") ? 2 : 1;
  return (ptx_matrix_transfer){
      .fragment =
          {.type = PTX_B16, .registers = count, .run = 2, .lead = 1, .outer = 8, .inner = 8},
      .is_store = spelling->words[0].text[0] == 's',
      .column_major = says(spelling, "trans")};
}

bool ptx_matrix_transfer_decode(const char *spelling, ptx_matrix_transfer *out) {
  ptx_spelling words;
  if (!ptx_spelling_split(spelling, &words))
    return false;
  bool is_wmma = false;
  for (unsigned i = 0; i < WC_COUNT(wmma_forms); i++)
    is_wmma = is_wmma || ptx_spelling_matches(&words, wmma_forms[i]);
  if (!is_wmma &&
      !ptx_spelling_matches(
          &words, "ldmatrix|stmatrix sync aligned m8n8 x1|x2|x4 trans? shared|shared::cta? b16"))
    return false;
  *out = is_wmma ? wmma_transfer(&words) : row_transfer(&words);

  /* A register's elements are neighbours in memory if the fragment's lines are the memory's. */
  const ptx_fragment *f = &out->fragment;
  bool same_lines = f->transposed == out->column_major;
  unsigned register_bits = ptx_register_bits(f->type), bits = ptx_type_bits(f->type);
  out->pieces = (uint8_t)(same_lines ? 1 : register_bits / bits);
  out->piece_bytes = (uint8_t)(register_bits / 8 / out->pieces);
  out->default_stride = same_lines ? f->inner : f->outer;
  out->alignment = (uint8_t)wc_min(16, out->default_stride * bits / 8);
  return true;
}

ptx_piece_place ptx_matrix_piece(const ptx_matrix_transfer *transfer, unsigned lane, unsigned reg,
                                 unsigned piece) {
  const ptx_fragment *f = &transfer->fragment;
  unsigned bits = ptx_type_bits(f->type);
  ptx_position start = ptx_lane_position(f, lane);
  ptx_position step = ptx_element_position(f, reg * ptx_register_bits(f->type) / bits + piece);
  unsigned row = start.row + step.row, column = start.column + step.column;
  return (ptx_piece_place){.line = (transfer->column_major ? column : row) +
                                   (transfer->is_wmma ? 0 : 8 * reg),
                           .offset = (transfer->column_major ? row : column) * bits / 8};
}

void ptx_movmatrix(uint64_t *d, const uint64_t *a) {
  uint64_t before[PTX_LANES];
  memcpy(before, a, sizeof before);
  for (unsigned lane = 0; lane < PTX_LANES; lane++) {
    unsigned from = lane % 4 * 8 + lane / 8, half = lane / 4 % 2 * 16;
    d[lane] = (before[from + 4] >> half & 0xffff) << 16 | (before[from] >> half & 0xffff);
  }
}
