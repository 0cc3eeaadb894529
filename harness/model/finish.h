/* From a description to its pair. */
#ifndef WC_MODEL_FINISH_H
#define WC_MODEL_FINISH_H

#include "model/model.h"

/* Checks the description as a whole, and fills in its pair. After the struct has been copied, this
 * makes the copy's pair point into the copy. */
bool wc_model_finish(wc_model *model, wc_error *error);

/* The description behind a pair, or NULL if it is another kind of pair. */
const wc_model *wc_model_of(const wc_pair *pair);

#endif
