/* make_int2(), make_float4() and their kin. */
#ifndef WC_EMU_VECTOR_FUNCTIONS_H
#define WC_EMU_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define WC_EMU_MAKER(vector) __attribute__((always_inline)) inline vector make_##vector
#define WC_EMU_MAKER4(vector, T)                                                                   \
  WC_EMU_MAKER(vector)(T x, T y, T z, T w) { return {x, y, z, w}; }
#define WC_EMU_MAKERS(name, T)                                                                     \
  WC_EMU_MAKER(name##1)(T x) { return {x}; }                                                       \
  WC_EMU_MAKER(name##2)(T x, T y) { return {x, y}; }                                               \
  WC_EMU_MAKER(name##3)(T x, T y, T z) { return {x, y, z}; }                                       \
  WC_EMU_MAKER4(name##4, T)
#define WC_EMU_ALIGNED_MAKERS(name, T) WC_EMU_MAKER4(name##4_16a, T) WC_EMU_MAKER4(name##4_32a, T)

WC_EMU_NARROW_VECTORS(WC_EMU_MAKERS)
WC_EMU_WIDE_VECTORS(WC_EMU_MAKERS)
WC_EMU_WIDE_VECTORS(WC_EMU_ALIGNED_MAKERS)

#undef WC_EMU_ALIGNED_MAKERS
#undef WC_EMU_MAKERS
#undef WC_EMU_MAKER4
#undef WC_EMU_MAKER

#endif
