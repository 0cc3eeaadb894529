/* Edge and random operands. Any change here needs the GPU's answers to be recorded again. */
#ifndef TESTS_PTX_ARITH_OPERANDS_H
#define TESTS_PTX_ARITH_OPERANDS_H

#include "tests/ptx_arith/forms.h"

/* The form's input_words(), which depend on its operands alone. Valid until the next call. */
const uint64_t *form_inputs(const form *f);

#endif
