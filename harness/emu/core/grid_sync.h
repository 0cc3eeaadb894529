/* The grid sync of a cooperative launch.
 *
 * The toolkit's headers count arrivals in a word that the driver provides, and wait for its top bit
 * to flip. Were that an ordinary word, a slow block would also acquire the arrivals that fast ones
 * have made at the next sync, which would hide races. So it is a sync object with phases. */
#ifndef EMU_CORE_GRID_SYNC_H
#define EMU_CORE_GRID_SYNC_H

#include "emu/check/area.h"

/* Sets the workspace of a kernel that starts. */
void emu_begin_grid_syncs(emu_task *task);

static inline bool emu_is_grid_sync(const emu_mem_op *op) {
  return op->area->base == (uintptr_t)emu_actor.task->kernel.workspace;
}

/* In place of the checks of such an access, which is a write if the block arrives. */
void emu_grid_sync_access(const emu_mem_op *op);

#endif
