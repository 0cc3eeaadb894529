/* Block barriers, and the end of a thread, which counts as arrived wherever others wait for it. */
#ifndef EMU_CORE_BARRIERS_H
#define EMU_CORE_BARRIERS_H

#include "emu/core/machine.h"

/* The running lanes wait for the block. Each gets the sum of all threads' `votes` as its value.
 * Compilers copy code, so two sites are one barrier if their front end gives them the same key. */
void emu_arrive_at_barrier(emu_site site, uint64_t key, uint32_t votes);
/* The running thread arrives at `site`, while `other` and `more` like it wait at another barrier.
 */
void emu_report_divergence(emu_site site, const emu_thread *other, uint32_t more);

/* The running lanes have ended. */
void emu_exit(void);

#endif
