#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void wc_error_set(wc_error *error, const char *format, ...) {
  wc_error next; /* the arguments may point into the old message */
  va_list args;
  va_start(args, format);
  vsnprintf(next.text, sizeof next.text, format, args);
  va_end(args);
  *error = next;
}

enum { WARNING_SIZE = 2 * sizeof(wc_error) };

static struct {
  wc_warning_sink *sink;
  void *context;
  pid_t owner;
} warnings;

void wc_set_warning_sink(wc_warning_sink *sink, void *context) {
  warnings.sink = sink;
  warnings.context = context;
  warnings.owner = getpid();
}

/* A CI runner obeys a line that starts with "::", and a file's name can hold one. */
static void print_as_text(const char *text) {
  for (size_t length; *text; text += length) {
    length = strcspn(text, "\r\n");
    length += text[length] != '\0';
    const bool obeyed = strncmp(text + strspn(text, " \t\v\f"), "::", 2) == 0;
    fprintf(stderr, "%s%.*s", obeyed ? "\\" : "", (int)length, text);
  }
}

void wc_print_warning(const char *text) {
  fflush(stdout);
  fputs("warpcheck: ", stderr);
  print_as_text(text);
  fputc('\n', stderr);
}

void wc_warn(const char *format, ...) {
  char text[WARNING_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  if (warnings.sink && warnings.owner == getpid())
    warnings.sink(warnings.context, text);
  else
    wc_print_warning(text);
}

void wc_die(const char *format, ...) {
  char text[WARNING_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  wc_print_warning(text);
  _exit(WC_EXIT_NOT_PROVEN);
}

wc_exit wc_exit_worst(wc_exit a, wc_exit b) {
  static const wc_exit worst_first[] = {WC_EXIT_FAULT, WC_EXIT_USAGE, WC_EXIT_NOT_PROVEN};
  for (size_t i = 0; i < WC_COUNT(worst_first); i++)
    if (a == worst_first[i] || b == worst_first[i])
      return worst_first[i];
  return a == WC_EXIT_PASS ? b : a;
}
