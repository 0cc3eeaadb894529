/* Order statistics. Rank 1 is the largest. Every NaN ties for largest, and -0 ties with +0. */
#ifndef WCK_REF_ORDER_H
#define WCK_REF_ORDER_H

#include <stddef.h>
#include <stdint.h>

#define WCK_REF_ORDER_TYPES(X)                                                                     \
  X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t) X(f32, float) X(f64, double)

/* An element type, as qsort knows one. */
typedef struct {
  size_t size;
  int (*compare)(const void *a, const void *b); /* negative if `a` has the lower rank */
  uint64_t (*level)(const void *value);         /* the same order: ascends with the rank */
} wck_ref_order;

#define WCK_REF_DECLARE_ORDER(name, T) extern const wck_ref_order wck_ref_order_##name;
WCK_REF_ORDER_TYPES(WCK_REF_DECLARE_ORDER)
/* Elements of these are uint16_t. The two floats are CUDA's __half and __nv_bfloat16. */
extern const wck_ref_order wck_ref_order_u16, wck_ref_order_f16, wck_ref_order_bf16;

/* Room for the sort, one for each input element. */
typedef struct {
  const wck_ref_order *order;
  const void *value;
} wck_ref_item;

/* By sorting. Among ties, the earlier element has the lower rank. */
void wck_ref_multiselect(const wck_ref_order *order, const void *in, size_t n,
                         const uint64_t ranks[], size_t k, void *out, wck_ref_item work[]);
void wck_ref_topk(const wck_ref_order *order, const void *in, size_t n, size_t k, void *values,
                  uint64_t indices[], wck_ref_item work[]);
/* The same for each row, into k values and columns a row. Rows start `stride` elements apart, and
 * `work` has room for one. */
void wck_ref_topk_rows(const wck_ref_order *order, const void *in, size_t rows, size_t cols,
                       size_t stride, size_t k, void *values, uint32_t indices[],
                       wck_ref_item work[]);

/* By counting, for an input that comes piece by piece. `levels` ascend strictly, and there is at
 * least one. Adds to counts[2j] the elements between levels[j - 1] and levels[j], and to
 * counts[2j + 1] those at levels[j]. Elements past the last level are not counted. */
void wck_ref_count_levels(const wck_ref_order *order, const void *in, size_t n,
                          const uint64_t levels[], size_t level_count, uint64_t counts[]);

/* The first place in `levels` that holds `level` or more; the last place if none does. */
size_t wck_ref_find_level(const uint64_t levels[], size_t level_count, uint64_t level);

#endif
