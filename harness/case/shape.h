/* The extents and strides of an array. Everything else numbers its elements from 0 in row-major
 * order, whatever the strides: recipes, case files, models and comparisons. */
#ifndef WC_CASE_SHAPE_H
#define WC_CASE_SHAPE_H

#include <warpcheck/types.h>

enum { WC_MAX_RANK = 4 };

typedef struct {
  uint32_t rank;
  uint64_t extents[WC_MAX_RANK]; /* outermost first */
  uint64_t strides[WC_MAX_RANK]; /* in elements */
} wc_shape;

static inline wc_shape wc_shape_of_length(uint64_t n) { return (wc_shape){1, {n}, {1}}; }

/* True if the rank is 1 to WC_MAX_RANK and each axis steps over all the axes of smaller stride, so
 * that no two elements share an address. Slices and transposes of a dense array are valid. */
bool wc_shape_is_valid(const wc_shape *shape);

/* The number of elements, and the number that would fit from the first to the last. Both are
 * UINT64_MAX if they overflow. */
uint64_t wc_shape_count(const wc_shape *shape);
uint64_t wc_shape_span(const wc_shape *shape);

/* True if every element i lies at offset i. */
bool wc_shape_is_contiguous(const wc_shape *shape);

/* Where element `index` lies, in elements from the first. */
uint64_t wc_shape_offset(const wc_shape *shape, uint64_t index);

/* The subscripts of element `index`: "[3][17]". */
typedef struct {
  char text[WC_MAX_RANK * sizeof "[18446744073709551615]"];
} wc_subscripts;
wc_subscripts wc_shape_subscripts(const wc_shape *shape, uint64_t index);

#endif
