/* The built-in kernels, for tools that instrument their subjects. */
#ifndef WC_SESSION_BUILTIN_H
#define WC_SESSION_BUILTIN_H

#include "subject/build.h"
#include "subject/entry.h"

/* The built-in kernels come compiled. This builds their sources with `options`, and points their
 * entries there; an entry whose source does not build gets a skip reason. */
void wc_rebuild_builtin(wc_entries *entries, const wc_build_options *options);

#endif
