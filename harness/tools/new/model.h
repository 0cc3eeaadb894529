/* The skeleton of a model, from a kernel's parameters. */
#ifndef WC_TOOLS_NEW_MODEL_H
#define WC_TOOLS_NEW_MODEL_H

#include "base/text.h"

/* Appends the text of KERNEL_ref.c. It is a prototype, so it runs before it has a body. */
bool wc_write_model_skeleton(const char *subject, const char *kernel, wc_text *text,
                             wc_error *error);

#endif
