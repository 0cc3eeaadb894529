/* The functions that a .cu file's own text declares. This is a guess from the text as it was
 * written, for messages and skeletons; it misses what macros and headers declare. */
#ifndef WC_MODEL_C_KERNELS_H
#define WC_MODEL_C_KERNELS_H

#include "base/text.h"
#include "model/c/parameters.h"

typedef struct {
  wc_lexeme name; /* of the kind END if it has none */
  wc_lexeme type; /* spans the words before any "*", and before the name */
  bool is_pointer, is_const;
} wc_declared_parameter;

typedef struct {
  size_t count;
  wc_declared_parameter items[WC_MAX_PARAMETERS];
} wc_declared_list;

/* Its lexemes point into the text. */
typedef struct {
  wc_lexeme name;
  wc_declared_list template_parameters, parameters;
} wc_kernel;

/* Appends the file's text, or nothing if it cannot be read. */
void wc_read_subject_text(const char *path, wc_text *text);

/* Reads on to the next __global__ function. False if there is none. */
bool wc_next_kernel(wc_lexer *lexer, wc_kernel *kernel);

/* Adds each kernel's name once. */
void wc_list_kernels(const wc_text *text, wc_strings *names);

bool wc_has_main(const wc_text *text);

/* The first kernel of that name. Returns how many there are with different numbers of parameters or
 * different names for them, which is 0, 1, or 2 for more. */
int wc_find_kernel(const wc_text *text, wc_lexeme name, wc_kernel *kernel);

#endif
