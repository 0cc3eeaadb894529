#ifndef WC_BASE_CLOCK_H
#define WC_BASE_CLOCK_H

#include <time.h>

static inline double wc_seconds_on(clockid_t clock) {
  struct timespec time = {0};
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline double wc_now(void) { return wc_seconds_on(CLOCK_MONOTONIC); }
static inline double wc_thread_seconds(void) { return wc_seconds_on(CLOCK_THREAD_CPUTIME_ID); }

/* The CPU time of another process, or 0 if it is not there. */
static inline double wc_process_seconds(pid_t process) {
  clockid_t clock;
  return process && clock_getcpuclockid(process, &clock) == 0 ? wc_seconds_on(clock) : 0;
}

#endif
