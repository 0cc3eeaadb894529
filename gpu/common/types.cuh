// The element types, and the associative operators over them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>

// X(name in an entry point, type, unsigned type of the same size)
#define WCK_INTEGER_TYPES(X)                                                                       \
  X(i32, int32_t, uint32_t)                                                                        \
  X(u32, uint32_t, uint32_t)                                                                       \
  X(i64, int64_t, uint64_t)                                                                        \
  X(u64, uint64_t, uint64_t)
#define WCK_FLOAT_TYPES(X) X(f32, float, uint32_t) X(f64, double, uint64_t)
#define WCK_TYPES(X) WCK_INTEGER_TYPES(X) WCK_FLOAT_TYPES(X)

namespace wck {

using Count = unsigned long long; // what atomicAdd takes

template <class T> __host__ __device__ constexpr T lesser(T a, T b) { return b < a ? b : a; }
template <class T> __host__ __device__ constexpr T greater(T a, T b) { return a < b ? b : a; }

__host__ __device__ constexpr size_t pieces(size_t n, size_t each) {
  return n / each + (n % each != 0);
}

// An operator has a Value type, an identity, and combine(earlier, later), which need not commute.
template <class T> struct Sum {
  using Value = T;
  __host__ __device__ static constexpr T identity() { return T(0); }
  __host__ __device__ static constexpr T combine(T earlier, T later) { return earlier + later; }
};

// Maps x -> a*x + b (mod 2^32), with a in the high half and b in the low.
struct Affine {
  using Value = uint64_t;
  __host__ __device__ static constexpr Value identity() { return Value(1) << 32; }
  __host__ __device__ static constexpr Value combine(Value earlier, Value later) {
    const uint32_t scale = uint32_t(later >> 32);
    const uint32_t a = scale * uint32_t(earlier >> 32);
    const uint32_t b = scale * uint32_t(earlier) + uint32_t(later);
    return Value(a) << 32 | b;
  }
};

template <class To, class From> __host__ __device__ inline To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From), "bit_cast keeps the size");
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

} // namespace wck
