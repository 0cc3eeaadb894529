/* Faster loops for integers, bits and moves. One loop serves every width, through the form's masks.
 */
#include "emu/front/ptx/arith/vector.h"

#ifdef __x86_64__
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
LOOP(absolute, choose(less(A, all(0), sign), -A &mask, A))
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

#define ANY_INTEGER PTX_INTEGERS "|" PTX_BIT_TYPES

const ptx_vector_rule ptx_integer_loops[] = {
    {"mov pred|" PTX_SCALARS, 1, move},
    {"mov b32", 2, pack16},
    {"mov b64", 2, pack32},
    {"add " PTX_INTEGERS, 2, add},
    {"sub " PTX_INTEGERS, 2, subtract},
    {"neg " PTX_SIGNEDS, 1, negate},
    {"abs " PTX_SIGNEDS, 1, absolute},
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
    {NULL, 0, NULL},
};
#endif
