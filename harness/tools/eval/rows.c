#include "tools/eval/rows.h"

#include "tools/eval/cells.h"

#include <string.h>

const char *const wc_delimiter_names[] = {"tab", "semicolon", "bar", "comma", "space", NULL};

void wc_rows_open(wc_row_reader *rows, wc_line_reader *lines, char delimiter) {
  *rows = (wc_row_reader){.lines = lines, .delimiter = delimiter};
  csv_init(&rows->parser, 0);
  csv_set_delim(&rows->parser, (unsigned char)delimiter);
  csv_set_blk_size(&rows->parser, 65536);
}

void wc_rows_close(wc_row_reader *rows) {
  csv_free(&rows->parser);
  wc_text_free(&rows->line);
}

const char *wc_row_cell(const wc_row *row, size_t index) {
  WC_EACH_CELL(cell, row) {
    if (index-- == 0)
      return cell;
  }
  return "";
}

typedef struct {
  wc_row *row;
  bool by_blanks, in_remark, ended;
} row_builder;

static void add_cell(void *bytes, size_t length, void *context) {
  row_builder *builder = context;
  wc_row *row = builder->row;
  const char *cell = bytes;
  if (builder->by_blanks) {
    builder->in_remark |= row->count && length == 1 && *cell == '#';
    if (!cell || builder->in_remark) /* NULL is what lies between two blanks */
      return;
  }
  wc_cell_trim(&cell, &length);
  wc_text_add(&row->text, cell, length);
  wc_text_add(&row->text, "", 1);
  row->count++;
  row->filled += length > 0;
  row->used = length ? row->count : row->used;
}

static void end_row(int terminator, void *context) {
  (void)terminator;
  ((row_builder *)context)->ended = true;
}

static row_builder start_row(wc_row_reader *rows, wc_row *row, unsigned char strictness) {
  csv_set_opts(&rows->parser, 0);
  csv_fini(&rows->parser, NULL, NULL, NULL); /* forgets an unfinished row */
  csv_set_opts(&rows->parser, strictness | CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
  row->text.length = row->count = row->used = row->filled = 0;
  return (row_builder){.row = row, .by_blanks = rows->delimiter == ' '};
}

static bool feed(wc_row_reader *rows, size_t from, row_builder *builder) {
  char *text = rows->line.data + from;
  const size_t length = rows->line.length - from;
  for (char *tab = text; builder->by_blanks && (tab = strchr(tab, '\t'));)
    *tab = ' ';
  return csv_parse(&rows->parser, text, length, add_cell, end_row, builder) == length &&
         csv_parse(&rows->parser, "\n", 1, add_cell, end_row, builder) == 1;
}

/* Stray quotes, as in 5" nails, are text here: they cannot swallow the lines that follow. */
static void split_one_line(wc_row_reader *rows, size_t from, wc_row *row) {
  row_builder builder = start_row(rows, row, 0);
  if (!feed(rows, from, &builder))
    wc_die("out of host memory");
  csv_fini(&rows->parser, add_cell, NULL, &builder);
}

static bool split_row(wc_row_reader *rows, wc_row *row) {
  row_builder builder = start_row(rows, row, CSV_STRICT);
  if (!feed(rows, 0, &builder)) {
    split_one_line(rows, 0, row);
    return true;
  }
  for (size_t total = rows->line.length; !builder.ended;) {
    const wc_read_status status = wc_lines_next(rows->lines, &rows->line);
    if (status == WC_READ_ERROR)
      return false;
    total += rows->line.length + 1;
    if (status == WC_READ_END || total > WC_LINE_BYTES || !feed(rows, 0, &builder))
      return wc_input_refuse(rows->lines->input, row->line,
                             "a quote is not closed where its cell ends; close or remove it");
  }
  return true;
}

/* The length of the mark that makes `line` a comment, with the blanks before it; else 0. */
static size_t comment_mark(const char *line) {
  const size_t indent = strspn(line, " ");
  line += indent;
  if (wc_cell_is_sheet_error(line))
    return 0;
  const size_t mark = line[0] == '/' && line[1] == '/' ? 2 : strspn(line, "#%");
  return mark ? indent + mark : 0;
}

wc_read_status wc_rows_next(wc_row_reader *rows, wc_row *row) {
  for (row->after_gap = false;; row->after_gap = true) {
    const wc_read_status status = wc_lines_next(rows->lines, &rows->line);
    if (status != WC_READ_OK)
      return status;
    row->line = rows->lines->number;
    const size_t indent = rows->delimiter == '\t' ? 0 : strspn(rows->line.data, " \t");
    const size_t mark = comment_mark(rows->line.data + indent);
    row->comment = mark > 0;
    row->tight = mark && rows->line.data[indent + mark] != ' ';
    if (mark)
      split_one_line(rows, indent + mark, row);
    else if (!split_row(rows, row))
      return WC_READ_ERROR;
    row->last_line = rows->lines->number;
    /* "" alone is how a missing value is written in a table of one column. */
    if (row->filled || (!mark && row->count == 1 && strchr(rows->line.data, '"')))
      return WC_READ_OK;
  }
}
