/* An array that a test has declared. */
#ifndef WC_TRIAL_DRAW_ARRAY_H
#define WC_TRIAL_DRAW_ARRAY_H

#include "device/buffer.h"
#include "trial/test.h"

struct wc_array {
  char name[WC_NAME_SIZE];
  wc_type type;
  wc_shape shape;
  uint64_t n;   /* the number of elements in `shape` */
  bool strided; /* `shape` is not contiguous */
  bool input;
  bool scratch;      /* an output that is not meant to be compared */
  bool generated;    /* from `recipe`, unless the case gave its values */
  wc_recipe recipe;  /* also the source of other values for the same call */
  const void *data;  /* an input's n values, without padding; NULL for a large generated one */
  wc_array *sharing; /* for a call in place: the output over this input, or the reverse */
  uint8_t poison;
  wc_placement placement;
  size_t buffer; /* its index in the frame */
  uint64_t call; /* the number of the call that it belongs to, from 1 */
};

/* True if the subject is meant to write to the array's buffer. */
static inline bool wc_is_written(const wc_array *array) { return !array->input || array->sharing; }

/* True if the buffer holds a result after the call. */
static inline bool wc_is_result(const wc_array *array) {
  return array->input ? array->sharing && !array->sharing->scratch : !array->scratch;
}

/* Ends the test as the pair's error unless the array has these elements. */
void wc_check_range(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);

/* wc_before makes up to this many elements of a large input on the host, and more on the GPU. */
enum { WC_MADE_ON_HOST = 1 << 13 };

#endif
