/* Finding that the resident blocks can never end, and saying where their threads are. */
#ifndef EMU_CORE_HANGS_H
#define EMU_CORE_HANGS_H

#include "emu/core/machine.h"

/* Called between turns, with the resident blocks and the one that has just run. */
bool emu_is_livelocked(emu_block *const *blocks, uint32_t count, const emu_block *last);
void emu_report_livelock(emu_block *const *blocks, uint32_t count);

/* For a block in which every thread waits for another. */
void emu_report_deadlock(const emu_block *block);

#endif
