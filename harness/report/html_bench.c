/* bench's rows, a section for each of its tables: lines over every numeric setting that was swept,
 * or else bars, and then the figures. */
#include "report/html.h"

#include "base/memory.h"
#include "base/mix.h"
#include "report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_CHARTS = 6, MOST_CHARTS = 60, LEAST_POWER = 4096 };

/* The array under `key`, which is made if need be. An object keeps its keys in order. */
static json_t *list_at(json_t *lists, const char *key) {
  if (!json_object_get(lists, key))
    json_object_set_new(lists, key, json_array());
  return json_object_get(lists, key);
}

static json_t *setting_of(const json_t *row, const char *name) {
  return json_object_get(json_object_get(row, "settings"), name);
}

static bool parse_number(const json_t *setting, double *number) {
  const char *text = wc_text_of(setting);
  uint64_t count = 0;
  wc_scalar real = {0};
  const bool whole = wc_count_parse(text, &count) == WC_NUMBER_OK;
  const bool parsed = whole || wc_scalar_parse(WC_F64, text, &real) == WC_NUMBER_OK;
  *number = whole ? (double)count : real.f64;
  return parsed && *text != '+' && fabs(*number) < 1e30; /* "+1" is a placement */
}

static bool is_swept_number(const json_t *rows, const char *name) {
  bool varies = false;
  double number = 0;
  WC_EACH (row, rows) {
    if (!parse_number(setting_of(row, name), &number))
      return false;
    varies |= !json_equal(setting_of(row, name), setting_of(json_array_get(rows, 0), name));
  }
  return varies;
}

static void add_settings(wc_text *text, const json_t *row, const char *except) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(row, "settings"), name, value) {
    if (strcmp(name, except) == 0)
      continue;
    uint64_t count = 0;
    wc_text_printf(text, "%s%s=", text->length ? " " : "", name);
    if (wc_count_parse(wc_text_of(value), &count) == WC_NUMBER_OK && count >= LEAST_POWER &&
        !(count & (count - 1)))
      wc_text_printf(text, "2^%u", wc_bit_width(count) - 1);
    else
      wc_text_printf(text, "%s", wc_text_of(value));
  }
}

/* A row has one rate in GB/s, or named ones in operations. */
static json_t *rates_of(const json_t *row) {
  json_t *named = json_object_get(row, "g_ops_per_s");
  return named ? json_incref(named) : json_pack("{sf}", "", wc_real_at(row, "gb_per_s"));
}

/* The row's index in `series`, the list of names so far, to which a new name is added. A name
 * includes the subject only if there are several. */
static size_t series_of(json_t *series, const json_t *rows, const json_t *row) {
  const bool several = !wc_text_is(json_array_get(rows, 0), "subject", wc_text_at(row, "subject"));
  json_t *name = json_sprintf("%s%s%s", wc_text_at(row, "entry"), several ? " in " : "",
                              several ? wc_text_at(row, "subject") : "");
  size_t place = 0;
  while (place < json_array_size(series) && !json_equal(json_array_get(series, place), name))
    place++;
  wc_add_once(series, name);
  return place;
}

/* Returns an object that maps each chart's caption to its points. If `axis` is "", there is a chart
 * for each combination of settings, with all of its rates. */
static json_t *sort_into_charts(const json_t *rows, json_t *series, const char *axis) {
  json_t *charts = json_object();
  WC_EACH (row, rows) {
    const size_t place = series_of(series, rows, row);
    const char *rate_name = NULL, *name = wc_text_of(json_array_get(series, place));
    json_t *rates = rates_of(row), *rate = NULL;
    json_object_foreach(rates, rate_name, rate) {
      wc_text caption = {0};
      wc_text_printf(&caption, "%s", *axis ? rate_name : "");
      add_settings(&caption, row, axis);
      json_t *label = json_sprintf("%s%s%s", rate_name, *rate_name ? ", " : "", name);
      json_array_append_new(list_at(charts, wc_text_str(&caption)),
                            json_pack("{sO so so sO}", "row", row, "series", wc_json_count(place),
                                      "label", label, "y", rate));
      wc_text_free(&caption);
    }
    json_decref(rates);
  }
  return charts;
}

static int by_label(const void *a, const void *b) {
  return strcmp(((const wc_plot_mark *)a)->label, ((const wc_plot_mark *)b)->label);
}

static void add_chart(wc_text *html, const char *caption, const json_t *marks, const char *axis) {
  const bool bytes =
      !json_object_get(json_object_get(json_array_get(marks, 0), "row"), "g_ops_per_s");
  const wc_plot plot = {*axis ? axis : "variant", bytes ? "GB/s" : "G operations/s",
                        bytes ? "copy ceiling" : "random-read ceiling",
                        wc_zalloc(json_array_size(marks), sizeof(wc_plot_mark)),
                        json_array_size(marks)};
  WC_EACH (mark, marks) {
    const json_t *row = json_object_get(mark, "row");
    plot.marks[mark_at] = (wc_plot_mark){
        .series = wc_count_at(mark, "series"),
        .label = wc_text_at(mark, "label"),
        .y = wc_real_at(mark, "y"),
        .ceiling = wc_real_at(row, bytes ? "ceiling_gb_per_s" : "ceiling_g_reads_per_s")};
    if (*axis)
      parse_number(setting_of(row, axis), &plot.marks[mark_at].x);
  }
  if (!bytes) /* the variants of one operation side by side */
    qsort(plot.marks, plot.count, sizeof *plot.marks, by_label);
  wc_markup(html, "<figure><figcaption>%s</figcaption>", caption);
  (*axis ? wc_plot_lines : wc_plot_bars)(html, &plot);
  wc_markup(html, "</figure>\n");
  free(plot.marks);
}

/* Up to `most` of the charts, spread evenly from the first to the last. */
static void add_some(wc_text *html, json_t *charts, const char *axis, size_t most) {
  const size_t count = json_object_size(charts);
  size_t place = 0, shown = 0;
  const char *caption = NULL;
  json_t *marks = NULL;
  wc_markup(html, "<div class=\"charts\">\n");
  json_object_foreach(charts, caption, marks) {
    if (count <= most || place++ == shown * (count - 1) / (most - 1)) {
      add_chart(html, caption, marks, axis);
      shown++;
    }
  }
  wc_markup(html, "</div>\n");
}

static void add_charts(wc_text *html, const json_t *rows, json_t *series, const char *axis) {
  json_t *charts = sort_into_charts(rows, series, axis);
  const size_t count = json_object_size(charts);
  if (*axis) {
    wc_markup(html, "<h4>Against %s</h4><p class=\"legend\">", axis);
    WC_EACH (name, series)
      wc_markup(html, "<span><i class=\"s%zu\"></i>%s</span> ", name_at % WC_PLOT_COLOURS,
                wc_text_of(name));
    wc_markup(html, "</p>\n");
  }
  add_some(html, charts, axis, count > SHOWN_CHARTS ? SHOWN_CHARTS - 2 : SHOWN_CHARTS);
  if (count > SHOWN_CHARTS) {
    wc_markup(html, "<details><summary>%zu of the %zu charts</summary>",
              count < MOST_CHARTS ? count : MOST_CHARTS, count);
    add_some(html, charts, axis, MOST_CHARTS);
    wc_markup(html, "</details>\n");
  }
  json_decref(charts);
}

static void add_named(wc_text *html, json_t *numbers) {
  const char *name = NULL, *comma = "";
  json_t *number = NULL;
  json_object_foreach(numbers, name, number) {
    wc_markup(html, "%s%s %.3g", comma, name, json_number_value(number));
    comma = ", ";
  }
}

static void add_figures(wc_text *html, const json_t *rows, json_t *series) {
  const bool bytes = !json_object_get(json_array_get(rows, 0), "g_ops_per_s");
  wc_markup(html, "<details><summary>The figures</summary><div class=\"scroll\">"
                  "<table class=\"figures\"><tr><th>Settings</th><th>Entry</th>");
  wc_markup(html,
            bytes ? "<th class=\"n\">Median ms</th><th class=\"n\">Spread</th><th class=\"n\">GB/s"
                    "</th><th class=\"n\">Of ceiling</th><th>Times as fast as</th></tr>\n"
                  : "<th>G operations/s</th><th>Other figures</th></tr>\n");
  WC_EACH (row, rows) {
    wc_text settings = {0};
    add_settings(&settings, row, "");
    wc_markup(html, "<tr><td>%s</td><td>%s</td>", wc_text_str(&settings),
              wc_text_of(json_array_get(series, series_of(series, rows, row))));
    wc_text_free(&settings);
    if (bytes)
      wc_markup(html,
                "<td class=\"n\">%.4f</td><td class=\"n\">%.1f%%</td><td class=\"n\">%.0f</td>"
                "<td class=\"n\">%.0f%%</td><td>",
                wc_real_at(row, "median_ms"), 100 * wc_real_at(row, "spread"),
                wc_real_at(row, "gb_per_s"), 100 * wc_real_at(row, "share_of_ceiling"));
    else {
      wc_markup(html, "<td>");
      add_named(html, json_object_get(row, "g_ops_per_s"));
      wc_markup(html, "</td><td>");
    }
    add_named(html, json_object_get(row, bytes ? "times_variant" : "figures"));
    wc_markup(html, "</td></tr>\n");
  }
  wc_markup(html, "</table></div></details>\n");
}

static void add_table(wc_text *html, const char *title, const json_t *rows) {
  json_t *series = json_array(), *value = NULL;
  const char *name = NULL;
  bool swept = false;
  wc_markup(html, "<section><h3><code>%s</code></h3>\n", title);
  json_object_foreach(json_object_get(json_array_get(rows, 0), "settings"), name, value) {
    if (*name && is_swept_number(rows, name)) {
      add_charts(html, rows, series, name);
      swept = true;
    }
  }
  if (!swept)
    add_charts(html, rows, series, "");
  add_figures(html, rows, series);
  wc_markup(html, "</section>\n");
  json_decref(series);
}

void wc_html_bench(wc_text *html, const json_t *rows) {
  json_t *tables = json_object(), *own = NULL;
  const char *title = NULL;
  WC_EACH (row, rows)
    json_array_append(list_at(tables, wc_text_at(row, "table")), row);
  if (json_object_size(tables))
    wc_markup(html,
              "<h2>Speed</h2>\n<p>Each point passed its check before it was timed. The dashed "
              "line is the ceiling, measured in the same run.</p>\n");
  json_object_foreach(tables, title, own) { add_table(html, title, own); }
  json_decref(tables);
}
