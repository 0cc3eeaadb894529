#include "report/plot.h"

#include "report/escape.h"

#include <math.h>
#include <stdlib.h>

/* In the picture's own units, which are about a pixel on a phone. */
enum { WIDTH = 380, HEIGHT = 250, LEFT = 44, RIGHT = 364, TOP = 24, BOTTOM = 208 };
enum { BAR_STEP = 36, BAR_HEIGHT = 13, BAR_END = 372, MOST_TICKS = 6, LOG_SPAN = 8 };

typedef struct {
  double least, most; /* of x, or of its logarithm */
  bool logarithmic;
  double top, step; /* of y */
} scales;

/* 1, 2 or 5 times a power of ten. */
static double round_step(double span) {
  const double rough = span / MOST_TICKS, power = pow(10, floor(log10(rough)));
  const double ratio = rough / power;
  return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static scales scales_of(const wc_plot *plot) {
  scales s = {.least = INFINITY, .most = -INFINITY, .top = 1e-9};
  for (const wc_plot_mark *mark = plot->marks; mark < plot->marks + plot->count; mark++) {
    s.least = fmin(s.least, mark->x);
    s.most = fmax(s.most, mark->x);
    s.top = fmax(s.top, fmax(mark->y, mark->ceiling));
  }
  s.logarithmic = s.least >= 1 && s.most >= LOG_SPAN * s.least;
  s.least = s.logarithmic ? log2(s.least) : s.least;
  s.most = s.logarithmic ? log2(s.most) : s.most;
  s.most = s.most > s.least ? s.most : s.least + fmax(1, fabs(s.least));
  s.top *= 1.08;
  s.step = round_step(s.top);
  return s;
}

static double across(const scales *s, double scaled) {
  return LEFT + (RIGHT - LEFT) * (scaled - s->least) / (s->most - s->least);
}

static double x_of(const scales *s, const wc_plot_mark *mark) {
  return across(s, s->logarithmic ? log2(mark->x) : mark->x);
}

static double y_of(const scales *s, double y) { return BOTTOM - (BOTTOM - TOP) * y / s->top; }

static void add_axes(wc_text *svg, const wc_plot *plot, const scales *s) {
  for (int i = 0; i <= MOST_TICKS && i * s->step <= s->top; i++)
    wc_markup(svg,
              "<path class=\"rule\" d=\"M%d %.1fH%d\"/><text class=\"end\" x=\"%d\" y=\"%.1f\">%g"
              "</text>",
              LEFT, y_of(s, i * s->step), RIGHT, LEFT - 5, y_of(s, i * s->step) + 4, i * s->step);
  const double span = s->most - s->least;
  const double step = s->logarithmic ? ceil(span / MOST_TICKS) : round_step(span);
  const double unit = s->logarithmic ? 1 : step, first = ceil(s->least / unit) * unit;
  for (int i = 0; i <= MOST_TICKS && first + i * step <= s->most + step / 1000; i++) {
    const double tick = first + i * step;
    wc_markup(svg,
              "<path class=\"rule\" d=\"M%.1f %dv5\"/><text class=\"mid\" x=\"%.1f\" y=\"%d\">",
              across(s, tick), BOTTOM, across(s, tick), BOTTOM + 19);
    wc_markup(
        svg, s->logarithmic ? "2<tspan dy=\"-5\" font-size=\"9\">%g</tspan></text>" : "%.3g</text>",
        tick + 0.0);
  }
  wc_markup(svg,
            "<text x=\"4\" y=\"12\">%s</text><text class=\"mid\" x=\"%d\" y=\"%d\">%s</text>\n",
            plot->unit, (LEFT + RIGHT) / 2, HEIGHT - 5, plot->x_name);
}

static int by_series_then_x(const void *a, const void *b) {
  const wc_plot_mark *first = a, *second = b;
  if (first->series != second->series)
    return first->series < second->series ? -1 : 1;
  return (first->x > second->x) - (first->x < second->x);
}

static double ceiling_of(const wc_plot *plot) {
  double ceiling = 0;
  for (size_t i = 0; i < plot->count; i++)
    ceiling = fmax(ceiling, plot->marks[i].ceiling);
  return ceiling;
}

static void open_picture(wc_text *svg, const wc_plot *plot, int height) {
  wc_markup(svg, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s by %s\">\n", WIDTH,
            height, plot->unit, plot->x_name);
}

static void add_ceiling_label(wc_text *svg, const wc_plot *plot, double x, double y) {
  wc_markup(svg, "<text class=\"end\" x=\"%.1f\" y=\"%.1f\">%s %.4g %s</text>\n", x, y,
            plot->ceiling_name, ceiling_of(plot), plot->unit);
}

void wc_plot_lines(wc_text *svg, const wc_plot *plot) {
  qsort(plot->marks, plot->count, sizeof *plot->marks, by_series_then_x);
  const scales s = scales_of(plot);
  const double ceiling = y_of(&s, ceiling_of(plot));
  open_picture(svg, plot, HEIGHT);
  add_axes(svg, plot, &s);
  wc_markup(svg, "<path class=\"ceiling\" d=\"M%d %.1fH%d\"/>", LEFT, ceiling, RIGHT);
  add_ceiling_label(svg, plot, RIGHT, fmin(ceiling, TOP + 12) - 8);
  for (const wc_plot_mark *mark = plot->marks; mark < plot->marks + plot->count; mark++) {
    const double x = x_of(&s, mark), y = y_of(&s, mark->y);
    wc_markup(svg, "<g class=\"s%zu\">", mark->series % WC_PLOT_COLOURS);
    if (mark > plot->marks && mark[-1].series == mark->series)
      wc_markup(svg, "<path class=\"line\" d=\"M%.1f %.1fL%.1f %.1f\"/>", x_of(&s, mark - 1),
                y_of(&s, mark[-1].y), x, y);
    wc_markup(svg,
              "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>%s: %.4g %s at %s = "
              "%.12g</title></circle></g>\n",
              x, y, mark->label, mark->y, plot->unit, plot->x_name, mark->x);
  }
  wc_markup(svg, "</svg>\n");
}

void wc_plot_bars(wc_text *svg, const wc_plot *plot) {
  const double scale = BAR_END / scales_of(plot).top, ceiling = ceiling_of(plot) * scale;
  const int bottom = TOP + BAR_STEP * (int)plot->count;
  open_picture(svg, plot, bottom + 4);
  add_ceiling_label(svg, plot, fmax(ceiling, WIDTH * 0.7), 12);
  wc_markup(svg, "<path class=\"ceiling\" d=\"M%.1f 17V%d\"/>", ceiling, bottom);
  for (size_t i = 0; i < plot->count; i++) {
    const wc_plot_mark *mark = &plot->marks[i];
    const int y = TOP + BAR_STEP * (int)i + 12;
    wc_markup(svg,
              "<text x=\"0\" y=\"%d\">%s: <tspan class=\"value\">%.4g</tspan></text>"
              "<rect class=\"s%zu\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"2\"/>\n",
              y, mark->label, mark->y, mark->series % WC_PLOT_COLOURS, y + 5,
              fmax(1, mark->y * scale), BAR_HEIGHT);
  }
  wc_markup(svg, "</svg>\n");
}
