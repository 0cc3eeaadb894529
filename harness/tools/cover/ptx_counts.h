/* Coverage on the ptx front end, from the interpreter's counts of instructions. */
#ifndef WC_TOOLS_COVER_PTX_COUNTS_H
#define WC_TOOLS_COVER_PTX_COUNTS_H

#include "tools/cover/lines.h"

/* Adds one worker's file, which emu/counts.h describes. This changes the text. */
bool wc_coverage_add_ptx(wc_coverage *coverage, char *text, wc_error *error);

/* Adds the files of all workers. */
bool wc_collect_ptx_counts(const char *folder, wc_coverage *coverage, wc_error *error);

#endif
