/* The CUDA C++ that is compiled after a subject. For each entry of a model it defines the entry's
 * traits, and these, of which the second exists only with an `against`:
 *
 *   cudaError_t wck_NAME_call[_TYPE](void *const *values, cudaStream_t stream);
 *   cudaError_t wck_NAME_against[_TYPE](void *const *values, cudaStream_t stream); */
#ifndef WC_MODEL_C_CALLS_H
#define WC_MODEL_C_CALLS_H

#include "base/text.h"
#include "model/c/c_model.h"

/* Appends the model's code; to an empty text, what all models share comes first. */
void wc_write_calls(const wc_c_model *own, wc_text *text);

/* A compiler's error about a default call has this text. */
#define WC_DEFAULT_CALL "wc_default_"

#endif
