/* SVG charts of rates under their ceiling. */
#ifndef WC_REPORT_PLOT_H
#define WC_REPORT_PLOT_H

#include "base/text.h"

#include <stdint.h>

enum { WC_PLOT_COLOURS = 8 };

typedef struct {
  size_t series;
  const char *label;
  double x, y, ceiling;
} wc_plot_mark;

typedef struct {
  const char *x_name, *unit, *ceiling_name;
  wc_plot_mark *marks; /* at least one, with finite numbers */
  size_t count;
} wc_plot;

/* A line for each series, over a logarithmic x where that spans much. Sorts the marks. */
void wc_plot_lines(wc_text *svg, const wc_plot *plot);
/* A labelled bar for each mark. */
void wc_plot_bars(wc_text *svg, const wc_plot *plot);

#endif
