#include "trial/frame/strided.h"

#include <inttypes.h>
#include <string.h>

/* An output is filled as a whole, so its padding holds its poison. */
static uint8_t padding_of(const wc_array *array) {
  return array->input ? WC_CANARY : array->poison;
}

void wc_scatter(const wc_array *array, const void *values, void *image) {
  const size_t size = wc_type_size(array->type);
  memset(image, padding_of(array), wc_shape_span(&array->shape) * size);
  for (uint64_t i = 0; i < array->n; i++)
    memcpy((uint8_t *)image + wc_shape_offset(&array->shape, i) * size,
           (const uint8_t *)values + i * size, size);
}

void wc_gather(const wc_array *array, const void *image, uint64_t first, uint64_t count,
               void *values) {
  for (uint64_t i = 0; i < count; i++)
    wc_set_element(array->type, values, i,
                   wc_element(array->type, image, wc_shape_offset(&array->shape, first + i)));
}

void wc_check_padding(wc_test *t, const wc_array *array, const uint8_t *image) {
  const size_t size = wc_type_size(array->type);
  const uint64_t span = wc_shape_span(&array->shape);
  bool *is_element = wc_alloc(t, span, sizeof *is_element);
  for (uint64_t i = 0; i < array->n; i++)
    is_element[wc_shape_offset(&array->shape, i)] = true;
  for (uint64_t byte = 0; byte < span * size; byte++)
    if (image[byte] != padding_of(array) && !is_element[byte / size])
      wc_fault(t, WC_FAULT_OUT_OF_BOUNDS,
               "wrote to the padding of %s, %" PRIu64 " bytes from its start", array->name, byte);
}
