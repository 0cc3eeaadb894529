/* The ways in which people and spreadsheets spell one number. */
#ifndef WC_TOOLS_EVAL_CELLS_H
#define WC_TOOLS_EVAL_CELLS_H

#include "base/scalar.h"
#include "tools/eval/reader.h"

/* The limit on a cell that holds a number; the longest exact double has 1,077 characters. */
enum { WC_NUMBER_BYTES = 2048 };

/* Narrows the range past blanks, the Unicode ones included. */
void wc_cell_trim(const char **cell, size_t *length);

/* MALFORMED only if the cell is no number of any type under that decimal mark. */
wc_number_status wc_cell_parse(const char *cell, wc_decimal decimal, wc_type type,
                               wc_scalar *value);

bool wc_cell_fits(const char *cell, wc_decimal decimal);
bool wc_cell_is_number(const char *cell); /* under either mark */

/* Whether the text starts with a spreadsheet's error value, such as #DIV/0!. */
bool wc_cell_is_sheet_error(const char *text);
/* Whether the cell stands for a missing value, as NA does. */
bool wc_cell_is_missing(const char *cell);
/* Whether it is likelier a number, a mistyped one or a missing one than a name. */
bool wc_cell_is_value(const char *cell);

/* The cell's start in quotes, safe to print. */
typedef struct {
  char text[72];
} wc_cell_text;
wc_cell_text wc_cell_show(const char *cell);

#endif
