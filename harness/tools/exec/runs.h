/* Running a program under one schedule after another. */
#ifndef WC_TOOLS_EXEC_RUNS_H
#define WC_TOOLS_EXEC_RUNS_H

#include "emu/program_log.h"
#include "tools/exec/exec.h"
#include "tools/exec/keeper.h"
#include "tools/exec/program.h"

typedef struct {
  emu_program_log *log; /* of all the runs */
  int file;
  uint64_t count;
  /* Of the last run. One that does not exit with 0 is the last. */
  wc_ending ending;
  bool timed_out;
  bool was_advancing; /* when it timed out, its kernels' threads were still coming to an end */
} wc_runs;

wc_runs wc_run_schedules(const wc_program *program, const wc_config *config,
                         const wc_exec_options *options);
void wc_runs_free(wc_runs *runs);

#endif
