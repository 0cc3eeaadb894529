/* The directives that all descriptions share: settings such as "n=1..4096 y.start=input", and
 * "traits ...". docs/models.md defines each. */
#ifndef WC_MODEL_DIRECTIVES_H
#define WC_MODEL_DIRECTIVES_H

#include "model/model.h"

/* Applies one line. A setting replaces an earlier one of the same name, and traits add up. */
bool wc_model_apply(wc_model *model, const char *line, wc_error *error);

/* Whether "NAME=VALUE" is a setting of this model, and whether it sets one of its sizes. Other
 * words of a command line may set a draw, such as "in.pattern=ones". */
bool wc_model_takes(const wc_model *model, const char *assignment);
bool wc_model_sets_size(const wc_model *model, const char *assignment);

#endif
