/* The symbols that a subject uses and nothing defines, such as those of cuBLAS or a framework.
 * They matter only if they are reached; emu/unresolved.h says how that is noticed. */
#ifndef WC_SUBJECT_UNRESOLVED_H
#define WC_SUBJECT_UNRESOLVED_H

#include "subject/build_job.h"

/* With these flags, the linker names such symbols and goes on. */
#define WC_LIST_UNRESOLVED "-Wl,-z,defs,--warn-unresolved-symbols,--no-demangle"

/* Adds each name in the linker's output once. */
void wc_list_unresolved(const char *output, wc_strings *symbols);

/* Writes a C++ file that defines them, and tells the emulator so when it is loaded. */
bool wc_write_unresolved(wc_build_job *job, const wc_strings *symbols, const char *path);

/* The same for a GPU, where each is a function that prints its name and aborts. */
bool wc_write_unresolved_for_gpu(wc_build_job *job, const wc_strings *symbols, const char *path);

#endif
