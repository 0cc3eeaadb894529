/* Which accesses a shadow cell remembers: the last write, and the reads since.
 *
 * A read that happens before a newer one can be dropped, since a write that races with it also
 * races with the newer one. Of the rest the cell keeps two: the newest, and the one whose thread is
 * furthest from it, so that no single barrier or warp sync can order both. Where a kernel also
 * orders single warps, by flags or barrier objects, the reads of further warps go to a list. */
#ifndef EMU_CHECK_CELLS_H
#define EMU_CHECK_CELLS_H

#include "emu/check/order.h"

/* The list of a cell's further reads. Lists share one ring, which overwrites its oldest entries. */
void emu_list_read(emu_cell *cell, const emu_past_access *read);

typedef struct {
  uint32_t next, left;
} emu_read_cursor;

emu_read_cursor emu_listed_reads(const emu_cell *cell);
/* NULL after the last. */
emu_past_access *emu_next_listed_read(emu_read_cursor *cursor);

EMU_HOT void emu_record_read(emu_cell *cell, emu_past_access access, const emu_horizon *horizon) {
  const emu_past_access last = cell->others[0];
  emu_past_access *far = &cell->others[1];
  cell->others[0] = access;
  if (!last.thread || last.thread == access.thread)
    return;
  if (emu_is_behind(horizon, far, access.thread)) {
    *far = last;
    return;
  }
  if (emu_is_behind(horizon, &last, access.thread))
    return;
  emu_past_access dropped = last;
  if ((last.thread ^ access.thread) > (far->thread ^ access.thread)) {
    dropped = *far;
    *far = last;
  }
  if (EMU_RARE(emu_order.has_releases) && (dropped.thread ^ access.thread) >= EMU_LANES &&
      (dropped.thread ^ far->thread) >= EMU_LANES)
    emu_list_read(cell, &dropped);
}

/* `node` is that of a sync write, else 0. */
EMU_HOT void emu_record_write(emu_cell *cell, emu_past_access access, emu_sync_id node) {
  const bool atomic = (access.code & EMU_STRENGTH) >= EMU_ATOMIC;
  if (atomic && cell->write.thread && !(cell->write.code & EMU_STRENGTH))
    cell->others[1] = cell->write;
  else if (!atomic || !(cell->others[1].code & EMU_WRITES))
    cell->others[1].thread = 0;
  cell->others[0].thread = cell->others[0].time = 0;
  cell->write = access;
  cell->link = node;
}

static inline emu_sync_id emu_sync_id_of(const emu_cell *cell) {
  return cell->write.code & EMU_STRENGTH ? cell->link : 0;
}

#endif
