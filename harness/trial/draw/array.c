/* The values that an array holds before the call. */
#include "trial/draw/array.h"

#include "base/mix.h"

#include <inttypes.h>
#include <string.h>

void wc_check_range(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  if (!array)
    wc_end(t, WC_PAIR_ERROR, "an array is NULL; declare it with wc_input or wc_output first");
  if (first > array->n || count > array->n - first)
    wc_end(t, WC_PAIR_ERROR, "%" PRIu64 " elements from %s[%" PRIu64 "] on, but it has %" PRIu64,
           count, array->name, first, array->n);
}

static void regenerate(wc_test *t, const wc_recipe *recipe, uint64_t first, uint64_t count,
                       uint8_t *to) {
  enum { PIECE = 1 << 18 };
  wc_slot *slot = t->slot;
  if (!slot->backend->regenerate || count <= WC_MADE_ON_HOST) {
    wc_recipe_make(recipe, first, count, to);
    return;
  }
  wc_region staging = slot->staging;
  if (!staging.base)
    wc_device_check(t, slot->backend->map(&staging, PIECE * sizeof(uint64_t)), "placing a buffer");
  slot->staging = staging;
  for (uint64_t done = 0; done < count; done += PIECE)
    wc_device_check(t,
                    slot->backend->regenerate(to + done * wc_type_size(recipe->type), staging.base,
                                              recipe, first + done, wc_min(PIECE, count - done)),
                    "generating an input");
}

const void *wc_before(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  wc_check_range(t, array, first, count);
  if (!array->input && array->sharing)
    array = array->sharing;
  const size_t size = wc_type_size(array->type);
  if (array->data)
    return (const uint8_t *)array->data + first * size;
  void *values = wc_take(t, &t->slot->memory, count, size);
  if (array->input)
    regenerate(t, &array->recipe, first, count, values);
  else
    memset(values, array->poison, count * size);
  return values;
}
