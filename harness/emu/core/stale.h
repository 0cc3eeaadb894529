/* Stale reads. A volatile or relaxed store to global memory that no fence has covered may stay
 * invisible to its first reader in another block. Later readers see it, so reads never go back. */
#ifndef EMU_CORE_STALE_H
#define EMU_CORE_STALE_H

#include "emu/check/area.h"
#include "emu/core/machine.h"

/* Called after a store is announced and before it happens. This and the next take naturally aligned
 * accesses of up to 8 bytes. */
void emu_keep_replaced(const emu_mem_op *op, const emu_past_access *replaced);
/* True if memory now holds the replaced value, until emu_end_stale_read. */
bool emu_begin_stale_read(const emu_mem_op *op);
void emu_end_stale_read(void);

EMU_INTERNAL bool emu_is_reading_stale;

/* The running thread reads the address, so an earlier stale value from there does not count. */
static inline void emu_note_reread(uintptr_t address) {
  emu_thread *self = emu_running.thread;
  if (EMU_RARE(self->read_stale) &&
      emu_running.block->stale_reads[emu_rank(self->id)].address == address)
    self->read_stale = false;
}

/* For a thread of the running block that ends with `read_stale` set. */
void emu_report_stale(const emu_thread *thread);

#endif
