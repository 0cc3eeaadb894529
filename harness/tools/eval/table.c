/* Reads a column of a text file: the layout from its first rows, then every row in turn. */
#include "tools/eval/column.h"
#include "tools/eval/layout.h"

#include <string.h>
#include <strings.h>

typedef struct {
  const wc_input_file *input;
  wc_table_head head;
  wc_layout layout;
  wc_column column;
  uint64_t rows_read, totals_read, last_total_line; /* that line is 0 unless it is the last row's */
} table;

static bool repeats_header(const table *self, const wc_row *row) {
  const wc_row *header = self->layout.header;
  return header && header->text.length == row->text.length &&
         memcmp(header->text.data, row->text.data, row->text.length) == 0 &&
         wc_row_numbers(row) < row->filled;
}

/* Too many cells mean that one holds a delimiter, and has pushed the others out of place. Too few
 * do no harm, except between blanks, where an empty cell leaves no trace. */
static bool check_width(const table *self, const wc_row *row) {
  const size_t width = self->layout.width;
  const bool wide = row->used > width;
  if (!wide && row->count > self->layout.column &&
      (self->head.delimiter != ' ' || row->count == width))
    return true;
  return wc_input_refuse(self->input, row->line,
                         "the row that starts %s has %zu cell%s, not %zu; %s, or start the line "
                         "with \"# \"",
                         wc_cell_show(wc_row_cell(row, 0)).text, row->count,
                         row->count == 1 ? "" : "s", width,
                         wide ? "quote any cell that holds the delimiter" : "complete it");
}

/* A row such as "#12,5.0" may be commented out, or may have a first cell that starts with #. */
static bool check_comment(const table *self, const wc_row *row) {
  if (!row->tight || self->layout.column == 0 || row->count != self->layout.width ||
      !wc_cell_is_number(wc_row_cell(row, self->layout.column)))
    return true;
  return wc_input_refuse(self->input, row->line,
                         "this may be a comment or a row; put a blank after the comment's mark, or "
                         "quotes around the first cell");
}

static bool is_total(const char *label) {
  static const char *const words[] = {"total", "totals", "grand total", "sum"};
  const size_t length = strcspn(label, ":");
  for (size_t i = 0; i < WC_COUNT(words); i++)
    if (length == strlen(words[i]) && strncasecmp(label, words[i], length) == 0)
      return true;
  return false;
}

static bool take_row(table *self, const wc_row *row) {
  if (row->comment)
    return check_comment(self, row);
  if (repeats_header(self, row)) /* as in files joined end to end */
    return true;
  self->last_total_line = is_total(wc_row_cell(row, 0)) ? row->line : 0;
  self->totals_read += self->last_total_line != 0;
  self->rows_read++;
  return check_width(self, row) &&
         wc_column_add(&self->column, wc_row_cell(row, self->layout.column), row->line);
}

static bool read_rows(table *self, wc_line_reader *lines) {
  wc_row_reader rows;
  wc_row row = {0};
  wc_lines_rewind(lines);
  lines->streaming = true;
  wc_rows_open(&rows, lines, self->head.delimiter);
  wc_read_status status = WC_READ_OK;
  while (status == WC_READ_OK && lines->number + 1 < self->layout.first_line)
    status = wc_lines_next(lines, &rows.line);
  while (status == WC_READ_OK && (status = wc_rows_next(&rows, &row)) == WC_READ_OK)
    if (!take_row(self, &row))
      status = WC_READ_ERROR;
  wc_text_free(&row.text);
  wc_rows_close(&rows);
  return status == WC_READ_END;
}

static bool finish(table *self, wc_kept *kept) {
  if (self->last_total_line && self->totals_read == 1 && self->rows_read > 1)
    return wc_input_refuse(self->input, self->last_total_line,
                           "the last row looks like a total; start the line with \"# \" to leave "
                           "it out, or change its label to keep it");
  const bool *seen = self->head.marks_seen;
  const bool point = seen[WC_DECIMAL_POINT], comma = seen[WC_DECIMAL_COMMA];
  wc_decimal elsewhere = point && !comma ? WC_DECIMAL_POINT : WC_DECIMAL_UNKNOWN;
  if (comma && !point && self->head.delimiter != ',') /* there, "1,2" may be a quoted list */
    elsewhere = WC_DECIMAL_COMMA;
  const bool point_is_usual = self->head.delimiter != ';' && (point || !comma);
  return wc_column_finish(&self->column, elsewhere, point_is_usual, kept);
}

bool wc_read_table(wc_input_file *input, wc_kept *kept) {
  table self = {.input = input};
  wc_line_reader lines;
  wc_column_open(&self.column, input);
  const bool read = wc_lines_open(&lines, input) && wc_table_head_take(&lines, &self.head) &&
                    wc_find_layout(input, &self.head, &self.layout) && read_rows(&self, &lines) &&
                    finish(&self, kept);
  wc_column_close(&self.column);
  wc_table_head_free(&self.head);
  wc_lines_close(&lines);
  return read;
}
