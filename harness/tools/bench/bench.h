/* `warpcheck bench`: checks each entry, and then times it beside its variants and peers. */
#ifndef WC_TOOLS_BENCH_BENCH_H
#define WC_TOOLS_BENCH_BENCH_H

#include "report/timings.h"
#include "session/session.h"

typedef struct {
  /* Called for each point, in the order of the sweep. Its rows all come from one device. */
  void (*measured)(void *context, const wc_timings *timings);
  void *context;
  const char *baseline; /* the file of an earlier bench to compare with, or NULL */
  FILE *comparison;     /* gets the summary of that comparison */
} wc_bench_options;

wc_exit wc_bench(wc_session *session, const wc_bench_options *options);

#endif
