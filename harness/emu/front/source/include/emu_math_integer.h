/* CUDA's integer and bit intrinsics. They wrap as the device does, so none has undefined cases. */
#ifndef WC_EMU_MATH_INTEGER_H
#define WC_EMU_MATH_INTEGER_H

#include "vector_types.h"

#define WC_EMU_MATH __attribute__((always_inline)) inline

#define WC_EMU_MIN_MAX(least, most, Result, A, B)                                                  \
  WC_EMU_MATH Result least(A a, B b) { return (Result)a < (Result)b ? (Result)a : (Result)b; }     \
  WC_EMU_MATH Result most(A a, B b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }
/* Mixed signs compare as unsigned; mixed widths are ambiguous, as they are to nvcc. */
#define WC_EMU_MIN_MAX_OVERLOADS(T)                                                                \
  WC_EMU_MIN_MAX(min, max, T, T, T)                                                                \
  WC_EMU_MIN_MAX(min, max, unsigned T, unsigned T, unsigned T)                                     \
  WC_EMU_MIN_MAX(min, max, unsigned T, T, unsigned T)                                              \
  WC_EMU_MIN_MAX(min, max, unsigned T, unsigned T, T)
WC_EMU_MIN_MAX_OVERLOADS(int)
WC_EMU_MIN_MAX_OVERLOADS(long)
WC_EMU_MIN_MAX_OVERLOADS(long long)
WC_EMU_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
WC_EMU_MIN_MAX(llmin, llmax, long long, long long, long long)
WC_EMU_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
#undef WC_EMU_MIN_MAX_OVERLOADS
#undef WC_EMU_MIN_MAX

WC_EMU_MATH int __popc(unsigned x) { return __builtin_popcount(x); }
WC_EMU_MATH int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
WC_EMU_MATH int __clz(int x) { return x ? __builtin_clz((unsigned)x) : 32; }
WC_EMU_MATH int __clzll(long long x) { return x ? __builtin_clzll((unsigned long long)x) : 64; }
WC_EMU_MATH int __ffs(int x) { return __builtin_ffs(x); }
WC_EMU_MATH int __ffsll(long long x) { return __builtin_ffsll(x); }

WC_EMU_MATH unsigned __brev(unsigned x) {
  x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
  x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
  x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
  return __builtin_bswap32(x);
}
WC_EMU_MATH unsigned long long __brevll(unsigned long long x) {
  return (unsigned long long)__brev((unsigned)x) << 32 | __brev((unsigned)(x >> 32));
}

/* The place of the |offset|-th set bit, counting from `base` itself up or down; else all ones. */
WC_EMU_MATH unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0)
    return base < 32 && (mask >> base & 1) ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (long long place = base; place >= 0 && place < 32; place += step)
    if ((mask >> place & 1) && (offset -= step) == 0)
      return (unsigned)place;
  return ~0U;
}

namespace wc_emu_math {
WC_EMU_MATH unsigned long long join(unsigned low, unsigned high) {
  return (unsigned long long)high << 32 | low;
}
WC_EMU_MATH unsigned signed24(int x) { return (((unsigned)x & 0xffffffU) ^ 0x800000U) - 0x800000U; }
} // namespace wc_emu_math

WC_EMU_MATH unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (unsigned i = 0; i < 4; i++)
    result |= (unsigned)(wc_emu_math::join(x, y) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

WC_EMU_MATH unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(wc_emu_math::join(low, high) << umin(shift, 32) >> 32);
}
WC_EMU_MATH unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(wc_emu_math::join(low, high) >> umin(shift, 32));
}
WC_EMU_MATH unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
WC_EMU_MATH unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

WC_EMU_MATH int __mul24(int x, int y) {
  return (int)(wc_emu_math::signed24(x) * wc_emu_math::signed24(y));
}
WC_EMU_MATH unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffffU) * (y & 0xffffffU); }
WC_EMU_MATH int __mulhi(int x, int y) { return (int)((long long)x * y >> 32); }
WC_EMU_MATH unsigned __umulhi(unsigned x, unsigned y) {
  return (unsigned)((unsigned long long)x * y >> 32);
}
WC_EMU_MATH long long __mul64hi(long long x, long long y) {
  return (long long)((__int128_t)x * y >> 64);
}
WC_EMU_MATH unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned long long)((__uint128_t)x * y >> 64);
}

WC_EMU_MATH unsigned __sad(int x, int y, unsigned z) {
  return (unsigned)max(x, y) - (unsigned)min(x, y) + z;
}
WC_EMU_MATH unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return max(x, y) - min(x, y) + z;
}
WC_EMU_MATH int __hadd(int x, int y) { return (int)(((long long)x + y) >> 1); }
WC_EMU_MATH int __rhadd(int x, int y) { return (int)(((long long)x + y + 1) >> 1); }
WC_EMU_MATH unsigned __uhadd(unsigned x, unsigned y) { return (unsigned)((0ULL + x + y) >> 1); }
WC_EMU_MATH unsigned __urhadd(unsigned x, unsigned y) { return (unsigned)((1ULL + x + y) >> 1); }

WC_EMU_MATH unsigned __dp4a(uchar4 a, uchar4 b, unsigned c) {
  return c + (unsigned)(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}
WC_EMU_MATH int __dp4a(char4 a, char4 b, int c) {
  return (int)((unsigned)c + (unsigned)(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));
}
WC_EMU_MATH unsigned __dp4a(unsigned a, unsigned b, unsigned c) {
  return __dp4a(__builtin_bit_cast(uchar4, a), __builtin_bit_cast(uchar4, b), c);
}
WC_EMU_MATH int __dp4a(int a, int b, int c) {
  return __dp4a(__builtin_bit_cast(char4, a), __builtin_bit_cast(char4, b), c);
}

/* Intrinsics on the four bytes or two halves of a word. `lane` is an expression of their values. */
#define WC_EMU_PACKED(name, Lane, lane)                                                            \
  WC_EMU_MATH unsigned name(unsigned x, unsigned y) {                                              \
    unsigned result = 0;                                                                           \
    for (unsigned shift = 0; shift < 32; shift += 8 * (unsigned)sizeof(Lane)) {                    \
      const int a = (Lane)(x >> shift), b = (Lane)(y >> shift);                                    \
      result |= ((unsigned)(lane) & ((1U << 8 * sizeof(Lane)) - 1)) << shift;                      \
    }                                                                                              \
    return result;                                                                                 \
  }
#define WC_EMU_PACKED_WIDTHS(name, sign, lane)                                                     \
  WC_EMU_PACKED(name##2, sign short, lane) WC_EMU_PACKED(name##4, sign char, lane)
#define WC_EMU_PACKED_SIGNS(name, lane)                                                            \
  WC_EMU_PACKED_WIDTHS(name##s, signed, lane) WC_EMU_PACKED_WIDTHS(name##u, unsigned, lane)
WC_EMU_PACKED_WIDTHS(__vadd, unsigned, a + b)
WC_EMU_PACKED_WIDTHS(__vsub, unsigned, a - b)
WC_EMU_PACKED_WIDTHS(__vcmpeq, unsigned, -(a == b))
WC_EMU_PACKED_WIDTHS(__vcmpne, unsigned, -(a != b))
WC_EMU_PACKED_WIDTHS(__vseteq, unsigned, a == b)
WC_EMU_PACKED_WIDTHS(__vsetne, unsigned, a != b)
WC_EMU_PACKED_SIGNS(__vcmplt, -(a < b))
WC_EMU_PACKED_SIGNS(__vcmple, -(a <= b))
WC_EMU_PACKED_SIGNS(__vcmpgt, -(a > b))
WC_EMU_PACKED_SIGNS(__vcmpge, -(a >= b))
WC_EMU_PACKED_SIGNS(__vmin, min(a, b))
WC_EMU_PACKED_SIGNS(__vmax, max(a, b))
#undef WC_EMU_PACKED_SIGNS
#undef WC_EMU_PACKED_WIDTHS
#undef WC_EMU_PACKED

#endif
