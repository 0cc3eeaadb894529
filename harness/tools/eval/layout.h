/* Where a table's data starts, and which column to read. */
#ifndef WC_TOOLS_EVAL_LAYOUT_H
#define WC_TOOLS_EVAL_LAYOUT_H

#include "tools/eval/table_head.h"

typedef struct {
  const wc_row *header; /* among the first rows; NULL if there is none */
  uint64_t first_line;  /* titles and the header come before it */
  size_t column, width;
} wc_layout;

bool wc_find_layout(const wc_input_file *input, const wc_table_head *head, wc_layout *layout);

#endif
