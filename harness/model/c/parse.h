/* Finds the models in preprocessed C: their parameter lists, and the directives above them. Types
 * and extents stay text, for the C compiler to evaluate. It accepts any bytes. */
#ifndef WC_MODEL_C_PARSE_H
#define WC_MODEL_C_PARSE_H

#include "model/c/parameters.h"

#define WC_MODEL_SUFFIX "_ref"

typedef struct {
  char *text; /* what follows "warpcheck:" */
  char *file;
  uint32_t line;
} wc_directive;

typedef struct {
  char *name; /* with the suffix */
  char *file;
  uint32_t line;
  bool has_body;
  wc_c_parameters parameters;
  size_t directive_count;
  wc_directive *directives;
} wc_c_function;

typedef struct {
  size_t count;
  wc_c_function *items;
} wc_c_functions;

enum { WC_MAX_FILE_MODELS = 64 };

/* Whether the text defines a pair with WC_PAIR, and so is no file of models. */
bool wc_defines_pair(const char *text, size_t length);

/* The text has comments and line markers. An error starts with "FILE:LINE: ". The caller frees
 * `models` also after one. */
bool wc_parse_models(const char *text, size_t length, wc_c_functions *models, wc_error *error);
void wc_c_functions_free(wc_c_functions *models);

/* The path as a message shows it: from the working folder, if it lies below that. */
const char *wc_shown_path(const char *path);

#endif
