/* Errors that travel up to a message for the user. */
#ifndef WC_BASE_ERROR_H
#define WC_BASE_ERROR_H

#include <stdbool.h>

#define WC_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define WC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The program's exit codes. */
typedef enum { WC_EXIT_PASS, WC_EXIT_FAULT, WC_EXIT_USAGE, WC_EXIT_NOT_PROVEN } wc_exit;

typedef struct {
  char text[4096];
} wc_error;

void wc_error_set(wc_error *error, const char *format, ...) WC_PRINTF(2, 3);

/* Sets the message and is false: `return wc_refuse(error, ...)`. */
#define wc_refuse(...) (wc_error_set(__VA_ARGS__), false)

/* Hands the message to the sink, or prints it if this process has set none. */
void wc_warn(const char *format, ...) WC_PRINTF(1, 2);

/* Sends this process's warnings to `sink`, or to standard error again if that is NULL. A forked
 * child does not inherit the sink, since what it would collect is lost with the child. */
typedef void wc_warning_sink(void *context, const char *text);
void wc_set_warning_sink(wc_warning_sink *sink, void *context);

/* Prints "warpcheck: " and the text on standard error. */
void wc_print_warning(const char *text);

/* For a machine that cannot go on, such as one out of memory: prints the message, and exits as not
 * proven. */
_Noreturn void wc_die(const char *format, ...) WC_PRINTF(1, 2);

/* The exit code that outranks the other: a fault, then bad usage, then not proven. */
wc_exit wc_exit_worst(wc_exit a, wc_exit b);

#endif
