/* Stream compaction. Each copies the chosen values to `out`, bit for bit and in order, and returns
 * how many there are. */
#ifndef WCK_REF_SELECT_H
#define WCK_REF_SELECT_H

#include <stddef.h>
#include <stdint.h>

#define WCK_REF_SELECT_TYPES(X)                                                                    \
  X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t) X(f32, float) X(f64, double)

#define WCK_REF_DECLARE_SELECT(name, T)                                                            \
  size_t wck_ref_select_less_##name(const T keys[], const T values[], T out[], size_t n, T cut);   \
  size_t wck_ref_select_flagged_##name(const int32_t flags[], const T values[], T out[], size_t n);
WCK_REF_SELECT_TYPES(WCK_REF_DECLARE_SELECT)

#endif
