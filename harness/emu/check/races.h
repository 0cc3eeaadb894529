/* The race checker. It compares each access with the earlier ones in its bytes' shadow, and then
 * records it there. Two accesses race if one writes and neither happens before the other. */
#ifndef EMU_CHECK_RACES_H
#define EMU_CHECK_RACES_H

#include "emu/check/area.h"
#include "emu/check/cells.h"

/* Any access but a sync write. */
void emu_check_races(const emu_mem_op *op);
/* A sync write, which `modifies` if it also reads. Returns the write that it replaces. */
emu_past_access emu_check_sync_write(const emu_mem_op *op, bool modifies);

/* Records a plain access in a cell, unless it needs a closer look. `if_unwritten` says whether a
 * read of a cell that nothing has written needs none. */
EMU_HOT bool emu_record_in_cell(emu_cell *cell, emu_past_access access, bool if_unwritten,
                                const emu_horizon *horizon) {
  if (!emu_is_behind(horizon, &cell->write, access.thread))
    return false;
  if (access.code & EMU_WRITES) {
    if (cell->link || !emu_is_behind(horizon, &cell->others[0], access.thread) ||
        !emu_is_behind(horizon, &cell->others[1], access.thread) ||
        (cell->others[0].thread > horizon->follows && emu_is_read_only(cell->others[0].code)))
      return false;
    emu_record_write(cell, access, 0);
  } else if (cell->write.code & EMU_STRENGTH || (!if_unwritten && !cell->write.thread) ||
             (access.code & EMU_READ_ONLY && cell->write.thread > horizon->follows))
    return false;
  else
    emu_record_read(cell, access, horizon);
  return true;
}

/* The same in all the cells that it fills, until one needs a closer look. */
EMU_HOT bool emu_record_if_clearly_ordered(emu_page *page, size_t offset, size_t bytes,
                                           emu_past_access access, bool if_unwritten,
                                           const emu_horizon *horizon) {
  emu_cell *cell = emu_cell_at(page, offset);
  for (size_t count = bytes >> page->cell_bits; count; count--, cell++)
    if (!emu_record_in_cell(cell, access, if_unwritten, horizon))
      return false;
  return true;
}

/* emu_check_races for a plain access whose size is a power of two and divides its address, if that
 * takes no call. If it gives false, emu_check_races can safely do the whole access again. */
EMU_HOT bool emu_check_races_quickly(const emu_area *area, uintptr_t address, size_t bytes,
                                     uint32_t flags, emu_site site) {
  const size_t offset = address - area->origin;
  emu_page *page = area->shadow->pages[offset >> EMU_PAGE_BITS];
  if (!page || !(bytes >> page->cell_bits))
    return false;
  const emu_past_access access = {emu_actor.thread, emu_order.now, emu_access_code(site, flags)};
  const emu_horizon horizon = emu_own_horizon();
  return emu_record_if_clearly_ordered(page, offset, bytes, access, area->kind != EMU_AREA_SHARED,
                                       &horizon);
}

/* The same for lanes of the running warp. Returns those that are done. */
uint32_t emu_check_warp_races_quickly(const emu_warp_op *op);

/* Erases a plain read that lanes of the running block made at `time`, whose value went unused.
 * `first` is lane 0 of their warp. */
void emu_forget_reads(const emu_mem_op *read, emu_thread_id first, uint32_t lanes, emu_time time);

/* A watched store is done. `store` is NULL if it left memory as it was. */
void emu_races_after_store(const emu_mem_op *store);

/* One side of an asynchronous copy that the running thread starts. Until it ends, it races with
 * every conflicting access, even its own thread's. */
void emu_races_begin_copy(const emu_mem_op *op);
/* The copy that `issuer` started has ended. It now counts as an access at the present time: by its
 * issuer if that `awaited` it, and else by emu_copier(issuer). */
void emu_races_end_copy(const emu_mem_op *op, emu_thread_id issuer, bool awaited);
/* Stands for the asynchronous copies of a thread of the running block. */
emu_thread_id emu_copier(emu_thread_id issuer);

#endif
