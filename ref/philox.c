#include "philox.h"

static inline void block(const uint32_t counter[4], const uint32_t key[2], uint32_t out[4]) {
  uint32_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
#pragma GCC unroll 10
  for (uint32_t round = 0; round < 10; round++) {
    const uint64_t left = UINT64_C(0xD2511F53) * a, right = UINT64_C(0xCD9E8D57) * c;
    a = (uint32_t)(right >> 32) ^ b ^ (key[0] + round * 0x9E3779B9U);
    b = (uint32_t)right;
    c = (uint32_t)(left >> 32) ^ d ^ (key[1] + round * 0xBB67AE85U);
    d = (uint32_t)left;
  }
  out[0] = a, out[1] = b, out[2] = c, out[3] = d;
}

void wck_ref_philox_block(const uint32_t counter[4], const uint32_t key[2], uint32_t out[4]) {
  block(counter, key, out);
}

/* Every generated input passes through here, and the compiler can do several blocks at once. */
#if defined(__x86_64__) && !defined(__clang__)
__attribute__((target_clones("avx2", "default")))
#endif
void wck_ref_philox(uint64_t seed, uint64_t first_block, size_t blocks, uint32_t *out) {
  const uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
  for (size_t i = 0; i < blocks; i++) {
    const uint64_t at = first_block + i;
    const uint32_t counter[4] = {(uint32_t)at, (uint32_t)(at >> 32), 0, 0};
    block(counter, key, out + 4 * i);
  }
}
