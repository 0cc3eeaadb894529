/* Builds subjects with gcov's counters, and collects what their workers counted. */
#ifndef WC_TOOLS_COVER_COUNTING_H
#define WC_TOOLS_COVER_COUNTING_H

#include "subject/build.h"
#include "tools/cover/lines.h"

/* Sets up `variant`, and returns a new folder in which every later child process keeps its counts;
 * NULL at an error. wc_counting_end() frees both, in either case. */
char *wc_counting_begin(wc_emu_variant *variant, wc_error *error);
void wc_counting_end(wc_emu_variant *variant, char *folder);

/* Adds the counts of a library that was built so. No process may still be running it. */
bool wc_counting_collect(const char *folder, const char *library, wc_coverage *coverage,
                         wc_error *error);

#endif
