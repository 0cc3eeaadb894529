/* The checker for reads of memory that nothing has written. It runs only under strict checks. */
#ifndef EMU_CHECK_UNWRITTEN_H
#define EMU_CHECK_UNWRITTEN_H

#include "emu/check/area.h"

void emu_unwritten_add(emu_area *area);
void emu_unwritten_remove(emu_area *area);
void emu_check_unwritten(const emu_mem_op *op);
/* A copy or a fill has written these bytes, or has poisoned them. */
void emu_mark_unwritten(const emu_area *area, uintptr_t address, size_t bytes, bool poisoned);

#endif
