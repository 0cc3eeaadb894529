/* A program that was built elsewhere. */
#ifndef WC_TOOLS_EXEC_BUILT_H
#define WC_TOOLS_EXEC_BUILT_H

#include "tools/exec/program.h"

/* Refuses a static CUDA runtime, and adds stand-ins for the closed libraries to what is preloaded.
 * The program's job is open, on its path. */
wc_build_status wc_adopt_program(wc_program *program);

#endif
