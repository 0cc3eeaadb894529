/* The session's part in checking models: their overrides, and their calls for each subject. */
#ifndef WC_SESSION_MODELS_H
#define WC_SESSION_MODELS_H

#include "model/model.h"
#include "session/session.h"

/* Whether the options select and need one of the model's entries. */
bool wc_model_is_wanted(const wc_load_options *options, const wc_model *model);

/* Loads a .c operand's models, unless it defines a pair. */
wc_build_status wc_session_load_models(wc_session *session, const char *path, bool *is_pair,
                                       wc_error *error);

/* Once all .c operands are loaded: sets the session's settings, and checks --call and --against. */
bool wc_session_finish_models(wc_session *session, wc_error *error);

/* Makes the calls of the models that belong to subjects[index] the epilogue of the next builds. Of
 * several subjects, a model goes with those that name its callee, or with all if none does. */
bool wc_session_prepare_calls(wc_session *session, const wc_strings *subjects, size_t index,
                              wc_error *error);

/* For a .cu file with kernels but no entry point: their names, and the command that writes a model.
 * NULL for any other. The caller frees it. */
char *wc_advice_for_bare_kernels(const char *path);

#endif
