/* Host code that reads pinned or managed memory while a kernel is still queued.
 *
 * Nobody knows what a kernel will write until it runs. So some of those reads are noted with their
 * values, and one is a finding if a kernel that was queued before it then changes the value. */
#ifndef EMU_CORE_HOST_READS_H
#define EMU_CORE_HOST_READS_H

#include "emu/check/area.h"

/* `newest` is the id of the last kernel that is queued. */
void emu_note_host_read(const emu_mem_op *op, uint32_t newest);

/* Drops the notes whose memory has changed. `writer` is the one task that can have changed it, or
 * NULL if that was the host or cannot be told. */
void emu_check_host_reads(const emu_task *writer);
void emu_forget_host_reads(void);

#endif
