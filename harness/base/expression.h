/* Arithmetic in a setting, such as "2^20" or "min(cols, 64) + 1". It has + - * / % and brackets as
 * in C, ^ for a power, min and max. A long double holds every 64-bit integer exactly. */
#ifndef WC_BASE_EXPRESSION_H
#define WC_BASE_EXPRESSION_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
  const char *name;
  long double value;
  bool whole; /* it is an integer, so that a division of two such rounds toward zero */
} wc_variable;

typedef struct {
  const wc_variable *items;
  size_t count;
} wc_variables;

/* Evaluates all of the text up to `end`. The result is finite. */
bool wc_evaluate(const char *text, const char *end, wc_variables variables, long double *value,
                 wc_error *error);

#endif
