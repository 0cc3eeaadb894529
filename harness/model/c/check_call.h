/* What the text of a subject says about a model's call, before either is compiled. */
#ifndef WC_MODEL_C_CHECK_CALL_H
#define WC_MODEL_C_CHECK_CALL_H

#include "base/text.h"
#include "model/c/c_model.h"

/* Whether the text holds the name of the first function that the model's call calls. */
bool wc_subject_has_callee(const wc_c_model *own, const wc_text *subject);

/* Refuses the mistakes that would compile, and would then be blamed on the kernel: a kernel with no
 * launch, and an output in the place of a kernel's input. It warns of two swapped names. */
bool wc_check_call(const wc_c_model *own, const wc_text *subject, wc_error *error);

#endif
