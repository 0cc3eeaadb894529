/* The errors that the PTX ISA allows its approximate instructions, judged without the emulator. */
#ifndef TESTS_PTX_ARITH_BOUNDS_H
#define TESTS_PTX_ARITH_BOUNDS_H

#include "tests/ptx_arith/forms.h"

/* One element of an approximate form: of an x2 form, `half` is 0 or 1. */
typedef struct {
  long double exact, allowed; /* the error, which is infinite where the ISA states no bound */
} expectation;

unsigned halves_of(const form *f);
long double element_value(const form *f, uint64_t word, unsigned half);
expectation expect(const form *f, uint64_t a, uint64_t b, unsigned half);

/* The error allowed at the form's best, for a result of that size. */
long double least_allowed(const form *f, long double result);

#endif
