/* Subjects that report their branches and comparisons, as emu/guidance.h describes. The compiler
 * is the emulator's usual one, so that a finding replays on the ordinary build. */
#ifndef WC_TOOLS_FUZZ_INSTRUMENT_H
#define WC_TOOLS_FUZZ_INSTRUMENT_H

#include "subject/build.h"
#include "subject/entry.h"

/* Adds the flags; the caller frees the variant's two lists. */
void wc_instrument(wc_emu_variant *variant);

/* The built-in kernels come compiled. This builds their sources with `options`, and points their
 * entries there; one whose source does not build gets an obstacle. */
void wc_rebuild_builtin(wc_entries *entries, const wc_build_options *options);

#endif
