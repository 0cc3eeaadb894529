/* What cuda_fp16.h and cuda_bf16.h share: one rounding routine, and macros that define a 16-bit
 * float type, its pair and their functions. Every result is rounded once, from the exact value.
 * The approximate functions, such as hexp(), come from the host's library. */
#ifndef WC_EMU_FLOAT16_H
#define WC_EMU_FLOAT16_H

#include "emu_math.h"

namespace wc_emu_math {
/* A sign bit, 15 - Fraction bits of exponent, and Fraction bits. */
template <int Fraction> struct float16_format {
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr int infinity = 0x7fff >> Fraction << Fraction;

  static WC_EMU_MATH unsigned short encode(long double x, rounding mode = rounding::nearest) {
    if (__builtin_isnan(x))
      return 0x7fff;
    const bool negative = __builtin_signbit(x);
    const long double size = fabsl(x);
    int bits = size == 0 ? 0 : infinity;
    if (size != 0 && !__builtin_isinf(size)) {
      const bool away = mode == (negative ? rounding::down : rounding::up);
      const int exponent = max(ilogbl(size), 1 - bias);
      const long double units = scalbnl(size, Fraction - exponent);
      const int whole = (int)(mode == rounding::nearest ? rintl(units)
                              : away                    ? ceill(units)
                                                        : floorl(units));
      /* The leading one, and a carry out of the fraction, both add to the exponent. */
      bits = min(((exponent + bias - 1) << Fraction) + whole,
                 mode == rounding::nearest || away ? infinity : infinity - 1);
    }
    return (unsigned short)(negative << 15 | bits);
  }

  static WC_EMU_MATH float decode(unsigned short bits) {
    if (Fraction == 7)
      return __uint_as_float((unsigned)bits << 16);
    const int size = bits & 0x7fff;
    if (size > infinity)
      return __uint_as_float(0x7fffffff);
    const float value =
        size == infinity ? INFINITY : __int_as_float(size << (23 - Fraction)) * 0x1p112F;
    return bits >> 15 ? -value : value;
  }
};

/* a * b + c, near enough to round like the exact value. The product is exact in a double; what the
 * sum loses matters only by its sign, which is kept as a nudge. */
WC_EMU_MATH long double fused(double a, double b, double c) {
  const double product = a * b, sum = product + c, part = sum - product;
  const double lost = (product - (sum - part)) + (c - part);
  return __builtin_isfinite(sum) && lost != 0 ? sum + copysignl(sum * 0x1p-60L, lost) : sum;
}
} // namespace wc_emu_math

#define WC_EMU_F16_FROM(T, From)                                                                   \
  WC_EMU_MATH T(From x) : __x(format::encode((long double)x)) {}
#define WC_EMU_F16_INTEGER(T, Integer)                                                             \
  WC_EMU_F16_FROM(T, Integer)                                                                      \
  WC_EMU_MATH operator Integer() const {                                                           \
    return wc_emu_math::to_integer<Integer>(format::decode(__x), wc_emu_math::rounding::zero);     \
  }
#define WC_EMU_F16_INTEGERS(T, Integer)                                                            \
  WC_EMU_F16_INTEGER(T, signed Integer) WC_EMU_F16_INTEGER(T, unsigned Integer)

#define WC_EMU_F16_TYPES(T, T2, Fraction)                                                          \
  struct T##_raw {                                                                                 \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct T {                                                                                       \
    using format = wc_emu_math::float16_format<Fraction>;                                          \
    unsigned short __x;                                                                            \
    T() = default;                                                                                 \
    WC_EMU_MATH constexpr T(T##_raw raw) : __x(raw.x) {}                                           \
    WC_EMU_MATH operator T##_raw() const { return {__x}; }                                         \
    WC_EMU_MATH operator float() const { return format::decode(__x); }                             \
    WC_EMU_MATH operator bool() const { return (__x & 0x7fff) != 0; }                              \
    WC_EMU_F16_FROM(T, float)                                                                      \
    WC_EMU_F16_FROM(T, double)                                                                     \
    WC_EMU_F16_INTEGERS(T, char)                                                                   \
    WC_EMU_F16_INTEGERS(T, short)                                                                  \
    WC_EMU_F16_INTEGERS(T, int)                                                                    \
    WC_EMU_F16_INTEGERS(T, long)                                                                   \
    WC_EMU_F16_INTEGERS(T, long long)                                                              \
  };                                                                                               \
  struct alignas(4) T2 {                                                                           \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    WC_EMU_MATH constexpr T2(T low, T high) : x(low), y(high) {}                                   \
  };

#define WC_EMU_F16_ROUNDED(T, name, other, Other, suffix, mode)                                    \
  WC_EMU_MATH T __##other##2##name##suffix(Other x) {                                              \
    return T##_raw{T::format::encode((long double)x, wc_emu_math::rounding::mode)};                \
  }
#define WC_EMU_F16_BOTH_WAYS(T, name, other, Other, suffix, mode)                                  \
  WC_EMU_F16_ROUNDED(T, name, other, Other, suffix, mode)                                          \
  WC_EMU_MATH Other __##name##2##other##suffix(T x) {                                              \
    return wc_emu_math::to_integer<Other>((float)x, wc_emu_math::rounding::mode);                  \
  }
#define WC_EMU_F16_ROUNDINGS(define, ...)                                                          \
  define(__VA_ARGS__, _rn, nearest) define(__VA_ARGS__, _rz, zero) define(__VA_ARGS__, _ru, up)    \
      define(__VA_ARGS__, _rd, down)

/* `name` is the type's part in the names of functions: half or bfloat16. */
#define WC_EMU_F16_CONVERSIONS(T, T2, name)                                                        \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_ROUNDED, T, name, float, float)                                  \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_BOTH_WAYS, T, name, short, short)                                \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_BOTH_WAYS, T, name, ushort, unsigned short)                      \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_BOTH_WAYS, T, name, int, int)                                    \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_BOTH_WAYS, T, name, uint, unsigned)                              \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_BOTH_WAYS, T, name, ll, long long)                               \
  WC_EMU_F16_ROUNDINGS(WC_EMU_F16_BOTH_WAYS, T, name, ull, unsigned long long)                     \
  WC_EMU_MATH T __float2##name(float x) { return x; }                                              \
  WC_EMU_MATH T __double2##name(double x) { return x; }                                            \
  WC_EMU_MATH float __##name##2float(T x) { return x; }                                            \
  WC_EMU_MATH T __ushort_as_##name(unsigned short x) { return T##_raw{x}; }                        \
  WC_EMU_MATH T __short_as_##name(short x) { return T##_raw{(unsigned short)x}; }                  \
  WC_EMU_MATH unsigned short __##name##_as_ushort(T x) { return x.__x; }                           \
  WC_EMU_MATH short __##name##_as_short(T x) { return (short)x.__x; }                              \
  WC_EMU_MATH T2 make_##name##2(T x, T y) { return {x, y}; }                                       \
  WC_EMU_MATH T2 __halves2##name##2(T x, T y) { return {x, y}; }                                   \
  WC_EMU_MATH T2 __##name##2##name##2(T x) { return {x, x}; }                                      \
  WC_EMU_MATH T2 __float2##name##2_rn(float x) { return {x, x}; }                                  \
  WC_EMU_MATH T2 __floats2##name##2_rn(float x, float y) { return {x, y}; }                        \
  WC_EMU_MATH T2 __float22##name##2_rn(float2 v) { return {v.x, v.y}; }                            \
  WC_EMU_MATH float2 __##name##22float2(T2 v) { return {v.x, v.y}; }                               \
  WC_EMU_MATH T __low2##name(T2 v) { return v.x; }                                                 \
  WC_EMU_MATH T __high2##name(T2 v) { return v.y; }                                                \
  WC_EMU_MATH float __low2float(T2 v) { return v.x; }                                              \
  WC_EMU_MATH float __high2float(T2 v) { return v.y; }                                             \
  WC_EMU_MATH T2 __lowhigh2highlow(T2 v) { return {v.y, v.x}; }

#define WC_EMU_F16_BINARY(T, T2, name, result)                                                     \
  WC_EMU_MATH T name(T x, T y) {                                                                   \
    const double a = (float)x, b = (float)y;                                                       \
    return result;                                                                                 \
  }                                                                                                \
  WC_EMU_MATH T2 name##2(T2 x, T2 y) { return {name(x.x, y.x), name(x.y, y.y)}; }

/* A double has over twice the digits, so rounding to it first changes no result. */
#define WC_EMU_F16_OPERATOR(T, T2, op)                                                             \
  WC_EMU_MATH T operator op(T x, T y) { return (double)(float)x op(double)(float) y; }             \
  WC_EMU_MATH T2 operator op(T2 x, T2 y) { return {x.x op y.x, x.y op y.y}; }                      \
  WC_EMU_MATH T &operator op##=(T &x, T y) { return x = x op y; }                                  \
  WC_EMU_MATH T2 &operator op##=(T2 &x, T2 y) { return x = x op y; }
#define WC_EMU_F16_NAMED(T, T2, name, name2, op)                                                   \
  WC_EMU_F16_OPERATOR(T, T2, op)                                                                   \
  WC_EMU_MATH T name(T x, T y) { return x op y; }                                                  \
  WC_EMU_MATH T2 name2(T2 x, T2 y) { return x op y; }

/* The named comparisons are false for a NaN, __hne() included; the operator != is true. */
#define WC_EMU_F16_COMPARISON(T, T2, name, op)                                                     \
  WC_EMU_MATH bool operator op(T x, T y) { return (float)x op(float) y; }                          \
  WC_EMU_MATH bool __h##name##u(T x, T y) { return __hisnan(x) || __hisnan(y) || x op y; }         \
  WC_EMU_MATH bool __h##name(T x, T y) { return !__hisnan(x) && !__hisnan(y) && x op y; }          \
  WC_EMU_MATH bool __hb##name##2(T2 x, T2 y) {                                                     \
    return __h##name(x.x, y.x) && __h##name(x.y, y.y);                                             \
  }                                                                                                \
  WC_EMU_MATH T2 __h##name##2(T2 x, T2 y) {                                                        \
    return {(int)__h##name(x.x, y.x), (int)__h##name(x.y, y.y)};                                   \
  }

#define WC_EMU_F16_FUNCTION(T, T2, name, result)                                                   \
  WC_EMU_MATH T h##name(T value) {                                                                 \
    const double x = (float)value;                                                                 \
    return result;                                                                                 \
  }                                                                                                \
  WC_EMU_MATH T2 h2##name(T2 v) { return {h##name(v.x), h##name(v.y)}; }
#define WC_EMU_F16_LIBM(T, T2, name) WC_EMU_F16_FUNCTION(T, T2, name, name(x))

#define WC_EMU_F16_ARITHMETIC(T, T2)                                                               \
  WC_EMU_MATH bool __hisnan(T x) { return (x.__x & 0x7fff) > T::format::infinity; }                \
  WC_EMU_MATH int __hisinf(T x) {                                                                  \
    return (x.__x & 0x7fff) == T::format::infinity ? 1 - 2 * (x.__x >> 15) : 0;                    \
  }                                                                                                \
  WC_EMU_F16_NAMED(T, T2, __hadd, __hadd2, +)                                                      \
  WC_EMU_F16_NAMED(T, T2, __hsub, __hsub2, -)                                                      \
  WC_EMU_F16_NAMED(T, T2, __hmul, __hmul2, *)                                                      \
  WC_EMU_F16_NAMED(T, T2, __hdiv, __h2div, /)                                                      \
  WC_EMU_F16_BINARY(T, T2, __hmin, min(a, b))                                                      \
  WC_EMU_F16_BINARY(T, T2, __hmax, max(a, b))                                                      \
  WC_EMU_F16_LIBM(T, T2, ceil)                                                                     \
  WC_EMU_F16_LIBM(T, T2, floor)                                                                    \
  WC_EMU_F16_LIBM(T, T2, rint)                                                                     \
  WC_EMU_F16_LIBM(T, T2, trunc)                                                                    \
  WC_EMU_F16_LIBM(T, T2, sqrt)                                                                     \
  WC_EMU_F16_LIBM(T, T2, rsqrt)                                                                    \
  WC_EMU_F16_LIBM(T, T2, exp)                                                                      \
  WC_EMU_F16_LIBM(T, T2, exp2)                                                                     \
  WC_EMU_F16_LIBM(T, T2, exp10)                                                                    \
  WC_EMU_F16_LIBM(T, T2, log)                                                                      \
  WC_EMU_F16_LIBM(T, T2, log2)                                                                     \
  WC_EMU_F16_LIBM(T, T2, log10)                                                                    \
  WC_EMU_F16_LIBM(T, T2, sin)                                                                      \
  WC_EMU_F16_LIBM(T, T2, cos)                                                                      \
  WC_EMU_F16_LIBM(T, T2, tanh)                                                                     \
  WC_EMU_F16_FUNCTION(T, T2, rcp, 1 / x)                                                           \
  WC_EMU_F16_COMPARISON(T, T2, eq, ==)                                                             \
  WC_EMU_F16_COMPARISON(T, T2, ne, !=)                                                             \
  WC_EMU_F16_COMPARISON(T, T2, lt, <)                                                              \
  WC_EMU_F16_COMPARISON(T, T2, le, <=)                                                             \
  WC_EMU_F16_COMPARISON(T, T2, gt, >)                                                              \
  WC_EMU_F16_COMPARISON(T, T2, ge, >=)                                                             \
  WC_EMU_MATH T operator+(T x) { return x; }                                                       \
  WC_EMU_MATH T operator-(T x) { return -(float)x; }                                               \
  WC_EMU_MATH T2 operator-(T2 v) { return {-v.x, -v.y}; }                                          \
  WC_EMU_MATH T __hneg(T x) { return -x; }                                                         \
  WC_EMU_MATH T2 __hneg2(T2 v) { return -v; }                                                      \
  WC_EMU_MATH T __habs(T x) { return fabsf((float)x); }                                            \
  WC_EMU_MATH T2 __habs2(T2 v) { return {__habs(v.x), __habs(v.y)}; }                              \
  WC_EMU_MATH T __hfma(T a, T b, T c) {                                                            \
    return T##_raw{T::format::encode(wc_emu_math::fused((float)a, (float)b, (float)c))};           \
  }                                                                                                \
  WC_EMU_MATH T2 __hfma2(T2 a, T2 b, T2 c) {                                                       \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                         \
  }

/* Only a subject's build has the warp intrinsics that these forward to. */
#ifdef __WARPCHECK_EMU__
#define WC_EMU_F16_SHUFFLE(T, Bits, name, Lane)                                                    \
  WC_EMU_MATH T name(unsigned mask, T x, Lane lane, int width = 32) {                              \
    return __builtin_bit_cast(                                                                     \
        T, (Bits)name(mask, (unsigned)__builtin_bit_cast(Bits, x), lane, width));                  \
  }
#else
#define WC_EMU_F16_SHUFFLE(T, Bits, name, Lane)
#endif
#define WC_EMU_F16_SHUFFLES(T, Bits)                                                               \
  WC_EMU_F16_SHUFFLE(T, Bits, __shfl_sync, int)                                                    \
  WC_EMU_F16_SHUFFLE(T, Bits, __shfl_xor_sync, int)                                                \
  WC_EMU_F16_SHUFFLE(T, Bits, __shfl_up_sync, unsigned)                                            \
  WC_EMU_F16_SHUFFLE(T, Bits, __shfl_down_sync, unsigned)

#endif
