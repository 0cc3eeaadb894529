/* A row is passed over only if it cannot be data: what may be a bad value is left to be refused. */
#include "tools/eval/layout.h"

#include "tools/eval/cells.h"

#include <string.h>

enum { LISTED_COLUMNS = 24, PROBED_ROWS = 20 };

static const wc_row *end_of(const wc_table_head *head) { return head->rows + head->count; }

/* The first row from `row` on that is no comment, or NULL. */
static const wc_row *row_from(const wc_table_head *head, const wc_row *row) {
  while (row < end_of(head) && row->comment)
    row++;
  return row < end_of(head) ? row : NULL;
}

/* Whether most of the column's first cells from `row` on, the missing ones aside, are numbers. */
static bool column_is_numeric(const wc_table_head *head, const wc_row *row, size_t column) {
  size_t numbers = 0, others = 0;
  for (; numbers + others < PROBED_ROWS && (row = row_from(head, row)); row++) {
    const char *cell = wc_row_cell(row, column);
    if (wc_cell_is_number(cell))
      numbers++;
    else
      others += !wc_cell_is_missing(cell);
  }
  return numbers && numbers >= others;
}

static bool is_wide(const wc_table_head *head, const wc_row *row) {
  return row->used >= head->used && (head->delimiter != ' ' || row->count == head->width);
}

/* Whether some cell is like a value. Empty cells pad titles, and head columns of row numbers. */
static bool holds_value(const wc_row *row) {
  WC_EACH_CELL(cell, row) {
    if ((*cell || row->count == 1) && wc_cell_is_value(cell) &&
        (row->filled == 1 || wc_cell_is_number(cell) || !strpbrk(cell, "0123456789") ||
         strpbrk(cell, ".,-/:")))
      return true;
  }
  return false;
}

static bool is_names(const wc_table_head *head, const wc_row *row) {
  return row && is_wide(head, row) && !holds_value(row);
}

/* The first wide row below `row`, or NULL. `*gap` is whether a blank row lies between them; this
 * high up, a lone "" counts as one. */
static const wc_row *next_wide(const wc_table_head *head, const wc_row *row, bool *gap) {
  for (row++; row < end_of(head); row++) {
    *gap |= row->after_gap || !row->filled;
    if (!row->comment && is_wide(head, row))
      return row;
  }
  return NULL;
}

static bool is_title(const wc_table_head *head, const wc_row *row) {
  bool gap = false;
  const bool above_names = is_names(head, next_wide(head, row, &gap));
  const char *first = wc_row_cell(row, 0);
  /* Of two rows of text, the second may be a bad value, unless the first is set apart or prose. */
  if (is_wide(head, row))
    return above_names && !wc_cell_is_value(first) &&
           (gap || (head->used == 1 && strchr(first, ' ')));
  /* With no header below, "Year,2024" or "Title,," may be a row that lacks some cells. */
  if (above_names)
    return true;
  if (holds_value(row))
    return gap && row->count != head->width && !wc_cell_is_value(first);
  return gap || row->count != head->width || column_is_numeric(head, row + 1, 0);
}

/* A first row with both numbers and, above a column of numbers, a name, may be either. */
static bool check_first_row(const wc_input_file *input, const wc_table_head *head,
                            const wc_row *row) {
  size_t column = 0;
  WC_EACH_CELL(cell, row) {
    const bool name = *cell ? !wc_cell_is_value(cell) : column == 0 && row->filled;
    if (name && column + 1 != input->column_number && column < LISTED_COLUMNS &&
        column_is_numeric(head, row + 1, column))
      return wc_input_refuse(input, row->line,
                             "with %s above numbers, this row may be a header or data; give "
                             "header=yes or header=no",
                             wc_cell_show(cell).text);
    column++;
  }
  return true;
}

/* Finds the header, if any, and the row from which data may follow. */
static bool find_start(const wc_input_file *input, const wc_table_head *head, wc_layout *layout,
                       const wc_row **start) {
  const wc_row *row = row_from(head, head->rows);
  while (row && is_title(head, row) && (input->header != WC_HEADER_NO || !is_wide(head, row)))
    row = row_from(head, row + 1);
  *start = row ? row : end_of(head);
  if (!row || input->header == WC_HEADER_NO)
    return true;
  if (input->header == WC_HEADER_UNKNOWN && !is_names(head, row))
    return check_first_row(input, head, row);
  layout->header = row;
  *start = row + 1;
  return true;
}

static bool refuse_column(const wc_input_file *input, const wc_layout *layout,
                          const char *problem) {
  wc_text names = {0};
  for (size_t i = 0; layout->header && i < layout->header->used && i <= LISTED_COLUMNS; i++)
    wc_text_printf(&names, "%s%s", i ? ", " : ", or one of ",
                   i < LISTED_COLUMNS ? wc_cell_show(wc_row_cell(layout->header, i)).text : "...");
  wc_input_complain(input, layout->header ? layout->header->line : 0,
                    "%s%s; give column= a number from 1 to %zu%s", problem,
                    input->column_name ? wc_cell_show(input->column_name).text : "", layout->width,
                    wc_text_str(&names));
  wc_text_free(&names);
  return false;
}

/* With no column given, the only one that holds numbers. Blanks part a number from its unit too,
 * as in "5 k", so they leave the choice to the user. */
static bool find_only_column(const wc_input_file *input, const wc_table_head *head,
                             const wc_row *start, wc_layout *layout) {
  if (head->used == 1 && (!layout->header || layout->header->used == 1))
    return true;
  size_t found = 0;
  for (size_t i = 0; i < layout->width && i <= LISTED_COLUMNS; i++)
    if (column_is_numeric(head, start, i)) {
      layout->column = i;
      found++;
    }
  return (found == 1 && head->delimiter != ' ' && layout->width <= LISTED_COLUMNS) ||
         refuse_column(input, layout, "there is more than one column");
}

/* A row of units in brackets, as in "(mm)", belongs to the header. */
static bool is_units(const wc_row *row, size_t column) {
  const char *cell = wc_row_cell(row, column);
  return (*cell == '(' || *cell == '[') && !holds_value(row) && !wc_cell_is_value(cell);
}

bool wc_find_layout(const wc_input_file *input, const wc_table_head *head, wc_layout *layout) {
  *layout = (wc_layout){.width = head->width};
  if (!row_from(head, head->rows))
    return wc_input_refuse(input, 0, "there are no numbers in it");
  const bool by_name = input->column_name && input->header != WC_HEADER_NO &&
                       (!input->column_number || input->column_number > head->width);
  size_t matches = 0;
  const wc_row *named =
      by_name ? wc_table_head_find_name(head, input->column_name, &layout->column, &matches) : NULL;
  if (named && input->column_number && input->header != WC_HEADER_YES &&
      wc_row_numbers(named) == named->filled)
    named = NULL; /* a value that happens to equal the column's number */
  const wc_row *start = named ? named + 1 : NULL;
  layout->header = named;
  if (!named && !find_start(input, head, layout, &start))
    return false;
  if (layout->header)
    layout->width = layout->header->count;

  if (named && matches > 1)
    return refuse_column(input, layout, "several columns are named ");
  if (!named && input->column_name) {
    if (!input->column_number || input->column_number > layout->width)
      return refuse_column(input, layout, "there is no column ");
    layout->column = input->column_number - 1;
  } else if (!named && !find_only_column(input, head, start, layout))
    return false;

  const wc_row *first = row_from(head, start);
  if (layout->header && first && is_units(first, layout->column))
    start = first + 1;
  while (!layout->header && start > head->rows && start[-1].comment)
    start--; /* so that these comments are checked like any others */
  if (start == end_of(head))
    return wc_input_refuse(input, start[-1].line, "no numbers follow %s",
                           wc_cell_show(wc_row_cell(start - 1, layout->column)).text);
  layout->first_line = start > head->rows ? start[-1].last_line + 1 : head->first_line;
  return true;
}
