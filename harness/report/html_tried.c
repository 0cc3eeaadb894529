/* A grid of patterns by sizes, shaded by the number of cases: a blank cell was never tried. */
#include "report/html.h"

#include "base/memory.h"
#include "base/mix.h"
#include "report/tried.h"

#include <stdlib.h>

enum { LEAST_COLUMNS = 13, LABEL_EVERY = 4, DARKEST = 4 };

typedef struct {
  wc_tally tally;
  uint64_t failures[WC_SIZE_CLASSES]; /* by the size of their smallest case */
} picture;

static void add_result(picture *p, const json_t *result) {
  wc_tally_add_json(&p->tally, result);
  if (wc_text_is(result, "status", "fail"))
    p->failures[wc_size_class(wc_count_at(json_object_get(result, "failure"), "n"))]++;
}

static uint32_t columns_of(const uint64_t counts[WC_SIZE_CLASSES]) {
  uint32_t columns = WC_SIZE_CLASSES;
  while (columns && counts[columns - 1] == 0)
    columns--;
  return columns;
}

static int shade_of(uint64_t count) {
  int shade = 0;
  for (; count && shade < DARKEST; count /= 10)
    shade++;
  return shade;
}

static void add_row(wc_text *html, const char *class, const char *name, const uint64_t *counts,
                    uint32_t columns) {
  wc_markup(html, "<tr class=\"%s\"><th>%s</th>", class, name);
  for (uint32_t i = 0; i < columns; i++)
    if (counts[i])
      wc_markup(html, "<td class=\"h%d\" title=\"%zu\"></td>", shade_of(counts[i]),
                (size_t)counts[i]);
    else
      wc_markup(html, "<td></td>");
  wc_markup(html, "</tr>\n");
}

static void add_grid(wc_text *html, const picture *p, uint32_t columns) {
  wc_markup(html, "<table class=\"grid\"><tr class=\"axis\"><th>n</th><td>0</td>");
  for (uint32_t i = 1; i < columns; i += LABEL_EVERY)
    wc_markup(html, i == 1 ? "<td colspan=\"%d\">1</td>" : "<td colspan=\"%d\">2<sup>%d</sup></td>",
              (int)wc_min(LABEL_EVERY, columns - i), (int)i - 1);
  wc_markup(html, "</tr>\n");
  add_row(html, "all", "all cases", p->tally.sizes, columns);
  if (columns_of(p->failures))
    add_row(html, "failed", "failures", p->failures, columns);
  wc_text absent = {0};
  for (uint32_t i = 0; i < WC_PATTERN_COUNT; i++)
    if (columns_of(p->tally.patterns[i]))
      add_row(html, "", wc_pattern_name(i), p->tally.patterns[i], columns);
    else
      wc_text_printf(&absent, "%s%s", absent.length ? ", " : "", wc_pattern_name(i));
  wc_markup(html, "</table>\n");
  if (absent.length)
    wc_markup(html, "<p><small>Patterns not tried: %s.</small></p>\n", absent.data);
  wc_text_free(&absent);
}

void wc_html_tried(wc_text *html, const json_t *report) {
  const json_t *results = json_object_get(report, "results");
  picture *p = wc_zalloc(1, sizeof *p);
  WC_EACH (result, results)
    add_result(p, result);
  const uint32_t reached = (uint32_t)wc_max(columns_of(p->tally.sizes), columns_of(p->failures));
  const uint32_t columns = (uint32_t)wc_max(reached, LEAST_COLUMNS);
  if (reached) {
    wc_markup(html,
              "<h2>Sizes and patterns tried</h2>\n<p class=\"legend\">A column runs from one power "
              "of two to the next. Cases that passed: <span><i class=\"h1\"></i>1&#8211;9</span> "
              "<span><i class=\"h2\"></i>10&#8211;99</span> <span><i class=\"h3\"></i>100&#8211;999"
              "</span> <span><i class=\"h4\"></i>more</span></p>\n");
    add_grid(html, p, columns);
  }
  if (reached && json_array_size(results) > 1) {
    wc_markup(html, "<details><summary>For each entry</summary>\n");
    WC_EACH (result, results) {
      *p = (picture){0};
      add_result(p, result);
      wc_markup(html, "<details><summary><code>%s</code> <small>%s</small></summary>",
                wc_text_at(result, "entry"), wc_text_at(result, "subject"));
      add_grid(html, p, columns);
      wc_markup(html, "</details>\n");
    }
    wc_markup(html, "</details>\n");
  }
  free(p);
}
