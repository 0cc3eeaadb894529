/* malloc and free in device code. */
#ifndef EMU_CORE_HEAP_H
#define EMU_CORE_HEAP_H

#include "emu/common/basics.h"

/* NULL when the heap is used up. */
void *emu_heap_allocate(size_t bytes);
void emu_heap_free(void *memory, emu_site site);

#endif
