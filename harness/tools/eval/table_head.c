/* Splits the first rows by every delimiter, and keeps the split that yields rows with numbers. */
#include "tools/eval/table_head.h"

#include "base/memory.h"
#include "tools/eval/cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SAMPLE_BYTES = 2 << 20, SINGLE = sizeof WC_DELIMITERS - 1 };

void wc_table_head_free(wc_table_head *head) {
  for (size_t i = 0; i < head->count; i++)
    wc_text_free(&head->rows[i].text);
  free(head->rows);
  *head = (wc_table_head){0};
}

size_t wc_row_numbers(const wc_row *row) {
  size_t numbers = 0;
  WC_EACH_CELL(cell, row) { numbers += wc_cell_is_number(cell); }
  return numbers;
}

static int folded(char c) { return c == '_' || c == '-' ? ' ' : tolower((unsigned char)c); }

static bool is_named(const char *cell, const char *name, size_t length, bool loosely) {
  size_t i = 0;
  while (i < length && (loosely ? folded(cell[i]) == folded(name[i]) : cell[i] == name[i]))
    i++;
  return i == length && !cell[i];
}

const wc_row *wc_table_head_find_name(const wc_table_head *head, const char *name, size_t *column,
                                      size_t *matches) {
  size_t length = strlen(name);
  wc_cell_trim(&name, &length);
  /* Rows that are as wide as the table come first, so that a title cannot pass for the header. */
  for (unsigned pass = 0; pass < 4; pass++)
    for (const wc_row *row = head->rows; row < head->rows + head->count; row++) {
      const bool wide = row->used >= head->used;
      size_t index = *matches = 0;
      WC_EACH_CELL(cell, row) {
        if (is_named(cell, name, length, pass & 1)) {
          *column = index;
          ++*matches;
        }
        index++;
      }
      if (*matches && (wide || pass >= 2))
        return row;
      if (!row->comment && wide && wc_row_numbers(row) &&
          (row->used > 2 || !head->delimiter || wc_row_numbers(row) == row->filled))
        break; /* the data has begun; a pair such as "Year,2024" may still be a title */
    }
  return NULL;
}

static size_t commonest(const size_t *values, size_t count) {
  size_t best = 1, best_votes = 0;
  for (size_t i = 0; i < count && best_votes <= count / 2; i++) {
    size_t votes = 0;
    for (size_t k = 0; k < count; k++)
      votes += values[k] == values[i];
    if (votes > best_votes || (votes == best_votes && values[i] > best)) {
      best = values[i];
      best_votes = votes;
    }
  }
  return best;
}

static void measure(wc_table_head *head) {
  size_t widths[WC_TABLE_HEAD_ROWS], used[WC_TABLE_HEAD_ROWS], above = 0;
  head->uniform = head->only_numbers = true;
  for (const wc_row *row = head->rows; row < head->rows + head->count; row++) {
    size_t numbers = 0;
    if (row->comment)
      continue;
    WC_EACH_CELL(cell, row) {
      const bool point = wc_cell_fits(cell, WC_DECIMAL_POINT);
      const bool comma = wc_cell_fits(cell, WC_DECIMAL_COMMA);
      numbers += point || comma;
      head->marks_seen[comma] |= point != comma;
    }
    if (!numbers || (head->delimiter && row->count < 2)) {
      above = head->numeric_rows ? above : row->count;
      continue;
    }
    widths[head->numeric_rows] = row->count;
    used[head->numeric_rows++] = row->used;
    head->uniform &= row->count == widths[0];
    head->only_numbers &= numbers == row->filled;
  }
  head->width = commonest(widths, head->numeric_rows);
  head->used = commonest(used, head->numeric_rows);
  head->headed = above == head->width;
}

static wc_table_head split(wc_line_reader *lines, char delimiter, bool skip_first_line) {
  wc_table_head head = {.delimiter = delimiter,
                        .rows = wc_zalloc(WC_TABLE_HEAD_ROWS, sizeof(wc_row))};
  wc_row_reader rows;
  wc_lines_rewind(lines);
  wc_rows_open(&rows, lines, delimiter);
  wc_row row = {0};
  wc_read_status status = skip_first_line ? wc_lines_next(lines, &rows.line) : WC_READ_OK;
  head.first_line = lines->number + 1;
  while (status == WC_READ_OK && head.count < WC_TABLE_HEAD_ROWS && lines->next < SAMPLE_BYTES &&
         (status = wc_rows_next(&rows, &row)) == WC_READ_OK) {
    if (row.comment && head.count && head.rows[head.count - 1].comment)
      wc_text_free(&head.rows[--head.count].text);
    head.rows[head.count++] = row;
    row = (wc_row){0};
  }
  head.broken = status == WC_READ_ERROR;
  wc_text_free(&row.text);
  wc_rows_close(&rows);
  measure(&head);
  return head;
}

static bool has_named_column(const wc_input_file *input, const wc_table_head *head) {
  size_t column, matches;
  return input->column_name && !input->column_number &&
         wc_table_head_find_name(head, input->column_name, &column, &matches);
}

static const wc_row *first_with_number(const wc_table_head *head) {
  const wc_row *row = head->rows;
  while (row + 1 < head->rows + head->count && (row->comment || !wc_row_numbers(row)))
    row++;
  return row;
}

/* Every line, such as 1,234 or 1 234, is one number as well as a row of `heads[*best]`. */
static bool resolve_single(const wc_input_file *input, const wc_table_head heads[], size_t *best) {
  const wc_table_head *table = &heads[*best], *single = &heads[SINGLE];
  const bool ragged = !table->uniform || table->numeric_rows < single->numeric_rows;
  if (table->headed)
    return true;
  const bool overrides = input->column_name
                             ? table->delimiter == ',' && input->decimal == WC_DECIMAL_COMMA
                             : single->headed || input->decimal != WC_DECIMAL_UNKNOWN;
  if (input->column_number <= 1 && (ragged || overrides || has_named_column(input, single)))
    *best = SINGLE;
  if (*best == SINGLE || input->column_name)
    return true;
  const wc_row *row = first_with_number(single);
  return wc_input_refuse(input, row->line,
                         "%s may be one number or %zu columns; give decimal=comma or "
                         "decimal=point for one number, or column=N",
                         wc_cell_show(wc_row_cell(row, 0)).text, table->width);
}

static bool pick(const wc_input_file *input, const wc_table_head heads[], size_t *best) {
  size_t most = 0;
  for (size_t i = 0; i <= SINGLE; i++)
    most = heads[i].numeric_rows > most ? heads[i].numeric_rows : most;
  /* Half will do, because titles and footers can add a few rows to a wrong split. */
  size_t rival = SINGLE;
  *best = SINGLE;
  for (size_t i = 0; i < SINGLE; i++) {
    const wc_table_head *next = &heads[i], *held = &heads[*best];
    if (!next->numeric_rows || 2 * next->numeric_rows < most)
      continue;
    if (*best != SINGLE && has_named_column(input, held))
      break;
    if (*best == SINGLE || has_named_column(input, next) ||
        (next->only_numbers && !held->only_numbers && next->numeric_rows >= held->numeric_rows)) {
      *best = i;
      rival = SINGLE;
    } else if (next->headed && !held->headed && next->numeric_rows >= held->numeric_rows)
      rival = i;
  }
  if (rival != SINGLE)
    return wc_input_refuse(input, first_with_number(&heads[*best])->line,
                           "the cells may be split in two ways; give delimiter=%s or delimiter=%s",
                           wc_delimiter_names[*best], wc_delimiter_names[rival]);
  if (*best != SINGLE && heads[SINGLE].numeric_rows >= heads[*best].numeric_rows)
    return resolve_single(input, heads, best);
  /* With no number anywhere, the split that has the column gives the most exact complaint. */
  for (size_t i = 0; !most && *best == SINGLE && i < SINGLE; i++)
    if (heads[i].count && heads[i].rows[heads[i].count - 1].count > 1)
      *best = i;
  return true;
}

/* The delimiter that a first line such as sep=; announces, or '\0'. */
static char announced_delimiter(wc_line_reader *lines) {
  wc_text line = {0};
  char delimiter = '\0';
  if (wc_lines_next(lines, &line) == WC_READ_OK) {
    const char *text = line.data + (line.data[0] == '"');
    if (strncasecmp(text, "sep=", 4) == 0 && text[4] != '"')
      delimiter = text[4];
  }
  wc_text_free(&line);
  return delimiter;
}

bool wc_table_head_take(wc_line_reader *lines, wc_table_head *head) {
  const wc_input_file *input = lines->input;
  const char announced = announced_delimiter(lines);
  if (input->delimiter || announced) {
    *head = split(lines, (char)(input->delimiter ? input->delimiter : announced), announced);
    return !head->broken;
  }
  wc_table_head heads[SINGLE + 1];
  for (size_t i = 0; i <= SINGLE; i++)
    heads[i] = split(lines, WC_DELIMITERS[i], false);
  size_t best = SINGLE;
  const bool picked = pick(input, heads, &best);
  *head = heads[best];
  for (size_t i = 0; i <= SINGLE; i++)
    if (i != best)
      wc_table_head_free(&heads[i]);
  if (!head->broken)
    return picked;
  wc_table_head again =
      split(lines, head->delimiter, false); /* later splits replaced its message */
  wc_table_head_free(&again);
  return false;
}
