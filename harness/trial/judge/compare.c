/* Comparing results, and printing them once they are known to be right. */
#include "base/files.h"
#include "base/mix.h"
#include "base/scalar.h"
#include "trial/test.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool wc_failed(const wc_test *t) { return t->outcome->verdict != WC_PASSED; }

void wc_differs(wc_test *t, const wc_array *array, uint64_t index, wc_scalar expected,
                wc_scalar got, double tolerance) {
  wc_diff *diff = &t->outcome->diff;
  if (!wc_failed(t)) {
    t->outcome->verdict = WC_FAILED;
    t->outcome->kind = WC_FAULT_WRONG_RESULT;
    *diff = (wc_diff){.type = array->type, .length = array->n};
    memcpy(diff->array, array->name, sizeof diff->array);
  }
  if (strcmp(diff->array, array->name) == 0) /* the first array that differs tells enough */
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

void wc_show(wc_test *t, uint64_t count, const wc_array *array, const wc_array *beside) {
  if (t->setup->mode.purpose == WC_PURPOSE_SHOW && !wc_failed(t))
    wc_show_values(t, count, array->type, wc_after(t, array, 0, count),
                   beside ? beside->type : WC_U8, beside ? wc_after(t, beside, 0, count) : NULL);
}

void wc_show_values(wc_test *t, uint64_t count, wc_type type, const void *values,
                    wc_type beside_type, const void *beside) {
  if (t->setup->mode.purpose != WC_PURPOSE_SHOW || wc_failed(t))
    return;
  t->shown = true;
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_PRINTING);
  char block[16384], *end = block;
  for (uint64_t i = 0; i < count; i++) {
    end = stpcpy(end, wc_scalar_format(type, wc_element(type, values, i)).text);
    if (beside)
      end = stpcpy(stpcpy(end, " "),
                   wc_scalar_format(beside_type, wc_element(beside_type, beside, i)).text);
    *end++ = '\n';
    if (i + 1 < count && end + 4 * sizeof(wc_number_text) < block + sizeof block)
      continue;
    if (!wc_write_all(t->setup->output, block, (size_t)(end - block))) {
      if (errno == EPIPE) /* the reader has seen enough */
        break;
      wc_end(t, WC_UNABLE, "cannot write the result: %s", strerror(errno));
    }
    end = block;
  }
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_PAIR);
}
