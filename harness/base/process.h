/* Child processes that never outlive this one, and Ctrl-C. */
#ifndef WC_BASE_PROCESS_H
#define WC_BASE_PROCESS_H

#include "base/text.h"

#include <sys/types.h>

/* From here on SIGINT, SIGTERM and SIGHUP only set the flag that wc_interrupted() reads. */
void wc_catch_interrupts(void);
bool wc_interrupted(void);

/* fork(), with the child leading a process group of its own and dying with its parent. */
pid_t wc_fork(void);

/* Kills the child's whole group, waits for the child and returns its wait status. */
int wc_reap(pid_t child);

typedef enum {
  WC_PROCESS_EXITED, /* `code` is its exit code, or 128 plus the signal that ended it */
  WC_PROCESS_MISSING,
  WC_PROCESS_TIMED_OUT,
  WC_PROCESS_INTERRUPTED
} wc_process_end;

typedef struct {
  wc_process_end end;
  int code;
} wc_process_result;

static inline bool wc_process_ok(wc_process_result result) {
  return result.end == WC_PROCESS_EXITED && result.code == 0;
}

/* In a forked child: becomes a program found on PATH, with untranslated messages. */
_Noreturn void wc_exec(char *const argv[]);

/* Waits for a child that called wc_exec, until wc_now() passes `deadline` or Ctrl-C is pressed, and
 * then reaps it. */
wc_process_result wc_await_program(pid_t child, double deadline);

/* Runs a program found on PATH, with no shell, no input and untranslated messages. Appends its
 * standard output to `out` and its standard error to `err`, which may be the same text. A limit of
 * 0 seconds is none. */
wc_process_result wc_run_program(char *const argv[], double seconds, wc_text *out, wc_text *err);

/* The same for a function, run in a forked child; its result is the exit code. */
wc_process_result wc_run_function(int (*function)(const void *), const void *argument,
                                  double seconds, wc_text *out, wc_text *err);

#endif
