/* CUDA's device math, in the global namespace. What IEEE 754 fixes has the device's bits, a NaN's
 * payload aside. Other functions come from the host's library, within the error CUDA documents.
 * Arithmetic with directed rounding is left out, so a file that uses it is reported as not run. */
#ifndef WC_EMU_MATH_H
#define WC_EMU_MATH_H

#include "emu_math_convert.h"
#include "emu_math_integer.h"

/* C++'s versions of these make abs(), isnan(), signbit() and the float overloads global. */
#include <math.h>
#include <stdlib.h>

/* For names that some glibc declares: the definition must agree with that declaration. */
#define WC_EMU_LIBM extern "C" WC_EMU_MATH

namespace wc_emu_math {
/* Unlike the host's, the device's minimum and maximum put -0 below +0 and skip signalling NaNs. */
template <typename T> WC_EMU_MATH T extreme(T a, T b, bool least) {
  if (__builtin_isnan(a) || __builtin_isnan(b))
    return __builtin_isnan(a) ? b : a;
  return (a == b ? __builtin_signbit(a) != 0 : a < b) == least ? a : b;
}
} // namespace wc_emu_math

#define WC_EMU_EXTREME(name, T, least)                                                             \
  extern WC_EMU_MATH __attribute__((gnu_inline)) T name(T a, T b) noexcept {                       \
    return wc_emu_math::extreme(a, b, least);                                                      \
  }
#define WC_EMU_MIN_MAX(Result, A, B)                                                               \
  WC_EMU_MATH Result min(A a, B b) { return wc_emu_math::extreme<Result>(a, b, true); }            \
  WC_EMU_MATH Result max(A a, B b) { return wc_emu_math::extreme<Result>(a, b, false); }
extern "C" {
WC_EMU_EXTREME(fminf, float, true)
WC_EMU_EXTREME(fmaxf, float, false)
WC_EMU_EXTREME(fmin, double, true)
WC_EMU_EXTREME(fmax, double, false)
}
WC_EMU_MIN_MAX(float, float, float)
WC_EMU_MIN_MAX(double, double, double)
WC_EMU_MIN_MAX(double, float, double)
WC_EMU_MIN_MAX(double, double, float)
#undef WC_EMU_MIN_MAX
#undef WC_EMU_EXTREME

WC_EMU_MATH float __fadd_rn(float x, float y) { return x + y; }
WC_EMU_MATH float __fsub_rn(float x, float y) { return x - y; }
WC_EMU_MATH float __fmul_rn(float x, float y) { return x * y; }
WC_EMU_MATH float __fdiv_rn(float x, float y) { return x / y; }
WC_EMU_MATH float __frcp_rn(float x) { return 1 / x; }
WC_EMU_MATH float __fsqrt_rn(float x) { return sqrtf(x); }
WC_EMU_MATH float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
WC_EMU_MATH double __dadd_rn(double x, double y) { return x + y; }
WC_EMU_MATH double __dsub_rn(double x, double y) { return x - y; }
WC_EMU_MATH double __dmul_rn(double x, double y) { return x * y; }
WC_EMU_MATH double __ddiv_rn(double x, double y) { return x / y; }
WC_EMU_MATH double __drcp_rn(double x) { return 1 / x; }
WC_EMU_MATH double __dsqrt_rn(double x) { return sqrt(x); }
WC_EMU_MATH double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

WC_EMU_MATH float __saturatef(float x) { return x > 1 ? 1 : (x > 0 ? x : 0); }
WC_EMU_MATH float fdividef(float x, float y) { return x / y; }
/* The device multiplies by the reciprocal, which it flushes to zero beyond 2^126. */
WC_EMU_MATH float __fdividef(float x, float y) {
  return fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y;
}

WC_EMU_LIBM float rsqrtf(float x) noexcept { return (float)(1 / sqrt((double)x)); }
WC_EMU_LIBM double rsqrt(double x) noexcept { return (double)(1 / sqrtl(x)); }
WC_EMU_MATH float rsqrt(float x) { return rsqrtf(x); }
WC_EMU_MATH void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

WC_EMU_LIBM float __expf(float x) noexcept { return expf(x); }
WC_EMU_LIBM float __exp10f(float x) noexcept { return exp10f(x); }
WC_EMU_LIBM float __logf(float x) noexcept { return logf(x); }
WC_EMU_LIBM float __log2f(float x) noexcept { return log2f(x); }
WC_EMU_LIBM float __log10f(float x) noexcept { return log10f(x); }
WC_EMU_LIBM float __sinf(float x) noexcept { return sinf(x); }
WC_EMU_LIBM float __cosf(float x) noexcept { return cosf(x); }
WC_EMU_LIBM float __tanf(float x) noexcept { return tanf(x); }
WC_EMU_LIBM float __tanhf(float x) noexcept { return tanhf(x); }
WC_EMU_LIBM void __sincosf(float x, float *sine, float *cosine) noexcept {
  *sine = sinf(x);
  *cosine = cosf(x);
}
/* Through the logarithm, as on the device: a negative base gives NaN, unlike powf(). */
WC_EMU_LIBM float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }

#undef WC_EMU_LIBM

#endif
