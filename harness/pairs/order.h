/* What the multiselect and top-k pairs share. */
#ifndef WC_PAIRS_ORDER_H
#define WC_PAIRS_ORDER_H

#include "ref/order.h"

#include <warpcheck/pair.h>

/* Up to this n the model sorts, and a failure shows the right answer. Beyond it the judge counts
 * the elements above and at each answer, in one pass and little memory. */
enum { WC_SORTED_UP_TO = 1 << 12 };

const wck_ref_order *wc_order_of(wc_type type);

/* Reports each element of `got` that does not tie with that of `expected`. Both stand for
 * the elements of `array` from `first` on. */
void wc_expect_ties(wc_test *t, const wc_array *array, wc_type type, uint64_t first, uint64_t count,
                    const void *expected, const void *got);

/* Sorts the words and drops the repeats. Returns how many are left. */
size_t wc_sort_distinct(uint64_t *words, size_t count);

/* For some values, how many elements of an input are above each and how many tie with it. */
typedef struct {
  const wck_ref_order *order;
  const wc_array *in;
  size_t level_count;
  uint64_t *levels, *counts; /* as wck_ref_count_levels has them, but as running totals */
} wc_census;

typedef struct {
  uint64_t above, at;
} wc_standing;

/* Reads the `n` elements of `in`. There is at least one value. */
wc_census wc_take_census(wc_test *t, const wc_array *in, uint64_t n, const void *values,
                         size_t count);
/* `value` is one of those that the census was taken for. */
wc_standing wc_standing_of(const wc_census *census, const void *value);

#endif
