/* Profiling as the harness asks for it: emu/counts.h for coverage, emu/guidance.h for fuzzing. */
#ifndef PTX_COUNTS_FILE_H
#define PTX_COUNTS_FILE_H

#include "emu/front/ptx/module.h"

/* Called for each module before it runs. */
void ptx_profile_module(ptx_module *module);

/* Replaces this process's file of counts, if it keeps one. */
void ptx_save_counts(void);

#endif
