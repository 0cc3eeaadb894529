/* Checks and then times the points of a bench, one on each device at a time. */
#ifndef WC_TOOLS_BENCH_MEASURE_H
#define WC_TOOLS_BENCH_MEASURE_H

#include "tools/bench/bench.h"

/* The session has started. Adds to its results, its timings and its code. */
void wc_measure_points(wc_session *session, const wc_bench_options *options);

#endif
