/* Lines as rows of cells. */
#ifndef WC_TOOLS_EVAL_ROWS_H
#define WC_TOOLS_EVAL_ROWS_H

#include "tools/eval/line_reader.h"

#include <csv.h>

/* In the order of preference. ' ' stands for any run of blanks, and '\0' for a single column. */
#define WC_DELIMITERS "\t;|, "
extern const char *const wc_delimiter_names[]; /* in the same order, then NULL */

typedef struct {
  uint64_t line, last_line;
  wc_text text; /* the cells, trimmed, each followed by a NUL */
  size_t count;
  size_t used;    /* the cells up to the last that is not empty */
  size_t filled;  /* the cells that are not empty */
  bool after_gap; /* a blank row came before it */
  bool comment;   /* the cells are those after the comment's mark */
  bool tight;     /* no blank follows that mark, so it may be the start of a cell */
} wc_row;

typedef struct {
  wc_line_reader *lines;
  char delimiter;
  struct csv_parser parser;
  wc_text line;
} wc_row_reader;

void wc_rows_open(wc_row_reader *rows, wc_line_reader *lines, char delimiter);
void wc_rows_close(wc_row_reader *rows);

/* Replaces `row` with the next that is not blank. The caller frees its text in the end. */
wc_read_status wc_rows_next(wc_row_reader *rows, wc_row *row);

/* "" past the last cell. */
const char *wc_row_cell(const wc_row *row, size_t index);

/* NOLINTBEGIN(bugprone-macro-parentheses): `cell` is a name to declare */
#define WC_EACH_CELL(cell, row)                                                                    \
  for (const char *cell = (row)->text.data; cell != (row)->text.data + (row)->text.length;         \
       cell += strlen(cell) + 1)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
