/* Faster loops for floating point. An f32 operation also runs on the zeros in the upper half of
 * each word, and its result there is cleared. */
#include "emu/front/ptx/arith/vector.h"

#ifdef __x86_64__
AVX2 static inline __m256 canonical(__m256 x) {
  return _mm256_blendv_ps(x, F(_mm256_set1_epi32(INT32_MAX)), _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
}

AVX2 static inline words single(__m256 x) { return (words)canonical(x) & UINT32_MAX; }

AVX2 static inline __m256 flush(words x) {
  return F(choose((x & 0x7f800000) - 1, x & 0x80000000, x));
}

/* The smaller or greater of two f32. Equal ones may be zeros, whose signs then decide. */
AVX2 static inline words extreme(words a, words b, bool greatest) {
  __m256 x = F(a), y = F(b), chosen = greatest ? _mm256_max_ps(x, y) : _mm256_min_ps(x, y);
  chosen = _mm256_blendv_ps(chosen, F(greatest ? a & b : a | b), _mm256_cmp_ps(x, y, _CMP_EQ_OQ));
  return single(_mm256_blendv_ps(chosen, x, _mm256_cmp_ps(y, y, _CMP_UNORD_Q)));
}

AVX2 static inline words relate(__m256 x, __m256 y, unsigned relations) {
  words found = ((words)(x < y) & PTX_LESS) | ((words)(x == y) & PTX_EQUAL) |
                ((words)(x > y) & PTX_GREATER) |
                ((words)_mm256_cmp_ps(x, y, _CMP_UNORD_Q) & PTX_UNORDERED);
  return (words)((found & relations) != 0) & 1;
}

AVX2 static inline words relate_f64(__m256d x, __m256d y, unsigned relations) {
  words found = ((words)(x < y) & PTX_LESS) | ((words)(x == y) & PTX_EQUAL) |
                ((words)(x > y) & PTX_GREATER) |
                ((words)_mm256_cmp_pd(x, y, _CMP_UNORD_Q) & PTX_UNORDERED);
  return (words)((found & relations) != 0) & 1;
}

/* The host gives INT32_MIN for whatever does not fit. */
AVX2 static inline words toward_zero(__m256 x) {
  return ((words)_mm256_cvttps_epi32(x) ^ (words)(x >= 0x1p31F)) &
         (words)_mm256_cmp_ps(x, x, _CMP_ORD_Q) & UINT32_MAX;
}

LOOP(add_f32, single(F(A) + F(B)))
LOOP(subtract_f32, single(F(A) - F(B)))
LOOP(multiply_f32, single(F(A) * F(B)))
LOOP(fused_f32, single(_mm256_fmadd_ps(F(A), F(B), F(C))))
LOOP(divide_f32, single(F(A) / F(B)))
LOOP(root_f32, single(_mm256_sqrt_ps(F(A))))
LOOP(negate_f32, single(-F(A)))
LOOP(absolute_f32, single(F(A &INT32_MAX)))
LOOP(minimum_f32, extreme(A, B, false))
LOOP(maximum_f32, extreme(A, B, true))
LOOP(compare_f32, relate(F(A), F(B), self->modifiers.relations))
LOOP(compare_f64, relate_f64(D(A), D(B), self->modifiers.relations))
LOOP(s32_to_f32, single(_mm256_cvtepi32_ps(I(A))))
LOOP(u32_to_f32,
     single(_mm256_cvtepi32_ps(I(A >> 16 & 0xffff)) * 65536 + _mm256_cvtepi32_ps(I(A & 0xffff))))
LOOP(f32_to_s32, toward_zero(F(A)))
LOOP(saturate_f32, single(_mm256_min_ps(_mm256_max_ps(F(A), F(all(0))), _mm256_set1_ps(1))))
LOOP(add_ftz, flush(single(flush(A) + flush(B))))
LOOP(subtract_ftz, flush(single(flush(A) - flush(B))))
LOOP(minimum_ftz, flush(extreme(A, B, false)))
LOOP(maximum_ftz, flush(extreme(A, B, true)))
LOOP(compare_ftz, relate(flush(A), flush(B), self->modifiers.relations))

/* Runs a loop in the form's rounding mode. The compiler cannot move arithmetic out of a call
 * through `loop`. */
AVX2 static void run_directed(ptx_run_function *volatile loop, const ptx_arith *self,
                              uint32_t lanes, const ptx_arith_rows *rows) {
  static const unsigned modes[] = {
      [PTX_RZ] = _MM_ROUND_TOWARD_ZERO, [PTX_RM] = _MM_ROUND_DOWN, [PTX_RP] = _MM_ROUND_UP};
  unsigned before = _mm_getcsr();
  _mm_setcsr(before | modes[self->modifiers.rounding]);
  loop(self, lanes, rows);
  _mm_setcsr(before);
}
#define DIRECTED(loop)                                                                             \
  AVX2 static void loop##_directed(const ptx_arith *self, uint32_t lanes,                          \
                                   const ptx_arith_rows *rows) {                                   \
    run_directed(loop, self, lanes, rows);                                                         \
  }

/* For forms where the host is right but for rare results, such as an f64 NaN. A lane that gets one,
 * called x in `doubtful`, is computed again by its lane function. */
#define CHECKED_LOOP(name, result, doubtful)                                                       \
  AVX2 static void name(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {       \
    PTX_UNUSED const words *s0 = (const words *)rows->s[0], *s1 = (const words *)rows->s[1],       \
                           *s2 = (const words *)rows->s[2];                                        \
    words *d = (words *)rows->d[0];                                                                \
    uint32_t again = 0;                                                                            \
    for (unsigned i = 0; i < PTX_LANES / 4; i++) {                                                 \
      words x = (words)(result), doubt = (words)(doubtful);                                        \
      again |= (uint32_t)_mm256_movemask_pd(D(doubt)) << 4 * i;                                    \
      d[i] = choose(all(lanes >> 4 * i) << (words){63, 62, 61, 60} & ~doubt, x, d[i]);             \
    }                                                                                              \
    if (again & lanes)                                                                             \
      ptx_run_lanes(self, (again & lanes), rows);                                                  \
  }
#define IS_NAN _mm256_cmp_pd(D(x), D(x), _CMP_UNORD_Q)
#define HAS_NAN_OR_BOTH_ZEROS                                                                      \
  ((words)_mm256_cmp_pd(D(A), D(B), _CMP_EQ_UQ) & ((A != B) | (words)IS_NAN))
#define IS_LEAST_NORMAL ((x & INT32_MAX) == 0x00800000) /* it may have been rounded up to that */

CHECKED_LOOP(multiply_ftz, flush(single(flush(A) * flush(B))), IS_LEAST_NORMAL)
CHECKED_LOOP(fused_ftz, flush(single(_mm256_fmadd_ps(flush(A), flush(B), flush(C)))),
             IS_LEAST_NORMAL)
CHECKED_LOOP(add_f64, D(A) + D(B), IS_NAN)
CHECKED_LOOP(subtract_f64, D(A) - D(B), IS_NAN)
CHECKED_LOOP(divide_f64, D(A) / D(B), IS_NAN)
CHECKED_LOOP(multiply_f64, D(A) * D(B), IS_NAN)
CHECKED_LOOP(fused_f64, _mm256_fmadd_pd(D(A), D(B), D(C)), IS_NAN)
CHECKED_LOOP(minimum_f64, _mm256_min_pd(D(A), D(B)), HAS_NAN_OR_BOTH_ZEROS)
CHECKED_LOOP(maximum_f64, _mm256_max_pd(D(A), D(B)), HAS_NAN_OR_BOTH_ZEROS)
DIRECTED(fused_f32)
DIRECTED(add_f64)
DIRECTED(subtract_f64)
DIRECTED(multiply_f64)
DIRECTED(divide_f64)

/* The two f16 of each word become two f32, and back. */
AVX2 static inline __m256 from_halves(words x) {
  __m256i packed = _mm256_permutevar8x32_epi32(I(x), _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
  return _mm256_cvtph_ps(_mm256_castsi256_si128(packed));
}

AVX2 static inline words to_halves(__m256 x) {
  return (words)_mm256_cvtepu32_epi64(_mm256_cvtps_ph(canonical(x), _MM_FROUND_TO_NEAREST_INT));
}

/* As ptx_sticky_sum, in f32. */
AVX2 static inline __m256 sticky_sum(__m256 a, __m256 b) {
  typedef int32_t halves_of_words __attribute__((vector_size(32)));
  __m256 sum = a + b, part_of_b = sum - a, error = (a - (sum - part_of_b)) + (b - part_of_b);
  halves_of_words bits = (halves_of_words)sum, inexact = (error < 0) | (error > 0);
  halves_of_words too_large = inexact & ((bits ^ (halves_of_words)error) < 0);
  return F((bits + too_large) | (inexact & 1));
}

AVX2 static inline words to_bf16(words x) {
  words rounded = (x + 0x7fff + (x >> 16 & 1)) >> 16;
  return choose(0x7f800000 - (x & INT32_MAX), all(0x7fff), rounded);
}

LOOP(add_f16, to_halves(from_halves(A) + from_halves(B)) & mask)
LOOP(subtract_f16, to_halves(from_halves(A) - from_halves(B)) & mask)
LOOP(multiply_f16, to_halves(from_halves(A) * from_halves(B)) & mask)
LOOP(fused_f16, to_halves(sticky_sum(from_halves(A) * from_halves(B), from_halves(C))) & mask)
LOOP(f16_to_f32, single(from_halves(A)))
LOOP(f32_to_f16, to_halves(F(A)) & mask)
LOOP(f32_to_f16x2, to_halves(F(A << 32 | B)))
LOOP(bf16_to_f32, (A << 16) & mask)
LOOP(f32_to_bf16, to_bf16(A &source_mask))
LOOP(f32_to_bf16x2, to_bf16(A) << 16 | to_bf16(B))

const ptx_vector_rule ptx_float_loops[] = {
    {"setp " PTX_COMPARISONS " f32", 2, compare_f32},
    {"setp " PTX_COMPARISONS " ftz f32", 2, compare_ftz},
    {"setp " PTX_COMPARISONS " f64", 2, compare_f64},
    {"add rn? f32", 2, add_f32},
    {"add rn? ftz f32", 2, add_ftz},
    {"add rn? f64", 2, add_f64},
    {"sub rn? f32", 2, subtract_f32},
    {"sub rn? ftz f32", 2, subtract_ftz},
    {"sub rn? f64", 2, subtract_f64},
    {"mul rn? f32", 2, multiply_f32},
    {"mul rn? ftz f32", 2, multiply_ftz},
    {"mul rn? f64", 2, multiply_f64},
    {"fma rn f32", 3, fused_f32},
    {"fma rz|rm|rp f32", 3, fused_f32_directed},
    {"add rz|rm|rp f64", 2, add_f64_directed},
    {"sub rz|rm|rp f64", 2, subtract_f64_directed},
    {"mul rz|rm|rp f64", 2, multiply_f64_directed},
    {"div rz|rm|rp f64", 2, divide_f64_directed},
    {"div rn f64", 2, divide_f64},
    {"fma rn ftz f32", 3, fused_ftz},
    {"fma rn f64", 3, fused_f64},
    {"div rn f32", 2, divide_f32},
    {"sqrt rn f32", 1, root_f32},
    {"neg f32", 1, negate_f32},
    {"abs f32", 1, absolute_f32},
    {"min f32", 2, minimum_f32},
    {"min ftz f32", 2, minimum_ftz},
    {"max f32", 2, maximum_f32},
    {"max ftz f32", 2, maximum_ftz},
    {"min f64", 2, minimum_f64},
    {"max f64", 2, maximum_f64},
    {"cvt rn f32 s32", 1, s32_to_f32},
    {"cvt rn f32 u32", 1, u32_to_f32},
    {"cvt rzi s32 f32", 1, f32_to_s32},
    {"cvt sat f32 f32", 1, saturate_f32},
    {"add rn? f16|f16x2", 2, add_f16},
    {"sub rn? f16|f16x2", 2, subtract_f16},
    {"mul rn? f16|f16x2", 2, multiply_f16},
    {"fma rn f16|f16x2", 3, fused_f16},
    {"cvt f32 f16", 1, f16_to_f32},
    {"cvt rn f16 f32", 1, f32_to_f16},
    {"cvt rn f16x2 f32", 2, f32_to_f16x2},
    {"cvt f32 bf16", 1, bf16_to_f32},
    {"cvt rn bf16 f32", 1, f32_to_bf16},
    {"cvt rn bf16x2 f32", 2, f32_to_bf16x2},
    {NULL, 0, NULL},
};
#endif
