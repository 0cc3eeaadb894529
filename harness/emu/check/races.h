/* The race checker. It compares each access with the earlier ones in its bytes' shadow, and then
 * records it there. Two accesses race if one writes and neither happens before the other. */
#ifndef EMU_CHECK_RACES_H
#define EMU_CHECK_RACES_H

#include "emu/check/area.h"
#include "emu/check/order.h"

/* Keeps a second reader, since the writer that follows is often one of the two. */
EMU_HOT void emu_record_read(emu_cell *cell, emu_past_access access) {
  const emu_past_access *last = &cell->others[0];
  if (last->thread && last->thread != access.thread)
    cell->others[1] = *last;
  cell->others[0] = access;
}

EMU_HOT void emu_record_write(emu_cell *cell, emu_past_access access) {
  const bool atomic = (access.code & EMU_STRENGTH) >= EMU_ATOMIC;
  if (atomic && cell->write.thread && !(cell->write.code & EMU_STRENGTH))
    cell->others[1] = cell->write;
  else if (!atomic || !(cell->others[1].code & EMU_WRITES))
    cell->others[1].thread = 0;
  cell->others[0].thread = cell->others[0].time = 0;
  cell->write = access;
}

void emu_check_races(const emu_mem_op *op);

/* Records a plain access in the cells that it fills, until one needs a closer look. */
EMU_HOT bool emu_record_if_clearly_ordered(emu_page *page, size_t offset, size_t bytes,
                                           emu_past_access access, bool writes) {
  emu_cell *cell = emu_cell_at(page, offset);
  for (size_t count = bytes >> page->cell_bits; count; count--, cell++) {
    if (!emu_is_clearly_ordered(&cell->write, access.thread))
      return false;
    if (writes) {
      if (!emu_is_clearly_ordered(&cell->others[0], access.thread) ||
          !emu_is_clearly_ordered(&cell->others[1], access.thread))
        return false;
      emu_record_write(cell, access);
    } else if (cell->write.code & EMU_STRENGTH)
      return false;
    else
      emu_record_read(cell, access);
  }
  return true;
}

/* The same for a plain access whose size is a power of two and divides its address, if that takes
 * no call. If it gives false, emu_check_races can safely do the whole access again. */
EMU_HOT bool emu_check_races_quickly(const emu_area *area, uintptr_t address, size_t bytes,
                                     bool writes, emu_site site) {
  const size_t offset = address - area->origin;
  emu_page *page = area->shadow->pages[offset >> EMU_PAGE_BITS];
  if (!page || !(bytes >> page->cell_bits))
    return false;
  const emu_past_access access = {emu_actor.thread, emu_order.now,
                                  emu_access_code(site, writes ? EMU_WRITES : 0)};
  return emu_record_if_clearly_ordered(page, offset, bytes, access, writes);
}

/* The same for lanes of the running warp. Returns those that are done. */
uint32_t emu_check_warp_races_quickly(const emu_warp_op *op);

/* Erases a plain read that lanes of the running block made at `time`, whose value went unused.
 * `first` is lane 0 of their warp. */
void emu_forget_reads(const emu_mem_op *read, emu_thread_id first, uint32_t lanes, emu_time time);

/* A watched store is done. `store` is NULL if it left memory as it was, which is no race. */
void emu_races_after_store(const emu_mem_op *store);

#endif
