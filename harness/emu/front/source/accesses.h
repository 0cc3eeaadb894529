/* Announcing the accesses of compiled code, in kernels and on the host, ahead of each. */
#ifndef EMU_FRONT_SOURCE_ACCESSES_H
#define EMU_FRONT_SOURCE_ACCESSES_H

#include "emu/front/source/execute.h"

void emu_source_access(uintptr_t address, size_t bytes, bool writes, emu_site site);
void emu_source_volatile(uintptr_t address, size_t bytes, bool writes, emu_site site);

/* Lets other threads run ahead of a volatile or atomic access. True if emu_sync_access must follow,
 * and false for memory that threads cannot share. */
bool emu_source_before_sync(emu_mem_op *op, bool reads);

void emu_source_misaligned(uintptr_t address, size_t alignment, emu_site site);

#endif
