#ifndef TESTS_PTX_ARITH_EMULATE_MATRIX_H
#define TESTS_PTX_ARITH_EMULATE_MATRIX_H

#include "tests/ptx_arith/forms.h"

/* Runs all trials of a matrix form. In place, D's registers are C's. False if the form is refused.
 */
bool emulate_matrix(const form *f, bool in_place, const row *in, row *out);

#endif
