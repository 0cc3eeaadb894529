#include "order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MIDDLE (UINT64_C(1) << 63)

static uint64_t level_of_u64(uint64_t x) { return UINT64_MAX - x; }
static uint64_t level_of_i64(int64_t x) { return MIDDLE - 1 - (uint64_t)x; }

/* The bits of a magnitude ascend with it. */
static uint64_t level_of_f64(double x) {
  const double magnitude = fabs(x);
  uint64_t bits = 0;
  memcpy(&bits, &magnitude, sizeof bits);
  if (isnan(x))
    return 0;
  return x < 0 ? MIDDLE + bits : MIDDLE - bits;
}

#define level_of_u32 level_of_u64
#define level_of_i32 level_of_i64
#define level_of_f32 level_of_f64

#define DEFINE_ORDER(name, T)                                                                      \
  static int compare_##name(const void *a, const void *b) {                                        \
    const T x = *(const T *)a, y = *(const T *)b;                                                  \
    const int x_nan = isnan((double)x) != 0, y_nan = isnan((double)y) != 0;                        \
    return x_nan || y_nan ? y_nan - x_nan : (x < y) - (x > y);                                     \
  }                                                                                                \
  static uint64_t level_##name(const void *value) { return level_of_##name(*(const T *)value); }   \
  const wck_ref_order wck_ref_order_##name = {sizeof(T), compare_##name, level_##name};
WCK_REF_ORDER_TYPES(DEFINE_ORDER)

static int by_rank(const void *a, const void *b) {
  const wck_ref_item *x = a, *y = b;
  const int by_value = x->order->compare(x->value, y->value);
  return by_value ? by_value : (x->value > y->value) - (x->value < y->value);
}

static void sort(const wck_ref_order *order, const char *in, size_t n, wck_ref_item items[]) {
  for (size_t i = 0; i < n; i++)
    items[i] = (wck_ref_item){order, in + i * order->size};
  if (n > 1)
    qsort(items, n, sizeof *items, by_rank);
}

void wck_ref_multiselect(const wck_ref_order *order, const void *in, size_t n,
                         const uint64_t ranks[], size_t k, void *out, wck_ref_item work[]) {
  sort(order, in, n, work);
  for (size_t i = 0; i < k; i++)
    memcpy((char *)out + i * order->size, work[ranks[i] - 1].value, order->size);
}

void wck_ref_topk(const wck_ref_order *order, const void *in, size_t n, size_t k, void *values,
                  uint64_t indices[], wck_ref_item work[]) {
  sort(order, in, n, work);
  for (size_t i = 0; i < k; i++) {
    memcpy((char *)values + i * order->size, work[i].value, order->size);
    indices[i] = (size_t)((const char *)work[i].value - (const char *)in) / order->size;
  }
}

/* Without a branch on the data, since it runs for each of billions of elements. */
size_t wck_ref_find_level(const uint64_t levels[], size_t level_count, uint64_t level) {
  size_t first = 0;
  for (size_t left = level_count; left > 1; left -= left / 2)
    first += levels[first + left / 2 - 1] < level ? left / 2 : 0;
  return first;
}

void wck_ref_count_levels(const wck_ref_order *order, const void *in, size_t n,
                          const uint64_t levels[], size_t level_count, uint64_t counts[]) {
  for (size_t i = 0; i < n; i++) {
    const uint64_t level = order->level((const char *)in + i * order->size);
    const size_t j = wck_ref_find_level(levels, level_count, level);
    if (level <= levels[j])
      counts[2 * j + (level == levels[j])]++;
  }
}
