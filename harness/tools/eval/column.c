#include "tools/eval/column.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const mark_names[] = {"point", "comma"};

void wc_column_open(wc_column *column, const wc_input_file *input) {
  *column = (wc_column){.input = input};
  column->readings[WC_DECIMAL_POINT].possible = input->decimal != WC_DECIMAL_COMMA;
  column->readings[WC_DECIMAL_COMMA].possible = input->decimal != WC_DECIMAL_POINT;
}

void wc_column_close(wc_column *column) {
  for (size_t mark = 0; mark < 2; mark++)
    free(column->readings[mark].kept.numbers.data);
}

/* Until the readings differ, the point's list serves both. */
static wc_kept *list_of(wc_column *column, size_t mark) {
  return &column->readings[column->ambiguous.line ? mark : WC_DECIMAL_POINT].kept;
}

static bool refuse_cell(const wc_column *column, const char *cell, uint64_t line) {
  const wc_input_file *input = column->input;
  const wc_cell_text shown = wc_cell_show(cell);
  const size_t mark = wc_cell_fits(cell, WC_DECIMAL_COMMA);
  const wc_cell_place *earlier = &column->readings[mark].ruled_out;
  if (wc_cell_is_number(cell) && earlier->line)
    return wc_input_refuse(
        input, line,
        "%s needs a decimal %s, but %s on line %" PRIu64 " needs a %s; use one of them throughout",
        shown.text, mark_names[mark], earlier->text.text, earlier->line, mark_names[!mark]);
  if (wc_cell_is_number(cell))
    return wc_input_refuse(input, line, "%s is not a number with decimal=%s; try decimal=%s",
                           shown.text, mark_names[!mark], mark_names[mark]);
  if (wc_cell_is_missing(cell))
    return wc_input_refuse(input, line, "%s%s; write a number%s there, or remove the row",
                           *cell ? shown.text : "the cell is empty",
                           *cell ? " marks a missing value" : "",
                           wc_type_is_float(input->type) ? " or nan" : "");
  if (strlen(cell) > WC_NUMBER_BYTES)
    return wc_input_refuse(input, line, "%s is over the limit of %d bytes for a number", shown.text,
                           WC_NUMBER_BYTES);
  return wc_input_refuse(
      input, line, "%s is not a number; correct it, or start the line with \"# \"%s", shown.text,
      column->readings[0].kept.numbers.count || input->column_name
          ? ""
          : ", or if it is the header, give it as column=NAME");
}

static bool check_fit(const wc_input_file *input, const wc_reading *reading) {
  return !reading->unfit.line ||
         wc_input_refuse(input, reading->unfit.line,
                         "%s %s for %s; correct it, or use an entry of another type",
                         reading->unfit.text.text, wc_number_problem(reading->problem),
                         wc_type_name(input->type));
}

static bool part_ways(wc_column *column, const char *cell, uint64_t line) {
  column->comma_ambiguous |= strchr(cell, ',') != NULL;
  if (column->ambiguous.line)
    return true;
  column->ambiguous = (wc_cell_place){line, wc_cell_show(cell)};
  const wc_numbers *shared = &column->readings[WC_DECIMAL_POINT].kept.numbers;
  wc_kept *copy = &column->readings[WC_DECIMAL_COMMA].kept;
  if (!wc_kept_reserve(column->input, copy, shared->count + 1))
    return false;
  if (shared->count)
    memcpy(copy->numbers.data, shared->data, shared->count * wc_type_size(column->input->type));
  copy->numbers.count = shared->count;
  return true;
}

bool wc_column_add(wc_column *column, const char *cell, uint64_t line) {
  const wc_input_file *input = column->input;
  wc_reading *readings = column->readings;
  wc_scalar values[2] = {{0}, {0}};
  wc_number_status statuses[2] = {WC_NUMBER_MALFORMED, WC_NUMBER_MALFORMED};
  for (size_t mark = 0; mark < 2; mark++)
    if (mark && readings[0].possible && readings[1].possible && !strpbrk(cell, ".,")) {
      statuses[1] = statuses[0];
      values[1] = values[0];
    } else if (readings[mark].possible)
      statuses[mark] = wc_cell_parse(cell, (wc_decimal)mark, input->type, &values[mark]);
  if (statuses[0] == WC_NUMBER_MALFORMED && statuses[1] == WC_NUMBER_MALFORMED)
    return refuse_cell(column, cell, line);

  for (size_t mark = 0; mark < 2; mark++) {
    wc_reading *reading = &readings[mark];
    if (reading->possible && statuses[mark] == WC_NUMBER_MALFORMED) {
      reading->possible = false;
      reading->ruled_out = (wc_cell_place){line, wc_cell_show(cell)};
    } else if (reading->possible && statuses[mark] != WC_NUMBER_OK && !reading->unfit.line) {
      reading->unfit = (wc_cell_place){line, wc_cell_show(cell)};
      reading->problem = statuses[mark];
    }
  }
  if (!readings[0].possible || !readings[1].possible) {
    const size_t mark = readings[1].possible;
    return check_fit(input, &readings[mark]) &&
           wc_kept_add(input, list_of(column, mark), values[mark]);
  }
  if (statuses[0] != WC_NUMBER_OK && statuses[1] != WC_NUMBER_OK && !column->ambiguous.line)
    return check_fit(input, &readings[0]);
  if ((statuses[0] != statuses[1] || values[0].bits != values[1].bits) &&
      !part_ways(column, cell, line))
    return false;
  return wc_kept_add(input, list_of(column, 0), values[0]) &&
         (!column->ambiguous.line || wc_kept_add(input, list_of(column, 1), values[1]));
}

bool wc_column_finish(wc_column *column, wc_decimal elsewhere, bool point_is_usual, wc_kept *kept) {
  size_t mark = !column->readings[WC_DECIMAL_POINT].possible;
  if (column->readings[0].possible && column->readings[1].possible && column->ambiguous.line) {
    if (elsewhere != WC_DECIMAL_UNKNOWN)
      mark = elsewhere;
    else if (column->comma_ambiguous || !point_is_usual)
      return wc_input_refuse(column->input, column->ambiguous.line,
                             "%s may have a decimal mark or a thousands separator; give "
                             "decimal=point or decimal=comma",
                             column->ambiguous.text.text);
  }
  if (!check_fit(column->input, &column->readings[mark]))
    return false;
  *kept = *list_of(column, mark);
  *list_of(column, mark) = (wc_kept){0};
  return kept->numbers.count || wc_input_refuse(column->input, 0, "there are no numbers in it");
}
