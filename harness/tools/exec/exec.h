/* `warpcheck exec`: a program with a main of its own, on the emulator. */
#ifndef WC_TOOLS_EXEC_EXEC_H
#define WC_TOOLS_EXEC_EXEC_H

#include "session/session.h"

#include <stdio.h>

typedef struct {
  const wc_strings *files;     /* its sources and objects, or the one built program */
  const wc_strings *arguments; /* the program's own */
  uint64_t schedules;
  FILE *stream; /* for the progress and the findings */
} wc_exec_options;

wc_exit wc_exec_program(wc_session *session, const wc_exec_options *options);

#endif
