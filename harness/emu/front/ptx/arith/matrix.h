/* PTX's matrix instructions, with an H100's results and its layouts of wmma's fragments.
 *
 * A matrix is spread over the registers of all 32 lanes, so each of these needs the whole warp. The
 * caller checks that. Registers are rows, as in arith.h: of 64 bits for f64, and else of 32. Sparse
 * forms and wgmma are refused. */
#ifndef PTX_ARITH_MATRIX_H
#define PTX_ARITH_MATRIX_H

#include "emu/front/ptx/arith/arith.h"

enum { PTX_MATRIX_REGISTERS = 8 };

/* The operands of D = A * B + C, in the order of the text. */
typedef enum {
  PTX_MATRIX_D,
  PTX_MATRIX_A,
  PTX_MATRIX_B,
  PTX_MATRIX_C,
  PTX_MATRICES
} ptx_matrix_role;

/* One matrix, as its registers hold it. */
typedef struct {
  uint8_t type;      /* the ptx_type of its elements */
  uint8_t registers; /* how many the operand's vector must have */

  /* The rest is private to this folder. */
  uint8_t layout, run, lead;
  bool transposed;
  uint16_t outer, inner;
} ptx_fragment;

typedef struct {
  ptx_fragment fragments[PTX_MATRICES];

  /* The rest is private to this folder. */
  uint16_t m, n, k;
  bool is_wmma;
  ptx_modifiers modifiers;
} ptx_mma;

/* Any of these may be the same row. */
typedef struct {
  uint64_t *registers[PTX_MATRICES][PTX_MATRIX_REGISTERS];
} ptx_mma_rows;

/* Decodes mma.sync or wmma.mma. False for anything else. */
bool ptx_mma_decode(const char *spelling, ptx_mma *out);

/* Writes D's rows only. */
void ptx_mma_run(const ptx_mma *mma, const ptx_mma_rows *rows);

/* movmatrix.sync.aligned.m8n8.trans.b16 d, a. The rows may be the same. */
void ptx_movmatrix(uint64_t *d, const uint64_t *a);

/* ldmatrix, stmatrix, wmma.load or wmma.store. Each register moves as `pieces` accesses of
 * `piece_bytes`, of which the first is its lowest bits. */
typedef struct {
  ptx_fragment fragment;
  bool is_store;
  bool is_wmma; /* see ptx_piece_place */
  uint8_t pieces, piece_bytes;
  uint16_t default_stride; /* of a wmma without that operand */
  uint8_t alignment;       /* in bytes, that the start of each line must have */

  /* The rest is private to this folder. */
  bool column_major;
} ptx_matrix_transfer;

/* False for anything else. It accepts a state space, which the caller reads from the spelling. */
bool ptx_matrix_transfer_decode(const char *spelling, ptx_matrix_transfer *out);

/* A piece lies `offset` bytes into a line. For ldmatrix and stmatrix, line i starts at lane i's
 * address. For wmma it starts i strides after the address, and a stride counts elements: it is
 * stride * ptx_type_bits(fragment.type) / 8 bytes. */
typedef struct {
  unsigned line, offset;
} ptx_piece_place;

/* How many lines a wmma's matrix has in memory. Each has `default_stride` elements. */
static inline unsigned ptx_matrix_lines(const ptx_matrix_transfer *transfer) {
  return (unsigned)transfer->fragment.outer * transfer->fragment.inner / transfer->default_stride;
}

ptx_piece_place ptx_matrix_piece(const ptx_matrix_transfer *transfer, unsigned lane, unsigned reg,
                                 unsigned piece);

#endif
