#include "report/rates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 18, LEAST_WIDTH = 8 };

static int width_of(const wc_figure_value *column) {
  return strlen(column->name) > LEAST_WIDTH ? (int)strlen(column->name) : LEAST_WIDTH;
}

static void print_names(FILE *stream, const wc_figure_value *columns, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    fprintf(stream, "  %*s", width_of(&columns[i]), columns[i].name);
}

/* A peer may lack some of the columns. */
static void print_cell(FILE *stream, const wc_figure_value *column, const wc_figure_value *values,
                       uint32_t count, bool is_rate) {
  const wc_figure_value *own = values;
  while (own < values + count && strcmp(own->name, column->name) != 0)
    own++;
  if (own == values + count)
    fprintf(stream, "  %*s", width_of(column), "-");
  else if (is_rate)
    fprintf(stream, "  %*.3f", width_of(column), own->value * 1e-9);
  else
    fprintf(stream, own->value == floor(own->value) ? "  %*.0f" : "  %*.3g", width_of(column),
            own->value);
}

/* The first row decides the columns. */
void wc_print_rates(FILE *stream, const wc_timings *timings) {
  const wc_rates *first = &timings->rows->rates;
  wc_print_point(stream, timings);
  fprintf(stream, "  (ceilings: %.1f G random reads/s, %.1f G with a swap)\n  %-*s",
          first->random_reads * 1e-9, first->random_swaps * 1e-9, LABEL_WIDTH, "G operations/s");
  print_names(stream, first->rates, first->rate_count);
  fprintf(stream, "  %6s", "spread");
  print_names(stream, first->figures, first->figure_count);
  for (const wc_timing_row *row = timings->rows; row < timings->rows + timings->count; row++) {
    const wc_rates *own = &row->rates;
    char *label = wc_timing_label(timings, row);
    fprintf(stream, "\n  %-*s", LABEL_WIDTH, label);
    free(label);
    for (uint32_t i = 0; i < first->rate_count; i++)
      print_cell(stream, &first->rates[i], own->rates, own->rate_count, true);
    double widest = 0;
    for (uint32_t i = 0; i < own->rate_count; i++)
      widest = fmax(widest, own->rates[i].spread);
    fprintf(stream, "  %5.1f%%", widest * 100);
    for (uint32_t i = 0; i < first->figure_count; i++)
      print_cell(stream, &first->figures[i], own->figures, own->figure_count, false);
  }
  fputc('\n', stream);
  fflush(stream);
}

static void set_named(json_t *object, const char *name, double value) {
  json_t *key = wc_json_text(name);
  json_object_set_new(object, json_string_value(key), wc_json_real(value));
  json_decref(key);
}

json_t *wc_rates_json(const wc_rates *rates) {
  json_t *speeds = json_object(), *spreads = json_object(), *figures = json_object();
  for (const wc_figure_value *one = rates->rates; one < rates->rates + rates->rate_count; one++) {
    set_named(speeds, one->name, one->value * 1e-9);
    set_named(spreads, one->name, one->spread);
  }
  for (uint32_t i = 0; i < rates->figure_count; i++)
    set_named(figures, rates->figures[i].name, rates->figures[i].value);
  return json_pack("{so so so so so}", "g_ops_per_s", speeds, "spreads", spreads, "figures",
                   figures, "ceiling_g_reads_per_s", wc_json_real(rates->random_reads * 1e-9),
                   "ceiling_g_swaps_per_s", wc_json_real(rates->random_swaps * 1e-9));
}
