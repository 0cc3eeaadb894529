#ifndef WC_BASE_CLOCK_H
#define WC_BASE_CLOCK_H

#include <time.h>

/* Seconds on a clock that never steps back and is the same in every process. */
static inline double wc_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
