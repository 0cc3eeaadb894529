#include "pairs/order.h"

#include <stdlib.h>

const wck_ref_order *wc_order_of(wc_type type) {
  static const wck_ref_order *const orders[WC_TYPE_COUNT] = {
      [WC_I32] = &wck_ref_order_i32,  [WC_U32] = &wck_ref_order_u32,
      [WC_I64] = &wck_ref_order_i64,  [WC_U64] = &wck_ref_order_u64,
      [WC_F32] = &wck_ref_order_f32,  [WC_F64] = &wck_ref_order_f64,
      [WC_U16] = &wck_ref_order_u16,  [WC_F16] = &wck_ref_order_f16,
      [WC_BF16] = &wck_ref_order_bf16};
  return orders[type];
}

void wc_expect_ties(wc_test *t, const wc_array *array, wc_type type, uint64_t first, uint64_t count,
                    const void *expected, const void *got) {
  for (uint64_t i = 0; i < count; i++) {
    const wc_scalar want = wc_element(type, expected, i), have = wc_element(type, got, i);
    if (wc_order_of(type)->compare(&want, &have) != 0)
      wc_differs(t, array, first + i, want, have, 0);
  }
}

static int ascending(const void *a, const void *b) { return wck_ref_order_u64.compare(b, a); }

size_t wc_sort_distinct(uint64_t *words, size_t count) {
  qsort(words, count, sizeof *words, ascending);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (kept == 0 || words[i] != words[kept - 1])
      words[kept++] = words[i];
  return kept;
}

static void count_chunk(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const wc_census *census = state;
  uint64_t *counts = wc_alloc(t, 2 * census->level_count, sizeof *counts);
  wck_ref_count_levels(census->order, wc_before(t, census->in, first, count), count, census->levels,
                       census->level_count, counts);
  wc_turn_begin(t);
  for (size_t j = 0; j < 2 * census->level_count; j++)
    census->counts[j] += counts[j];
  wc_turn_end(t);
}

wc_census wc_take_census(wc_test *t, const wc_array *in, uint64_t n, const void *values,
                         size_t count) {
  wc_census census = {.order = wc_order_of(wc_entry_type(t)),
                      .in = in,
                      .levels = wc_alloc(t, count, sizeof *census.levels)};
  for (size_t i = 0; i < count; i++)
    census.levels[i] = census.order->level((const char *)values + i * census.order->size);
  census.level_count = wc_sort_distinct(census.levels, count);
  census.counts = wc_alloc(t, 2 * census.level_count, sizeof *census.counts);
  wc_in_chunks(t, n, count_chunk, &census);
  for (size_t j = 1; j < 2 * census.level_count; j++)
    census.counts[j] += census.counts[j - 1];
  return census;
}

wc_standing wc_standing_of(const wc_census *census, const void *value) {
  const size_t j =
      wck_ref_find_level(census->levels, census->level_count, census->order->level(value));
  return (wc_standing){census->counts[2 * j], census->counts[2 * j + 1] - census->counts[2 * j]};
}
