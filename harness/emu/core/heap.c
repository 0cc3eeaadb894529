#include "emu/core/heap.h"

#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/core/device.h"
#include "emu/core/machine.h"

#include <stdlib.h>
#include <string.h>

enum { MARGIN = 32 };

static size_t used;

void *emu_heap_allocate(size_t bytes) {
  const size_t room = emu_device.heap_bytes > used ? emu_device.heap_bytes - used : 0;
  uint8_t *memory = bytes <= room ? malloc(bytes + 2 * (size_t)MARGIN) : NULL;
  if (!memory)
    return NULL;
  used += bytes;
  memory = memset(memory + MARGIN, emu_running.poison, bytes);
  emu_on_allocate(EMU_AREA_HEAP, memory, bytes, MARGIN, "a kernel's own allocation");
  return memory;
}

void emu_heap_free(void *memory, emu_site site) {
  if (!memory)
    return;
  emu_area *area = emu_area_at((uintptr_t)memory);
  if (!area || area->kind != EMU_AREA_HEAP || area->base != (uintptr_t)memory) {
    emu_report_here(WC_FAULT_BAD_POINTER, site, "frees", "a kernel frees what no kernel allocated");
    return;
  }
  used -= area->bytes;
  emu_on_free(area);
  free((uint8_t *)memory - MARGIN);
}
