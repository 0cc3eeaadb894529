/* Which element of a matrix lies where in a warp's registers.
 *
 * A matrix is cut into tiles of 8 lines. Four neighbouring lanes share a line, and each has `run`
 * consecutive elements of it. The lines are A's and C's rows, and B's columns. A lane's elements go
 * through `lead` tiles downward, then across, and then further down. */
#ifndef PTX_ARITH_FRAGMENTS_H
#define PTX_ARITH_FRAGMENTS_H

#include "emu/front/ptx/arith/matrix.h"
#include "emu/front/ptx/arith/spelling.h"

/* mma.m8n8k4 on f16 is four separate products, with layouts of its own. Their matrices count as
 * one, with the lines of each below those of the one before. */
typedef enum { PTX_TILES, PTX_QUAD_ALONG, PTX_QUAD_ACROSS, PTX_QUAD_F32 } ptx_layout;

typedef struct {
  uint16_t m, n, k;
} ptx_shape;

typedef struct {
  unsigned row, column;
} ptx_position;

/* Reads a word such as "m16n8k16" from a spelling that is known to have one. */
ptx_shape ptx_shape_of(const ptx_spelling *spelling);

ptx_fragment ptx_fragment_of(ptx_shape shape, ptx_matrix_role role, ptx_type type, bool is_wmma);

/* The elements that each lane has. The f16 operands of wmma fill their 8 registers by repeating
 * them. */
static inline unsigned ptx_fragment_elements(const ptx_fragment *f) {
  return (unsigned)f->outer * f->inner / PTX_LANES;
}

static inline unsigned ptx_register_bits(ptx_type type) { return type == PTX_F64 ? 64 : 32; }

/* A position is the sum of a part that depends on the lane and one that depends on the element. */
ptx_position ptx_lane_position(const ptx_fragment *f, unsigned lane);
ptx_position ptx_element_position(const ptx_fragment *f, unsigned element);

#endif
