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

/* A 16-bit float is a sign, a biased exponent, and `width` bits of fraction. */
static double value_of_16_bits(uint16_t bits, int width) {
  const int top = 0x7fff >> width, exponent = (bits & 0x7fff) >> width;
  const int one = 1 << width, fraction = bits % one;
  double magnitude = fraction ? NAN : INFINITY;
  if (exponent < top)
    magnitude = exponent == 0 ? ldexp(fraction, 1 - top / 2 - width)
                              : ldexp(one + fraction, exponent - top / 2 - width);
  return bits >> 15 ? -magnitude : magnitude;
}

#define ITSELF(x) (x)
#define F16(bits) value_of_16_bits(bits, 10)
#define BF16(bits) value_of_16_bits(bits, 7)

/* An element of type T stands for the number value_of(element), which is a Number. */
#define DEFINE_ORDER(name, T, value_of, Number, level_of)                                          \
  static int compare_##name(const void *a, const void *b) {                                        \
    const Number x = value_of(*(const T *)a), y = value_of(*(const T *)b);                         \
    const int x_nan = isnan((double)x) != 0, y_nan = isnan((double)y) != 0;                        \
    return x_nan || y_nan ? y_nan - x_nan : (x < y) - (x > y);                                     \
  }                                                                                                \
  static uint64_t level_##name(const void *value) {                                                \
    return level_of(value_of(*(const T *)value));                                                  \
  }                                                                                                \
  const wck_ref_order wck_ref_order_##name = {sizeof(T), compare_##name, level_##name};
DEFINE_ORDER(u16, uint16_t, ITSELF, uint64_t, level_of_u64)
DEFINE_ORDER(u32, uint32_t, ITSELF, uint64_t, level_of_u64)
DEFINE_ORDER(u64, uint64_t, ITSELF, uint64_t, level_of_u64)
DEFINE_ORDER(i32, int32_t, ITSELF, int64_t, level_of_i64)
DEFINE_ORDER(i64, int64_t, ITSELF, int64_t, level_of_i64)
DEFINE_ORDER(f16, uint16_t, F16, double, level_of_f64)
DEFINE_ORDER(bf16, uint16_t, BF16, double, level_of_f64)
DEFINE_ORDER(f32, float, ITSELF, double, level_of_f64)
DEFINE_ORDER(f64, double, ITSELF, double, level_of_f64)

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

void wck_ref_topk_rows(const wck_ref_order *order, const void *in, size_t rows, size_t cols,
                       size_t stride, size_t k, void *values, uint32_t indices[],
                       wck_ref_item work[]) {
  for (size_t row = 0; row < rows; row++) {
    const char *start = (const char *)in + row * stride * order->size;
    sort(order, start, cols, work);
    for (size_t i = 0; i < k; i++) {
      memcpy((char *)values + (row * k + i) * order->size, work[i].value, order->size);
      indices[row * k + i] =
          (uint32_t)((size_t)((const char *)work[i].value - start) / order->size);
    }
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
