/* Some findings break CUDA's rules but are harmless on today's GPUs. Strict checks report those as
 * faults. A default run passes them, and tells the settings' `waived` of each place once. */
#ifndef EMU_COMMON_STRICTNESS_H
#define EMU_COMMON_STRICTNESS_H

#include "emu/common/sink.h"

/* Whether such a finding at `site` would be of any use. If not, a checker can spare the work. */
bool emu_wants_strict_finding(emu_site site);
/* Marks the finding as one of those; it is then reported like any other. */
void emu_mark_strict_only(wc_finding *finding, emu_site site);
/* From now on each place is told of once more. */
void emu_forget_waived(void);

#endif
