/* Loops over four lanes at a time for the commonest forms, on x86-64 processors with AVX2, FMA and
 * F16C. Each gives what its form's general loop gives. */
#ifndef PTX_ARITH_VECTOR_H
#define PTX_ARITH_VECTOR_H

#include "emu/front/ptx/arith/rules.h"

#include <stddef.h>

typedef struct {
  const char *pattern; /* NULL ends a table, in which the first match counts */
  unsigned sources;
  ptx_run_function *run;
} ptx_vector_rule;

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma,f16c")))

typedef uint64_t words __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t signed_words __attribute__((vector_size(32)));

#define I(...) ((__m256i)(__VA_ARGS__))
#define F(x) ((__m256)(x))
#define D(x) ((__m256d)(x))

/* `result` may use the sources A, B, C and E, and the form's masks. */
#define A (s0[i])
#define B (s1[i])
#define C (s2[i])
#define E (s3[i])
#define LOOP(name, result)                                                                         \
  AVX2 static void name(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {       \
    PTX_UNUSED const words *s0 = (const words *)rows->s[0], *s1 = (const words *)rows->s[1],       \
                           *s2 = (const words *)rows->s[2], *s3 = (const words *)rows->s[3];       \
    PTX_UNUSED const uint64_t mask = self->mask, source_mask = self->source_mask,                  \
                              sign = self->sign_bit;                                               \
    words *d = (words *)rows->d[0];                                                                \
    if (lanes == UINT32_MAX) {                                                                     \
      _Pragma("GCC unroll 8") for (unsigned i = 0; i < PTX_LANES / 4; i++) d[i] = (words)(result); \
    } else if (lanes) {                                                                            \
      unsigned last = (31 - (unsigned)__builtin_clz(lanes)) / 4;                                   \
      for (unsigned i = (unsigned)__builtin_ctz(lanes) / 4; i <= last; i++)                        \
        d[i] = choose(all(lanes >> 4 * i) << (words){63, 62, 61, 60}, (words)(result), d[i]);      \
    }                                                                                              \
  }

AVX2 static inline words all(uint64_t x) { return (words){x, x, x, x}; }

/* By the top bit of each word of `which`. */
AVX2 static inline words choose(words which, words yes, words no) {
  return (words)_mm256_blendv_pd(D(no), D(yes), D(which));
}

extern const ptx_vector_rule ptx_integer_loops[], ptx_float_loops[];
#endif

#endif
