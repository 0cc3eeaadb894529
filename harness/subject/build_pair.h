/* Compiles a user's pair or model, which is C for the host whatever the backend. */
#ifndef WC_SUBJECT_BUILD_PAIR_H
#define WC_SUBJECT_BUILD_PAIR_H

#include "subject/build.h"

/* Whether an operand names a pair or a model: it ends in ".c" or ".py". */
bool wc_is_pair_source(const char *path);
/* Whether it is the latter, whose models only their own interpreter can run. */
bool wc_is_hosted_source(const char *path);

/* As wc_build. Of the options, only -I, -D, -U and the epilogue apply. */
wc_build_status wc_build_pair(const char *source, const wc_build_options *options, char **library,
                              wc_error *error);

/* Appends the preprocessed source, with its comments and line markers. */
wc_build_status wc_preprocess_pair(const char *source, const wc_build_options *options,
                                   wc_text *text, wc_error *error);

#endif
