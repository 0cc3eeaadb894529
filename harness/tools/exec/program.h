/* Making a program ready to run on the emulator. */
#ifndef WC_TOOLS_EXEC_PROGRAM_H
#define WC_TOOLS_EXEC_PROGRAM_H

#include "subject/build_job.h"
#include "subject/choose.h"

typedef struct {
  const char *name;   /* what reports call it: the user's own word */
  char *path;         /* to execute */
  wc_strings preload; /* libraries, by paths that LD_PRELOAD can hold */
  wc_frontend_choice choice;
  wc_build_job job; /* whose folder has what was made for it */
  bool has_job;
} wc_program;

/* Whatever this returns, the program must be closed. */
wc_build_status wc_program_open(wc_program *program, const wc_strings *files,
                                const wc_build_options *options, wc_error *error);
void wc_program_close(wc_program *program);

#endif
