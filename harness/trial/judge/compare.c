/* Comparing results bit for bit, and recording the differences. */
#include "trial/draw/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wc_differs(wc_test *t, const wc_array *array, uint64_t index, wc_scalar expected,
                wc_scalar got, double tolerance) {
  wc_diff *diff = &t->outcome->diff;
  if (!wc_failed(t)) {
    t->outcome->verdict = WC_FAILED;
    t->outcome->kind = WC_FAULT_WRONG_RESULT;
    *diff = (wc_diff){.type = array->type, .shape = array->shape, .length = array->n};
    memcpy(diff->array, array->name, sizeof diff->array);
  }
  if (strcmp(diff->array, array->name) == 0) /* only the first array that differs is reported */
    wc_diff_add(diff, &(wc_difference){index, expected, got, tolerance});
}

static void compare(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                    const void *expected, const void *got) {
  if (count == 0 || memcmp(expected, got, count * wc_type_size(array->type)) == 0)
    return;
  for (uint64_t i = 0; i < count; i++) {
    const wc_scalar want = wc_element(array->type, expected, i),
                    have = wc_element(array->type, got, i);
    if (want.bits != have.bits)
      wc_differs(t, array, first + i, want, have, 0);
  }
}

void wc_expect(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
               const void *expected) {
  compare(t, array, first, count, expected, wc_after(t, array, first, count));
}

void wc_expect_unchanged(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  const bool failed_before = wc_failed(t);
  wc_expect(t, array, first, count, wc_before(t, array, first, count));
  if (wc_failed(t) && !failed_before)
    snprintf(t->outcome->message, sizeof t->outcome->message,
             "%s was written where it should stay as it was", array->name);
}

static int by_bits(const void *a, const void *b, void *type) {
  const uint64_t x = wc_element(*(const wc_type *)type, a, 0).bits;
  const uint64_t y = wc_element(*(const wc_type *)type, b, 0).bits;
  return (x > y) - (x < y);
}

static const void *sorted(wc_test *t, wc_type type, const void *values, uint64_t count) {
  const size_t size = wc_type_size(type);
  void *copy = memcpy(wc_take(t, &t->slot->memory, count, size), values, count * size);
  qsort_r(copy, count, size, by_bits, &type);
  return copy;
}

void wc_expect_any_order(wc_test *t, const wc_array *array, uint64_t count, const void *expected) {
  const bool failed_before = wc_failed(t);
  const void *got = wc_after(t, array, 0, count);
  compare(t, array, 0, count, sorted(t, array->type, expected, count),
          sorted(t, array->type, got, count));
  if (wc_failed(t) && !failed_before)
    stpcpy(t->outcome->message, "with both sides sorted by their bits");
}
