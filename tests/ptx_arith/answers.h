/* What h100.txt keeps of a GPU's answers. Each line is a form's text, a tab, and hexadecimal words:
 * one hash of all answers if the form is exact, and a sample of them if it is approximate. */
#ifndef TESTS_PTX_ARITH_ANSWERS_H
#define TESTS_PTX_ARITH_ANSWERS_H

#include "tests/ptx_arith/forms.h"

#include <xxhash.h>

enum { SAMPLES = 384 };

/* Which of an approximate form's answers is sample i. A division's samples span its pairs of edges.
 */
static inline size_t sample_index(const form *f, size_t i) { return f->inputs == 1 ? i : 7 * i; }

static inline uint64_t answers_hash(const form *f, const uint64_t *answers) {
  return XXH3_64bits(answers, output_words(f) * sizeof *answers);
}

/* Source `source` of the instruction that gave answer `index`, in a form with one destination. */
static inline uint64_t source_of(const form *f, const uint64_t *inputs, size_t index,
                                 unsigned source) {
  return inputs[(index / PTX_LANES * f->inputs + source) * PTX_LANES + index % PTX_LANES];
}

#endif
