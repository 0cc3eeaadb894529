/* The numbers of one column, whose decimal mark may only show far down the file.
 *
 * The column is read under both marks until a cell fits only one. The second list of numbers exists
 * only while both are possible and differ. */
#ifndef WC_TOOLS_EVAL_COLUMN_H
#define WC_TOOLS_EVAL_COLUMN_H

#include "tools/eval/cells.h"

typedef struct {
  uint64_t line; /* 0 if there is no such cell */
  wc_cell_text text;
} wc_cell_place;

typedef struct {
  bool possible;
  wc_cell_place ruled_out; /* by this cell */
  wc_cell_place unfit;     /* the first number that the type cannot hold */
  wc_number_status problem;
  wc_kept kept;
} wc_reading;

typedef struct {
  const wc_input_file *input;
  wc_reading readings[2];  /* by wc_decimal */
  wc_cell_place ambiguous; /* the first cell on which they differ */
  bool comma_ambiguous;    /* one such cell has a comma */
} wc_column;

void wc_column_open(wc_column *column, const wc_input_file *input);
bool wc_column_add(wc_column *column, const char *cell, uint64_t line);

/* Moves the numbers to `kept`. `elsewhere` is the mark that the rest of the table uses; failing
 * that, 1.234 has a decimal point if `point_is_usual`. */
bool wc_column_finish(wc_column *column, wc_decimal elsewhere, bool point_is_usual, wc_kept *kept);
void wc_column_close(wc_column *column);

#endif
