/* The table of instruction forms in forms.txt.
 *
 * A form runs as a number of trials, each on one warp. A trial reads `inputs` rows of 32 words and
 * writes `outputs` rows, on the GPU and on the emulator alike. */
#ifndef TESTS_PTX_ARITH_FORMS_H
#define TESTS_PTX_ARITH_FORMS_H

#include "emu/front/ptx/arith/arith.h"

#include <stddef.h>

typedef uint64_t row[PTX_LANES];

typedef enum { REGISTERS, LITERAL, CELL, TILE, ROW } operand_kind;

enum { TILE_ROWS = 24, SHARED_ROWS = 2, MOST_OPERANDS = 8 };

typedef struct {
  operand_kind kind;
  ptx_type type;
  bool written, vector, below_32;
  char sign;            /* '!', '-' or 0 */
  char selector[8];     /* as in "b0" */
  unsigned first, rows; /* among the trial's outputs if it is written, and else among its inputs */
  long literal;
} operand;

typedef struct {
  char text[160], spelling[96];
  operand operands[MOST_OPERANDS];
  unsigned count, trials, inputs, outputs;
  bool carries; /* the last input and the last output are the carry flag */
  bool matrix, approximate;
} form;

/* Every form of the table, which is read from the repository's root. They are never freed. */
const form *all_forms(size_t *count);

/* 1 for a predicate, and else 16, 32 or 64. */
unsigned register_bits(const form *f, const operand *o);

/* The byte in shared memory at which a lane's [row] starts. The rows are shuffled. */
static inline unsigned row_address(unsigned lane) { return (lane * 5 + 3) % PTX_LANES * 16; }

static inline size_t input_words(const form *f) {
  return (size_t)f->trials * f->inputs * PTX_LANES;
}
static inline size_t output_words(const form *f) {
  return (size_t)f->trials * f->outputs * PTX_LANES;
}

#endif
