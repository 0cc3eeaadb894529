/* The built-in kernels on the ptx front end. They are compiled when they are needed, from the
 * installed sources: with the shipped tile sizes, and with the variants on CUB and cuRAND. */
#ifndef WC_SUBJECT_BUILTIN_PTX_H
#define WC_SUBJECT_BUILTIN_PTX_H

#include "subject/build.h"

void wc_builtin_sources(wc_strings *paths);

/* Adds at least the wck_ names that the source exports, in less time than compiling it takes. */
bool wc_builtin_names(const char *source, const wc_build_options *options, wc_strings *names);

#endif
