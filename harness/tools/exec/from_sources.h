/* Building a program from its sources. */
#ifndef WC_TOOLS_EXEC_FROM_SOURCES_H
#define WC_TOOLS_EXEC_FROM_SOURCES_H

#include "tools/exec/program.h"

/* The file to compile as the subject, or NULL if there is no CUDA or C++ among them. */
const char *wc_main_source(const wc_strings *files);

/* Sets the program's path and front end. Its job is open, on that file. */
wc_build_status wc_build_program(wc_program *program, const wc_strings *files,
                                 const wc_build_options *options);

#endif
