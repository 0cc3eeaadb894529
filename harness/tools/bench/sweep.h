/* The points of a benchmark: every combination of the values that its settings list. */
#ifndef WC_TOOLS_BENCH_SWEEP_H
#define WC_TOOLS_BENCH_SWEEP_H

#include "base/text.h"
#include "case/case.h"

enum { WC_MAX_AXES = 16, WC_MAX_POINTS = 10000 };

typedef struct {
  size_t count;
  char names[WC_MAX_AXES][WC_NAME_SIZE];
  wc_strings values[WC_MAX_AXES];
} wc_sweep;

/* Takes "name=a,b,c", where a value may be a range of powers, "2^10..2^28". It replaces an axis of
 * the same name. */
bool wc_sweep_add(wc_sweep *sweep, const char *assignment, wc_error *error);
size_t wc_sweep_size(const wc_sweep *sweep);
/* The last axis changes fastest. */
wc_case wc_sweep_point(const wc_sweep *sweep, size_t index);
void wc_sweep_free(wc_sweep *sweep);

#endif
