/* Checks of the emulator's C++ headers against known values. */
#ifndef WC_TESTS_INTRINSICS_KNOWN_H
#define WC_TESTS_INTRINSICS_KNOWN_H

extern "C" {
#include "tests/support/support.h"
}

#include <string.h>
#include <type_traits>

/* Hides a value from the compiler's constant folding. */
template <typename T> T opaque(T value) {
  const volatile T copy = value;
  return copy;
}

template <typename T, typename U> bool same_bits(T got, U expected) {
  static_assert(std::is_same_v<T, U>, "the result has another type than in CUDA");
  return memcmp(&got, &expected, sizeof got) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}

#define KNOWN(call, expected) ck_assert_msg(same_bits(call, expected), "%s", #call " != " #expected)

#endif
