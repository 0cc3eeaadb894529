/* Prefix sums, left to right. Each starts from `init` and returns the sum of it and all of `in`, so
 * a long array can be scanned piece by piece. `out` may be `in`. Signed sums must not overflow. */
#ifndef WCK_REF_SCAN_H
#define WCK_REF_SCAN_H

#include <stddef.h>
#include <stdint.h>

/* The map x -> a*x + b (mod 2^32) is held with a in the high half and b in the low. */
#define WCK_REF_AFFINE_IDENTITY (UINT64_C(1) << 32)

/* The map that applies `earlier`, then `later`. */
uint64_t wck_ref_affine_then(uint64_t earlier, uint64_t later);

#define WCK_REF_SCAN_TYPES(X)                                                                      \
  X(i32, int32_t, WCK_REF_PLUS)                                                                    \
  X(u32, uint32_t, WCK_REF_PLUS)                                                                   \
  X(i64, int64_t, WCK_REF_PLUS)                                                                    \
  X(u64, uint64_t, WCK_REF_PLUS)                                                                   \
  X(f32, float, WCK_REF_PLUS)                                                                      \
  X(f64, double, WCK_REF_PLUS)                                                                     \
  X(affine, uint64_t, wck_ref_affine_then)

#define WCK_REF_PLUS(a, b) ((a) + (b))

#define WCK_REF_DECLARE_SCAN(name, T, combine)                                                     \
  T wck_ref_scan_exclusive_##name(const T in[], T out[], size_t n, T init);                        \
  T wck_ref_scan_inclusive_##name(const T in[], T out[], size_t n, T init);
WCK_REF_SCAN_TYPES(WCK_REF_DECLARE_SCAN)

#endif
