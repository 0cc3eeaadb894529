/* One case of a model, as the parts of the generic pair share it. */
#ifndef WC_MODEL_CASE_H
#define WC_MODEL_CASE_H

#include "model/model.h"
#include "trial/draw/array.h"

enum { WC_CALL, WC_AGAINST }; /* the entry's functions */

/* Each list has an item for each parameter. */
typedef struct {
  wc_test *t;
  const wc_model *model;
  wc_argument arguments[WC_MAX_PARAMETERS]; /* with the subject's types, and no data */
  wc_array *arrays[WC_MAX_PARAMETERS];      /* those of the subject's call */
  const void *before[WC_MAX_PARAMETERS];    /* what each array held before that call */
  const void *after[WC_MAX_PARAMETERS];     /* what each compared output held after it */
} wc_model_case;

static inline bool wc_is_compared(const wc_parameter *p) {
  return p->kind == WC_OUTPUT && !p->scratch;
}

/* Ends the test as the user's error, with the model's place. */
#define wc_blame_model(c, format, ...)                                                             \
  wc_end((c)->t, WC_PAIR_ERROR, "%.200s: " format, (c)->model->place, __VA_ARGS__)

#endif
