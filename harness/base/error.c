#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void wc_error_set(wc_error *error, const char *format, ...) {
  wc_error next; /* the arguments may point into the old message */
  va_list args;
  va_start(args, format);
  vsnprintf(next.text, sizeof next.text, format, args);
  va_end(args);
  *error = next;
}

static void warn(const char *format, va_list args) {
  fflush(stdout);
  fputs("warpcheck: ", stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
}

void wc_warn(const char *format, ...) {
  va_list args;
  va_start(args, format);
  warn(format, args);
  va_end(args);
}

void wc_die(const char *format, ...) {
  va_list args;
  va_start(args, format);
  warn(format, args);
  va_end(args);
  _exit(WC_EXIT_NOT_PROVEN);
}

wc_exit wc_exit_worst(wc_exit a, wc_exit b) {
  if (a == WC_EXIT_PASS || b == WC_EXIT_PASS)
    return a == WC_EXIT_PASS ? b : a;
  return a < b ? a : b;
}
