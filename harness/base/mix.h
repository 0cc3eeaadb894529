#ifndef WC_BASE_MIX_H
#define WC_BASE_MIX_H

#include <warpcheck/types.h>

/* One step of SplitMix64: a bijection that spreads every input bit over the result. */
WC_INLINE uint64_t wc_mix(uint64_t x) {
  x += UINT64_C(0x9E3779B97F4A7C15);
  x = (x ^ (x >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
  x = (x ^ (x >> 27)) * UINT64_C(0x94D049BB133111EB);
  return x ^ (x >> 31);
}

/* The bits needed to write `x`: 0 for 0. */
WC_INLINE uint32_t wc_bit_width(uint64_t x) {
#ifdef __CUDA_ARCH__
  return 64 - (uint32_t)__clzll((long long)x);
#else
  return x ? 64 - (uint32_t)__builtin_clzll(x) : 0;
#endif
}

WC_INLINE uint64_t wc_low_bits(uint32_t count) {
  return count < 64 ? (UINT64_C(1) << count) - 1 : ~UINT64_C(0);
}
WC_INLINE uint64_t wc_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
WC_INLINE uint64_t wc_max(uint64_t a, uint64_t b) { return a > b ? a : b; }

#endif
