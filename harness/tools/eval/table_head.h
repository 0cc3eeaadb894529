/* The first rows of a table, split by the delimiter that suits them. */
#ifndef WC_TOOLS_EVAL_TABLE_HEAD_H
#define WC_TOOLS_EVAL_TABLE_HEAD_H

#include "tools/eval/rows.h"

enum { WC_TABLE_HEAD_ROWS = 1000 };

typedef struct {
  uint64_t first_line; /* 2 after a line that announces the delimiter */
  wc_row *rows;        /* of several comments in a row, only the last, which may be a header */
  size_t count;

  /* About the rows that hold a number and, if there is a delimiter, more than one cell: */
  size_t numeric_rows;
  size_t width, used; /* their commonest count of cells, and of cells used */
  bool uniform;       /* all have that width */
  bool only_numbers;  /* they hold nothing else */
  bool headed;        /* the row before the first of them is as wide */
  bool marks_seen[2]; /* by wc_decimal: some cell is a number under that mark alone */

  char delimiter;
  bool broken; /* it ends early at an error */
} wc_table_head;

/* The caller frees the head, also after a failure. */
bool wc_table_head_take(wc_line_reader *lines, wc_table_head *head);
void wc_table_head_free(wc_table_head *head);

size_t wc_row_numbers(const wc_row *row);

/* The row whose cells include the column's name, or NULL. An exact match outranks one that differs
 * in case or in how words are parted. `*matches` counts that row's cells that match, and `*column`
 * is one of them. */
const wc_row *wc_table_head_find_name(const wc_table_head *head, const char *name, size_t *column,
                                      size_t *matches);

#endif
