/* The checker for reads of memory that nothing has written, which only strict checks report. */
#ifndef EMU_CHECK_UNWRITTEN_H
#define EMU_CHECK_UNWRITTEN_H

#include "emu/check/area.h"

#include <string.h>

void emu_unwritten_remove(emu_area *area);
void emu_check_unwritten(const emu_mem_op *op);
/* A copy or a fill has written these bytes, or has poisoned them. */
void emu_mark_unwritten(emu_area *area, uintptr_t address, size_t bytes, bool poisoned);

/* The same for global memory and up to 256 bytes. False for a read to report. */
EMU_HOT bool emu_check_unwritten_quickly(const emu_area *area, uintptr_t address, size_t bytes,
                                         bool writes) {
  static const uint8_t written[256];
  if (!area->unwritten)
    return true;
  uint8_t *marks = area->unwritten + (address - area->origin);
  if (writes)
    memset(marks, 0, bytes);
  return writes || memcmp(marks, written, bytes) == 0;
}

#endif
