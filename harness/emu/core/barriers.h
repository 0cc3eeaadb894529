/* A block's barriers, and the end of a thread.
 *
 * As on a GPU, a barrier counts warps, and a warp arrives once all its live lanes have. A warp that
 * has ended counts as arrived at a barrier for the whole block, but not at one for fewer warps. */
#ifndef EMU_CORE_BARRIERS_H
#define EMU_CORE_BARRIERS_H

#include "emu/core/machine.h"

/* The running lanes arrive. Those that wait get the sum of all threads' votes as their value. */
void emu_arrive_at_barrier(emu_site site, emu_arrival arrival);
/* The running thread arrives at `site`, while `other` and `more` like it wait at another barrier.
 */
void emu_report_divergence(emu_site site, const emu_thread *other, uint32_t more);

/* The running lanes have ended. */
void emu_exit(void);

#endif
