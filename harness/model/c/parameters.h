/* A model's parameter list. */
#ifndef WC_MODEL_C_PARAMETERS_H
#define WC_MODEL_C_PARAMETERS_H

#include "base/lexer.h"
#include "model/model.h"

typedef struct {
  char *name;
  char *type; /* of a number, or of an array's elements: "const float" */
  uint32_t rank;
  char *extents[WC_MAX_RANK];
} wc_c_parameter;

typedef struct {
  size_t count;
  wc_c_parameter items[WC_MAX_PARAMETERS];
} wc_c_parameters;

/* Reads from after the list's "(". The caller frees `parameters` also after an error. */
bool wc_parse_parameters(wc_lexer lexer, wc_c_parameters *parameters, wc_error *error);
void wc_c_parameters_free(wc_c_parameters *parameters);

/* Whether the lexeme is one of the words in a list such as " const static ". */
bool wc_lexeme_among(wc_lexeme lexeme, const char *words);

/* 1 for an opening bracket of any kind but "<", -1 for a closing one, and otherwise 0. */
int wc_bracket_step(wc_lexeme lexeme);

#endif
