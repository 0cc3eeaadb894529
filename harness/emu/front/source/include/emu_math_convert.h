/* CUDA's reinterpretations, and its conversions with a named rounding. */
#ifndef WC_EMU_MATH_CONVERT_H
#define WC_EMU_MATH_CONVERT_H

#include "emu_math_integer.h"

#define WC_EMU_REINTERPRET(name, To, From)                                                         \
  WC_EMU_MATH To name(From x) { return __builtin_bit_cast(To, x); }
WC_EMU_REINTERPRET(__float_as_int, int, float)
WC_EMU_REINTERPRET(__float_as_uint, unsigned, float)
WC_EMU_REINTERPRET(__int_as_float, float, int)
WC_EMU_REINTERPRET(__uint_as_float, float, unsigned)
WC_EMU_REINTERPRET(__double_as_longlong, long long, double)
WC_EMU_REINTERPRET(__longlong_as_double, double, long long)
#undef WC_EMU_REINTERPRET

WC_EMU_MATH int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
WC_EMU_MATH int __double2loint(double x) { return (int)__double_as_longlong(x); }
WC_EMU_MATH double __hiloint2double(int high, int low) {
  return __longlong_as_double((long long)wc_emu_math::join((unsigned)low, (unsigned)high));
}

namespace wc_emu_math {
enum class rounding { nearest, zero, up, down };

/* Saturates. A NaN gives 0 if both types have at most 32 bits, else the top bit alone. */
template <typename To, typename From> WC_EMU_MATH To to_integer(From x, rounding mode) {
  constexpr unsigned long long top = 1ULL << (8 * sizeof(To) - 1);
  constexpr bool is_signed = (To)-1 < (To)1;
  constexpr To least = is_signed ? (To)top : (To)0, most = (To)~least;
  if (__builtin_isnan(x))
    return sizeof(From) <= 4 && sizeof(To) <= 4 ? (To)0 : (To)top;
  const double whole = mode == rounding::nearest ? __builtin_rint(x)
                       : mode == rounding::zero  ? __builtin_trunc(x)
                       : mode == rounding::up    ? __builtin_ceil(x)
                                                 : __builtin_floor(x);
  if (whole >= (is_signed ? 1.0 : 2.0) * (double)top)
    return most;
  return whole <= (double)least ? least : (To)whole;
}

WC_EMU_MATH float next(float x, float toward) { return __builtin_nextafterf(x, toward); }
WC_EMU_MATH double next(double x, double toward) { return __builtin_nextafter(x, toward); }

/* Rounds to nearest, then steps back if that went the wrong way. */
template <typename To, typename From> WC_EMU_MATH To to_float(From x, rounding mode) {
  static_assert(__LDBL_MANT_DIG__ >= 64, "long double must hold every 64-bit integer");
  const long double exact = x;
  const To nearest = (To)x;
  if (mode == rounding::zero)
    mode = exact < 0 ? rounding::up : rounding::down;
  if (mode == rounding::up && nearest < exact)
    return next(nearest, (To)__builtin_inf());
  if (mode == rounding::down && nearest > exact)
    return next(nearest, (To)-__builtin_inf());
  return nearest;
}
} // namespace wc_emu_math

#define WC_EMU_CONVERSION(name, convert, To, From, mode)                                           \
  WC_EMU_MATH To name(From x) { return wc_emu_math::convert<To>(x, wc_emu_math::rounding::mode); }
#define WC_EMU_CONVERSIONS(name, convert, To, From)                                                \
  WC_EMU_CONVERSION(name##_rn, convert, To, From, nearest)                                         \
  WC_EMU_CONVERSION(name##_rz, convert, To, From, zero)                                            \
  WC_EMU_CONVERSION(name##_ru, convert, To, From, up)                                              \
  WC_EMU_CONVERSION(name##_rd, convert, To, From, down)
WC_EMU_CONVERSIONS(__float2int, to_integer, int, float)
WC_EMU_CONVERSIONS(__float2uint, to_integer, unsigned, float)
WC_EMU_CONVERSIONS(__float2ll, to_integer, long long, float)
WC_EMU_CONVERSIONS(__float2ull, to_integer, unsigned long long, float)
WC_EMU_CONVERSIONS(__double2int, to_integer, int, double)
WC_EMU_CONVERSIONS(__double2uint, to_integer, unsigned, double)
WC_EMU_CONVERSIONS(__double2ll, to_integer, long long, double)
WC_EMU_CONVERSIONS(__double2ull, to_integer, unsigned long long, double)
WC_EMU_CONVERSIONS(__int2float, to_float, float, int)
WC_EMU_CONVERSIONS(__uint2float, to_float, float, unsigned)
WC_EMU_CONVERSIONS(__ll2float, to_float, float, long long)
WC_EMU_CONVERSIONS(__ull2float, to_float, float, unsigned long long)
WC_EMU_CONVERSIONS(__double2float, to_float, float, double)
WC_EMU_CONVERSIONS(__ll2double, to_float, double, long long)
WC_EMU_CONVERSIONS(__ull2double, to_float, double, unsigned long long)
#undef WC_EMU_CONVERSIONS
#undef WC_EMU_CONVERSION

WC_EMU_MATH double __int2double_rn(int x) { return x; }
WC_EMU_MATH double __uint2double_rn(unsigned x) { return x; }

#endif
