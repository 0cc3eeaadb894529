/* warpcheck's kernels as a C library: scan, select, order statistics, a filter and an ordered set.
 *
 *   cc main.c $(pkg-config --cflags --libs warpcheck-kernels)
 *
 * These rules hold for every function.
 *
 * - Pointers are to the current device's memory unless marked "host". They need only their
 *   element's alignment, and are not NULL even for length 0. Lengths may be 0.
 * - Work is ordered on `stream`. Arguments, host arrays too, stay valid until it drains.
 * - Inputs stay as they were. Outputs may serve as working space during the call.
 * - A function with `tmp` is called twice. With `tmp == NULL` it only stores the size of its
 *   scratch in `*tmp_bytes` (host). The second call has the same other arguments, and a `tmp` of
 *   that size, with any alignment and contents, that is not NULL even for size 0. Less scratch
 *   gives cudaErrorInvalidValue, and nothing is written.
 * - Calls that share no output, scratch or handle may overlap, from any threads and streams.
 *
 * A name holds its element type, and may end in a variant: another method with the same results.
 * So wck_topk_f32 and wck_topk_f32_bucket both take floats. */
#ifndef WARPCHECK_KERNELS_H
#define WARPCHECK_KERNELS_H

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WCK_FOR_EACH_TYPE(X, variant)                                                              \
  X(i32##variant, int32_t)                                                                         \
  X(u32##variant, uint32_t)                                                                        \
  X(i64##variant, int64_t)                                                                         \
  X(u64##variant, uint64_t)                                                                        \
  X(f32##variant, float)                                                                           \
  X(f64##variant, double)

/* ---- Scan ----
 *
 * Prefix sums; `init` counts as the first input, and `out` may be `in`. Integer sums wrap. Floats
 * are added in an order that may differ between calls. A call can be captured in a graph.
 *
 * The type `affine` is the map x -> a*x + b (mod 2^32), with a in the high half and b in the low;
 * its "sum" applies the earlier map first.
 *
 * The default makes a single pass. `_rss` reads the input twice, and no block waits for another. */
#define WCK_DECLARE_SCAN(name, T)                                                                  \
  cudaError_t wck_scan_exclusive_##name(void *tmp, size_t *tmp_bytes, const T in[], T out[],       \
                                        size_t n, T init, cudaStream_t stream);                    \
  cudaError_t wck_scan_inclusive_##name(void *tmp, size_t *tmp_bytes, const T in[], T out[],       \
                                        size_t n, cudaStream_t stream);
WCK_FOR_EACH_TYPE(WCK_DECLARE_SCAN, )
WCK_FOR_EACH_TYPE(WCK_DECLARE_SCAN, _rss)
WCK_DECLARE_SCAN(affine, uint64_t)
WCK_DECLARE_SCAN(affine_rss, uint64_t)

/* ---- Select ----
 *
 * Copies values[i], bit for bit and in order, where keys[i] < cut or where flags[i] != 0, and
 * stores how many in `*count`. `out` has room for `n`, and is untouched past `*count`. `values` may
 * be `keys`, and `out` may be `values`. A call can be captured in a graph.
 *
 * `_flags` stores a flag for each key and selects by those, which is slower. */
#define WCK_DECLARE_SELECT_LESS(name, T)                                                           \
  cudaError_t wck_select_less_##name(void *tmp, size_t *tmp_bytes, const T keys[],                 \
                                     const T values[], T out[], uint64_t *count, size_t n, T cut,  \
                                     cudaStream_t stream);
#define WCK_DECLARE_SELECT_FLAGGED(name, T)                                                        \
  cudaError_t wck_select_flagged_##name(void *tmp, size_t *tmp_bytes, const int32_t flags[],       \
                                        const T values[], T out[], uint64_t *count, size_t n,      \
                                        cudaStream_t stream);
WCK_FOR_EACH_TYPE(WCK_DECLARE_SELECT_LESS, )
WCK_FOR_EACH_TYPE(WCK_DECLARE_SELECT_LESS, _flags)
WCK_FOR_EACH_TYPE(WCK_DECLARE_SELECT_FLAGGED, )

/* ---- Order statistics ----
 *
 * Rank 1 is the largest element and rank `n` the smallest. Every NaN ties for largest, -0 ties with
 * +0, and a result always has the bits of an input element. */

/* out[i] gets the element of rank ranks[i], for i < k. `ranks` (host) come in any order and may
 * repeat. One outside 1..n gives cudaErrorInvalidValue. */
#define WCK_DECLARE_MULTISELECT(name, T)                                                           \
  cudaError_t wck_multiselect_##name(void *tmp, size_t *tmp_bytes, const T in[], size_t n,         \
                                     const uint64_t ranks[], size_t k, T out[],                    \
                                     cudaStream_t stream);
WCK_FOR_EACH_TYPE(WCK_DECLARE_MULTISELECT, )

/* The `k` largest, descending, with their distinct places in `in`; among ties, any. k > n gives
 * cudaErrorInvalidValue. A call can be captured in a graph.
 *
 * The default filters by a bound from a sample. `_bucket` first finds rank k exactly. */
#define WCK_DECLARE_TOPK(name, T)                                                                  \
  cudaError_t wck_topk_##name(void *tmp, size_t *tmp_bytes, const T in[], size_t n, size_t k,      \
                              T values[], uint64_t indices[], cudaStream_t stream);
WCK_FOR_EACH_TYPE(WCK_DECLARE_TOPK, )
WCK_FOR_EACH_TYPE(WCK_DECLARE_TOPK, _bucket)

/* The top `k` of each of `rows` rows of `cols`, which start `stride` elements apart, into rows * k
 * values and columns. A row's are descending if `sorted`, and else in any order. The `void` arrays
 * hold __half and __nv_bfloat16. k > cols, cols > stride, cols >= 2^32 and rows >= 2^31 give
 * cudaErrorInvalidValue. A call can be captured in a graph. */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type, and may be void */
#define WCK_DECLARE_TOPK_ROWS(name, T)                                                             \
  cudaError_t wck_topk_rows_##name(void *tmp, size_t *tmp_bytes, const T *in, size_t rows,         \
                                   size_t cols, size_t stride, size_t k, int sorted, T *values,    \
                                   uint32_t indices[], cudaStream_t stream);
/* NOLINTEND(bugprone-macro-parentheses) */
WCK_DECLARE_TOPK_ROWS(f32, float)
WCK_DECLARE_TOPK_ROWS(f16, void)
WCK_DECLARE_TOPK_ROWS(bf16, void)

/* ---- Cuckoo filter ----
 *
 * An approximate multiset of keys. A key stored more often than erased is always found.
 *
 * create    stores a handle in `*filter` (host). It takes 1 to 2^31 buckets, which it may round up,
 *           of 1 to 32 slots of 8, 16 or 32 bits. More buckets give cudaErrorNotSupported, and any
 *           other geometry cudaErrorInvalidValue.
 * insert    stored[i] gets 1, or 0 for a key that does not fit, which costs no other key its place.
 * contains  found[i] gets 1 or 0. An absent key is found at a rate under 4 * slots / 2^bits.
 * erase     erased[i] gets 1 or 0. Erase only what was stored, or another key may be lost.
 * inspect   stores the number of segments in shape[0], their buckets each in shape[1], and the
 *           first `room` slots in `table`; 0 is an empty slot.
 * destroy   comes after the work on the filter has ended.
 *
 * On one filter, only `contains` and `inspect` may overlap. Calls may allocate, and cannot be
 * captured in a graph. The default inserts a key a thread. `_graph` inserts by orienting a graph,
 * in time proportional to the table. A handle goes only to the functions of its own variant. */
#define WCK_DECLARE_FILTER(variant)                                                                \
  cudaError_t wck_filter_create##variant(void **filter, size_t buckets, unsigned slots,            \
                                         unsigned bits, cudaStream_t stream);                      \
  cudaError_t wck_filter_insert##variant(void *filter, const uint64_t keys[], size_t n,            \
                                         uint8_t stored[], cudaStream_t stream);                   \
  cudaError_t wck_filter_contains##variant(void *filter, const uint64_t keys[], size_t n,          \
                                           uint8_t found[], cudaStream_t stream);                  \
  cudaError_t wck_filter_erase##variant(void *filter, const uint64_t keys[], size_t n,             \
                                        uint8_t erased[], cudaStream_t stream);                    \
  cudaError_t wck_filter_inspect##variant(void *filter, uint64_t shape[], uint32_t table[],        \
                                          size_t room, cudaStream_t stream);                       \
  cudaError_t wck_filter_destroy##variant(void *filter);
WCK_DECLARE_FILTER()
WCK_DECLARE_FILTER(_graph)

/* ---- Ordered set ----
 *
 * A lock-free skip list, for which every 64-bit value is a key.
 *
 * create   stores a handle in `*set` (host). A capacity over 2^29 gives cudaErrorNotSupported.
 *          `sample` hints at the keys to come; it may be empty, and is not part of the set.
 * apply    runs `n` operations concurrently. ops[i] is 0 for contains, 1 for insert, 2 for erase.
 *          results[i] gets 1 (found, added, removed), 0 (absent, already there) or 2 (full, which
 *          an insert reports only if the keys held plus the batch's inserts exceed the capacity).
 * range    stores the number of keys in [first, last] in `*count`, and the lowest `room` in `out`.
 * level    writes the first `room` nodes of one level of the list, in link order: the key, and the
 *          height, or 0 for a node that is marked as erased. `counts` gets the nodes on that level,
 *          the levels in use, and the nodes that are out of the pool.
 * destroy  comes after the work on the set has ended.
 *
 * Calls on one set must not overlap; all but `create` and `destroy` can be captured in a graph. By
 * default the sample decides where a search starts. In `_ranked` it decides a node's height, and in
 * `_random` nothing. A handle goes only to the functions of its own variant. */
#define WCK_DECLARE_SET(variant)                                                                   \
  cudaError_t wck_set_create##variant(void **set, size_t capacity, const uint64_t sample[],        \
                                      size_t sample_n, cudaStream_t stream);                       \
  cudaError_t wck_set_apply##variant(void *set, const uint8_t ops[], const uint64_t keys[],        \
                                     size_t n, uint8_t results[], cudaStream_t stream);            \
  cudaError_t wck_set_range##variant(void *set, uint64_t first, uint64_t last, uint64_t out[],     \
                                     size_t room, uint64_t *count, cudaStream_t stream);           \
  cudaError_t wck_set_level##variant(void *set, unsigned level, uint64_t keys[],                   \
                                     uint8_t heights[], size_t room, uint64_t counts[],            \
                                     cudaStream_t stream);                                         \
  cudaError_t wck_set_destroy##variant(void *set);
WCK_DECLARE_SET()
WCK_DECLARE_SET(_ranked)
WCK_DECLARE_SET(_random)

#undef WCK_FOR_EACH_TYPE
#undef WCK_DECLARE_SCAN
#undef WCK_DECLARE_SELECT_LESS
#undef WCK_DECLARE_SELECT_FLAGGED
#undef WCK_DECLARE_MULTISELECT
#undef WCK_DECLARE_TOPK
#undef WCK_DECLARE_TOPK_ROWS
#undef WCK_DECLARE_FILTER
#undef WCK_DECLARE_SET

#ifdef __cplusplus
}
#endif

#endif
