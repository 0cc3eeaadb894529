/* From a .c operand to its models. As with a pair, the supervisor never runs their code. */
#ifndef WC_MODEL_C_LOAD_H
#define WC_MODEL_C_LOAD_H

#include "model/c/c_model.h"
#include "subject/build.h"

/* What the command line puts in the place of the models' own directives. */
typedef struct {
  const char *call, *against; /* or NULL */
  const wc_strings *settings; /* each model applies the "NAME=VALUE" that it takes */
  bool arrays_are_given;      /* it then takes none that sets an array's values */
} wc_model_overrides;

/* Makes the file's models users' pairs. If it defines a pair, or has no model, this only sets
 * `*is_pair`. */
wc_build_status wc_load_models(const char *path, const wc_build_options *build,
                               const wc_model_overrides *overrides, bool *is_pair, wc_error *error);

/* Sets a `call` or an `against` that was written at that line. */
bool wc_set_call(wc_call_text *call, const char *text, const char *file, uint32_t line,
                 wc_error *error);

/* Applies the overrides, and adds the settings among them that the model has to `taken`. */
bool wc_override_model(wc_c_model *own, const wc_model_overrides *overrides, wc_strings *taken,
                       wc_error *error);

#endif
