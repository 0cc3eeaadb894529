/* Writing a whole program's findings to its log. */
#ifndef EMU_PROGRAM_LOG_WRITER_H
#define EMU_PROGRAM_LOG_WRITER_H

#include "emu/common/basics.h"
#include "emu/program_log.h"

/* NULL unless this process belongs to such a program. */
EMU_INTERNAL emu_program_log *emu_log;

/* Maps the log if the environment names one. */
void emu_open_log(void);
/* The counter of the record that has the finding's kind and places, which is made if it is new. */
wc_counter *emu_log_finding(const wc_finding *finding);

#endif
