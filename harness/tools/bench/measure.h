/* Checks and then times the points of a bench, one on each device at a time. */
#ifndef WC_TOOLS_BENCH_MEASURE_H
#define WC_TOOLS_BENCH_MEASURE_H

#include "cli/commands.h"
#include "report/timings.h"

typedef struct {
  const wc_options *options;
  const wc_machine *machine;
  wc_result *results; /* one for each entry */
  /* Called for each point, in the order of the sweep. Its rows all come from one device. */
  void (*measured)(void *watcher, const wc_timings *timings);
  void *watcher;
} wc_bench;

wc_exit wc_measure_points(const wc_bench *bench);

#endif
