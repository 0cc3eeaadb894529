/* Running a program so that none of its processes outlives the run.
 *
 * The program stays in our process group, or it could not read from the terminal. So a keeper
 * stands between us and it, adopts every process that loses its parent, and kills them all at the
 * end. */
#ifndef WC_TOOLS_EXEC_KEEPER_H
#define WC_TOOLS_EXEC_KEEPER_H

#include "base/text.h"

#include <sys/types.h>

typedef struct {
  bool ended;     /* by itself; else it was stopped */
  int status;     /* as wait gives it */
  int exec_error; /* the errno, if it could not be started */
  bool left_processes;
} wc_ending;

typedef struct {
  pid_t pid;
  wc_ending *ending; /* shared with the keeper */
} wc_keeper;

/* `settings` are NAME=VALUE, and are added to the environment. */
wc_keeper wc_keeper_start(const wc_strings *argv, const wc_strings *settings);
bool wc_keeper_is_done(const wc_keeper *keeper);
/* Ends whatever still runs. */
wc_ending wc_keeper_finish(wc_keeper *keeper);

#endif
