/* Runs a form's trials on the emulator's arithmetic. */
#ifndef TESTS_PTX_ARITH_EMULATE_H
#define TESTS_PTX_ARITH_EMULATE_H

#include "tests/ptx_arith/forms.h"

typedef enum {
  WHOLE_WARPS,
  GENERAL_LOOPS, /* as on a processor without AVX2 */
  IN_PLACE,      /* a few lanes at a time, with each destination in a source's row */
  MANNERS
} manner;

/* The form's output_words(), which the caller frees. NULL if the form is refused. */
uint64_t *emulate(const form *f, manner how);

#endif
