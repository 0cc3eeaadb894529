/* A model's arrays on the device, and the calls that take them. */
#ifndef WC_MODEL_ARRAYS_H
#define WC_MODEL_ARRAYS_H

#include "model/case.h"

/* Draws the case's arrays, calls the subject, and fills in `before` and `after`. */
void wc_call_subject(wc_model_case *c);

/* Calls one of the entry's functions again, on `values`, which have the subject's types. Each array
 * starts with its data, except that an output that was poisoned gets `poison`, if that is 0 to 255,
 * or else the poison that it had. The results replace the outputs' data. */
void wc_call_again(const wc_model_case *c, size_t function, const wc_argument *values, int poison);

/* Whether the array started the subject's call as poison. */
static inline bool wc_is_poisoned(const wc_array *array) {
  return !array->input && !array->sharing;
}

#endif
