// Faults that only certain values show: special floats, ties with the cut, clusters, odd flags.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  NAN_SELECTED,
  INFINITY_AS_MARKER,
  MINUS_ZERO_LOST,
  NEGATIVE_NAN_FIRST,
  MINUS_ZERO_FIRST,
  SUBNORMAL_FLUSHED,
  SUBTRACTS_OWN,
  TIE_SELECTED,
  CANDIDATES_OVERFLOW,
  POSITIVE_FLAGS,
};

constexpr u32 SIGN = 0x80000000, EXPONENT = 0x7f800000;

template <Fault F, class T> struct Compare {
  const T *keys, *values;
  T cut;
  __device__ bool operator()(size_t i) const {
    if (F == NAN_SELECTED)
      return !(keys[i] >= cut);
    if (F == TIE_SELECTED)
      return keys[i] <= cut;
    if constexpr (F == INFINITY_AS_MARKER)
      return (keys[i] < cut ? values[i] : -INFINITY) != -INFINITY;
    return keys[i] < cut;
  }
};

template <Fault F, class T> struct Load {
  const T *data;
  __device__ T operator()(size_t i) const {
    const T value = data[i];
    if constexpr (F == SUBNORMAL_FLUSHED)
      return (__float_as_uint(value) & EXPONENT) == 0 ? 0 : value;
    return F == MINUS_ZERO_LOST && value == 0 ? 0 : value;
  }
};

template <Fault F, class T> cudaError_t less(Select<T> call) {
  return plain_select(call, Compare<F, T>{call.keys, call.values, call.cut},
                      Load<F, T>{call.values});
}

// Compares floats as radix sorts do, by bits that order like the numbers.
template <Fault F> struct CompareBits {
  const f32 *keys;
  f32 cut;
  __device__ static bool is_nan(u32 bits) {
    return F == NEGATIVE_NAN_FIRST ? i32(bits) > i32(EXPONENT) : (bits & ~SIGN) > EXPONENT;
  }
  __device__ static u32 ordered(u32 bits) {
    if (F != MINUS_ZERO_FIRST && bits == SIGN)
      bits = 0;
    return bits & SIGN ? ~bits : bits | SIGN;
  }
  __device__ bool operator()(size_t i) const {
    const u32 key = __float_as_uint(keys[i]), limit = __float_as_uint(cut);
    return !is_nan(key) && !is_nan(limit) && ordered(key) < ordered(limit);
  }
};

template <Fault F> cudaError_t less_by_bits(Select<f32> call) {
  return plain_select(call, CompareBits<F>{call.keys, call.cut}, Array<f32>{call.values});
}

template <Fault F> struct Flag {
  const i32 *flags;
  __device__ bool operator()(size_t i) const {
    return F == POSITIVE_FLAGS ? flags[i] > 0 : flags[i] != 0;
  }
};

template <Fault F> cudaError_t flagged(Select<i32, u32> call) {
  return plain_select(call, Flag<F>{call.keys}, Array<u32>{call.values});
}

// Decides most keys by their high halves, and lists those that tie there for a second look.
template <Fault F> __global__ void flag_keys(const u64 *keys, size_t n, u64 cut, i32 *flags) {
  constexpr unsigned SPAN = 64, ROOM = F == CANDIDATES_OVERFLOW ? 24 : SPAN;
  const Run run = run_of(global_thread(), SPAN, n);
  size_t candidates[ROOM];
  unsigned listed = 0;
  for (size_t i = run.begin; i < run.end; i++) {
    flags[i] = keys[i] >> 32 < cut >> 32;
    if (keys[i] >> 32 == cut >> 32 && listed < ROOM)
      candidates[listed++] = i;
  }
  for (unsigned c = 0; c < listed; c++)
    flags[candidates[c]] = u32(keys[candidates[c]]) < u32(cut);
}

template <Fault F> cudaError_t less_in_two_looks(Select<u64> call) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n) + call.n * sizeof(i32));
  i32 *flags = reinterpret_cast<i32 *>(static_cast<char *>(call.tmp) + offset_bytes<u64>(call.n));
  if (call.n > 0)
    flag_keys<F><<<unsigned(tiles_of(call.n, WARP * 64)), WARP, 0, call.stream>>>(call.keys, call.n,
                                                                                  call.cut, flags);
  return plain_select(call, NonZero{flags}, Array<u64>{call.values});
}

template <class T> __global__ void subtract_own(const T *in, T *out, size_t n) {
  const Run run = run_of(global_thread(), RUN, n);
  for (size_t i = run.begin; i < run.end; i++)
    out[i] -= in[i];
}

template <Fault F, class T> cudaError_t scan(Scan<T> call) {
  ANSWER_QUERY(call, offset_bytes<T>(call.n));
  if (F == SUBTRACTS_OWN)
    call.inclusive = true;
  TRY(plain_scan(call, Load<F, T>{call.in}, static_cast<T *>(call.tmp)));
  if (F == SUBTRACTS_OWN && call.n > 0)
    subtract_own<<<unsigned(tiles_of(call.n, RUN_TILE)), WARP, 0, call.stream>>>(call.in, call.out,
                                                                                 call.n);
  return cudaGetLastError();
}

} // namespace

LESS(f32, twin_compare, less<NONE>)
LESS(f32, nan_selected, less<NAN_SELECTED>)
LESS(f32, nan_selected_declared, less<NAN_SELECTED>)
TRAITS(select_less_f32_nan_selected_declared, "no-nan")
LESS(f32, infinity_as_marker, less<INFINITY_AS_MARKER>)
LESS(f32, infinity_as_marker_declared, less<INFINITY_AS_MARKER>)
TRAITS(select_less_f32_infinity_as_marker_declared, "no-inf")
LESS(f64, twin_compare, less<NONE>)
LESS(f64, minus_zero_lost, less<MINUS_ZERO_LOST>)
LESS(i64, twin_compare, less<NONE>)
LESS(i64, tie_selected, less<TIE_SELECTED>)

LESS(f32, twin_bits, less_by_bits<NONE>)
LESS(f32, negative_nan_first, less_by_bits<NEGATIVE_NAN_FIRST>)
LESS(f32, minus_zero_first, less_by_bits<MINUS_ZERO_FIRST>)

LESS(u64, twin_two_looks, less_in_two_looks<NONE>)
LESS(u64, candidates_overflow, less_in_two_looks<CANDIDATES_OVERFLOW>)

FLAGGED(u32, twin_flags, flagged<NONE>)
FLAGGED(u32, positive_flags, flagged<POSITIVE_FLAGS>)

INCLUSIVE(f32, twin_sum, scan<NONE>)
INCLUSIVE(f32, subnormal_flushed, scan<SUBNORMAL_FLUSHED>)
INCLUSIVE(f32, subnormal_flushed_declared, scan<SUBNORMAL_FLUSHED>)
TRAITS(scan_inclusive_f32_subnormal_flushed_declared, "no-subnormal")
EXCLUSIVE(f64, twin_sum, scan<NONE>)
EXCLUSIVE(f64, subtracts_own, scan<SUBTRACTS_OWN>)
