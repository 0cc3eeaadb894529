/* Builds a mutant from copies of the subject's files, in a folder of its own. */
#ifndef WC_TOOLS_MUTATE_COPY_H
#define WC_TOOLS_MUTATE_COPY_H

#include "tools/mutate/mutants.h"

typedef struct wc_copy wc_copy;

/* A temporary folder for the subject `path`, or NULL. Closing it removes what was built there. */
wc_copy *wc_copy_open(const char *path, const wc_build_options *options, wc_error *error);
void wc_copy_close(wc_copy *copy);

/* As wc_build. It moves this process's cache into the folder: mutants would crowd the user's. */
wc_build_status wc_copy_build(wc_copy *copy, const wc_sources *sources, size_t subject,
                              const wc_mutant *mutant, char **library, wc_error *error);

/* Whether two libraries hold the same instructions and data. False if it cannot tell. */
bool wc_copy_same_code(wc_copy *copy, const char *one, const char *other);

#endif
