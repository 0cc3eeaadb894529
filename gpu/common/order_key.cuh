// Order statistics work on unsigned keys, one for each bit pattern, so that the three types of one
// size share their kernels and every result has the bits of an input.
#pragma once

#include "types.cuh"

#include <limits>
#include <type_traits>

namespace wck {

template <class K> constexpr K LAST_KEY = K(~K(0));
template <class K> constexpr unsigned KEY_BITS = 8 * sizeof(K);

// The largest value has the least key. NaNs of both signs come first, and +0 just before -0.
template <class K> struct Codec {
  K mirrored; // the bits that run backwards in a negative value
  K origin;

  __device__ K key(K bits) const { return K(origin - mirror(bits)); }
  __device__ K bits(K key) const { return mirror(K(origin - key)); }
  __device__ K mirror(K word) const {
    return K(word ^ (K(std::make_signed_t<K>(word) >> (KEY_BITS<K> - 1)) & mirrored));
  }
};

// Minus infinity gets the last key, so the negative NaNs beyond it wrap round to the front.
template <class K> constexpr Codec<K> float_codec(int fraction_bits) {
  constexpr K MAGNITUDE = LAST_KEY<K> / 2;
  return {MAGNITUDE, K(MAGNITUDE + (K(1) << fraction_bits) - 1)};
}

template <class T, class K> constexpr Codec<K> codec_of() {
  if constexpr (std::is_floating_point<T>::value)
    return float_codec<K>(std::numeric_limits<T>::digits - 1);
  else
    return {0, std::is_signed<T>::value ? LAST_KEY<K> / 2 : LAST_KEY<K>};
}

template <class K> struct Input {
  const K *bits;
  size_t n;
  Codec<K> codec;

  __device__ K operator[](size_t i) const { return codec.key(bits[i]); }
};

template <class K, class T> Input<K> input_of(const T *in, size_t n) {
  return {reinterpret_cast<const K *>(in), n, codec_of<T, K>()};
}

// Both ends belong to it.
template <class K> struct KeyRange {
  K least, most;

  __device__ bool holds(K key) const { return K(key - least) <= K(most - least); }
};

template <class K> __device__ inline KeyRange<K> all_keys() { return {0, LAST_KEY<K>}; }

__device__ inline unsigned bit_width(uint32_t x) { return 32 - unsigned(__clz(int(x))); }
__device__ inline unsigned bit_width(uint64_t x) { return 64 - unsigned(__clzll((long long)x)); }

} // namespace wck
