/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), as cuRAND lays it out. */
#ifndef WCK_REF_PHILOX_H
#define WCK_REF_PHILOX_H

#include <stddef.h>
#include <stdint.h>

void wck_ref_philox_block(const uint32_t counter[4], const uint32_t key[2], uint32_t out[4]);

/* The `4 * blocks` words that follow curand_init(seed, 0, 4 * first_block, &state). */
void wck_ref_philox(uint64_t seed, uint64_t first_block, size_t blocks, uint32_t *out);

#endif
