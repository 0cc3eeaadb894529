/* Loops over four lanes at a time for the commonest forms, on processors with AVX2 and FMA.
 *
 * Each gives what the form's general loop gives. An f32 operation also runs on the zeros in the
 * upper half of each word, and its result there is cleared. */
#include "emu/front/ptx/arith/rules.h"

#include "base/error.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))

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

/* These give 0 for a count above 63. */
AVX2 static inline words left(words x, words by) { return (words)_mm256_sllv_epi64(I(x), I(by)); }
AVX2 static inline words right(words x, words by) { return (words)_mm256_srlv_epi64(I(x), I(by)); }

AVX2 static inline words extend(words x, uint64_t sign) { return (x ^ sign) - sign; }

AVX2 static inline words right_signed(words x, words by) {
  words negative = (words)((signed_words)x < 0);
  return right(x ^ negative, by) ^ negative;
}

/* All ones where a < b, as numbers with that sign bit, or with none. */
AVX2 static inline words less(words a, words b, uint64_t sign) {
  sign ^= UINT64_C(1) << 63;
  return (words)((signed_words)(a ^ sign) < (signed_words)(b ^ sign));
}

AVX2 static inline words times_u32(words a, words b) { return (words)_mm256_mul_epu32(I(a), I(b)); }
AVX2 static inline words times_s32(words a, words b) { return (words)_mm256_mul_epi32(I(a), I(b)); }

AVX2 static inline words count_ones(words x) {
  const __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const uint64_t nibbles = 0x0f0f0f0f0f0f0f0f;
  __m256i bytes =
      _mm256_shuffle_epi8(table, I(x & nibbles)) + _mm256_shuffle_epi8(table, I(x >> 4 & nibbles));
  return (words)_mm256_sad_epu8(bytes, I(all(0)));
}

/* Bit by bit, `yes` where `which` is set. */
AVX2 static inline words mix(words which, words yes, words no) { return no ^ (which & (yes ^ no)); }

AVX2 static inline words look_up2(words b, words c, words table) {
  return mix(b, mix(c, -(table >> 3 & 1), -(table >> 2 & 1)),
             mix(c, -(table >> 1 & 1), -(table & 1)));
}

AVX2 static inline words permute(words a, words b, words selector) {
  words digits = (selector & 0xff) | (selector & 0xff00) << 8;
  digits = (digits & 0x000f000f) | (digits & 0x00f000f0) << 4;
  __m256i bytes = _mm256_shuffle_epi8(
      I(b << 32 | a), I((digits & 0x07070707) | (words){0, 0x08080808, 0, 0x08080808}));
  return (words)_mm256_blendv_epi8(bytes, _mm256_cmpgt_epi8(I(all(0)), bytes), I(digits << 4)) &
         UINT32_MAX;
}

LOOP(move, A)
LOOP(add, (A + B) & mask)
LOOP(subtract, (A - B) & mask)
LOOP(negate, -A &mask)
LOOP(multiply, times_u32(A, B) & mask)
LOOP(multiply_s32, times_s32(A, B))
LOOP(multiply64, (A * B))
LOOP(multiply_high_u32, times_u32(A, B) >> 32)
LOOP(multiply_high_s32, times_s32(A, B) >> 32)
LOOP(multiply_add, (times_u32(A, B) + C) & mask)
LOOP(multiply_add_s32, times_s32(A, B) + C)
LOOP(multiply_add64, (A * B) + C)
LOOP(minimum, choose(less(A, B, sign), A, B))
LOOP(maximum, choose(less(A, B, sign), B, A))
LOOP(bit_and, (A & B))
LOOP(bit_or, A | B)
LOOP(bit_xor, A ^ B)
LOOP(bit_not, A ^ mask)
LOOP(look_up3, mix(A, look_up2(B, C, E >> 4), look_up2(B, C, E)) & mask)
LOOP(shift_left, left(A, B) & mask)
LOOP(shift_right, right(A, B))
LOOP(shift_right_signed, right_signed(extend(A, sign), B) & mask)
LOOP(funnel_left, left(B << 32 | A, C & 31) >> 32)
LOOP(funnel_right, right(B << 32 | A, C & 31) & mask)
LOOP(extract_field, right(A, B & 0xff) & (left(all(1), C & 0xff) - 1))
LOOP(population, count_ones(A))
LOOP(permute_bytes, permute(A, B, C))
LOOP(pack16, B << 16 | A)
LOOP(pack32, B << 32 | A)
LOOP(convert, extend((A & source_mask), sign) & mask)
LOOP(select_by_predicate, choose(C << 63, A, B))
LOOP(is_equal, (A == B) & 1)
LOOP(is_unequal, (A != B) & 1)
LOOP(is_less, less(A, B, sign) & 1)
LOOP(is_greater, less(B, A, sign) & 1)
LOOP(is_at_most, ~less(B, A, sign) & 1)
LOOP(is_at_least, ~less(A, B, sign) & 1)

/* An f32 result, with any NaN made the canonical one. */
AVX2 static inline words single(__m256 x) {
  return (words)_mm256_blendv_ps(x, F(all(INT32_MAX)), _mm256_cmp_ps(x, x, _CMP_UNORD_Q)) &
         UINT32_MAX;
}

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
LOOP(s32_to_f32, single(_mm256_cvtepi32_ps(I(A))))
LOOP(add_ftz, flush(single(flush(A) + flush(B))))
LOOP(subtract_ftz, flush(single(flush(A) - flush(B))))
LOOP(minimum_ftz, flush(extreme(A, B, false)))
LOOP(maximum_ftz, flush(extreme(A, B, true)))
LOOP(compare_ftz, relate(flush(A), flush(B), self->modifiers.relations))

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
#define IS_LEAST_NORMAL ((x & INT32_MAX) == 0x00800000) /* it may have been rounded up to that */

CHECKED_LOOP(multiply_ftz, flush(single(flush(A) * flush(B))), IS_LEAST_NORMAL)
CHECKED_LOOP(fused_ftz, flush(single(_mm256_fmadd_ps(flush(A), flush(B), flush(C)))),
             IS_LEAST_NORMAL)
CHECKED_LOOP(add_f64, D(A) + D(B), IS_NAN)
CHECKED_LOOP(subtract_f64, D(A) - D(B), IS_NAN)
CHECKED_LOOP(multiply_f64, D(A) * D(B), IS_NAN)
CHECKED_LOOP(fused_f64, _mm256_fmadd_pd(D(A), D(B), D(C)), IS_NAN)

#define ANY_INTEGER PTX_INTEGERS "|" PTX_BIT_TYPES
#define ANY_ORDER "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"

/* The first match counts. */
static const struct {
  const char *pattern;
  unsigned sources;
  ptx_run_function *run;
} loops[] = {
    {"mov pred|" PTX_SCALARS, 1, move},
    {"mov b32", 2, pack16},
    {"mov b64", 2, pack32},
    {"add " PTX_INTEGERS, 2, add},
    {"sub " PTX_INTEGERS, 2, subtract},
    {"neg " PTX_SIGNEDS, 1, negate},
    {"mul lo u16|s16|u32|s32", 2, multiply},
    {"mul lo u64|s64", 2, multiply64},
    {"mul wide u16|u32", 2, multiply},
    {"mul wide s32", 2, multiply_s32},
    {"mul hi u32", 2, multiply_high_u32},
    {"mul hi s32", 2, multiply_high_s32},
    {"mad lo u16|s16|u32|s32", 3, multiply_add},
    {"mad lo u64|s64", 3, multiply_add64},
    {"mad wide u16|u32", 3, multiply_add},
    {"mad wide s32", 3, multiply_add_s32},
    {"min " PTX_INTEGERS, 2, minimum},
    {"max " PTX_INTEGERS, 2, maximum},
    {"and pred|" PTX_BIT_TYPES, 2, bit_and},
    {"or pred|" PTX_BIT_TYPES, 2, bit_or},
    {"xor pred|" PTX_BIT_TYPES, 2, bit_xor},
    {"not pred|" PTX_BIT_TYPES, 1, bit_not},
    {"lop3 b32", 4, look_up3},
    {"shl " PTX_BIT_TYPES, 2, shift_left},
    {"shr " PTX_SIGNEDS, 2, shift_right_signed},
    {"shr " ANY_INTEGER, 2, shift_right},
    {"shf l wrap b32", 3, funnel_left},
    {"shf r wrap b32", 3, funnel_right},
    {"bfe u32", 3, extract_field},
    {"popc b32|b64", 1, population},
    {"prmt b32", 3, permute_bytes},
    {"cvt u8|s8|" PTX_INTEGERS " u8|s8|" PTX_INTEGERS, 1, convert},
    {"selp " PTX_SCALARS, 3, select_by_predicate},
    {"setp eq " ANY_INTEGER, 2, is_equal},
    {"setp ne " ANY_INTEGER, 2, is_unequal},
    {"setp lt|lo " PTX_INTEGERS, 2, is_less},
    {"setp gt|hi " PTX_INTEGERS, 2, is_greater},
    {"setp le|ls " PTX_INTEGERS, 2, is_at_most},
    {"setp ge|hs " PTX_INTEGERS, 2, is_at_least},
    {"setp " ANY_ORDER " f32", 2, compare_f32},
    {"setp " ANY_ORDER " ftz f32", 2, compare_ftz},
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
    {"cvt rn f32 s32", 1, s32_to_f32},
};

ptx_run_function *ptx_vector_loop(const ptx_spelling *spelling, const ptx_arith *form) {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return NULL;
  if (form->destinations != 1 || form->negated ||
      form->mask != ptx_mask(form->destination_types[0]))
    return NULL;
  for (unsigned i = 0; i < WC_COUNT(loops); i++)
    if (loops[i].sources == form->sources && ptx_spelling_matches(spelling, loops[i].pattern))
      return loops[i].run;
  return NULL;
}
#else
ptx_run_function *ptx_vector_loop(PTX_UNUSED const ptx_spelling *spelling,
                                  PTX_UNUSED const ptx_arith *form) {
  return NULL;
}
#endif
