/* The path of every access that a thread makes. The front end announces it, makes it, and then
 * calls emu_finish_access before it announces anything else or gives way.
 *
 *   plain:               emu_locate, emu_step, emu_on_access; or all in one, emu_access_quickly
 *   volatile or atomic:  emu_locate, emu_step, emu_before_sync_access, emu_sync_access */
#ifndef EMU_CORE_ACCESS_H
#define EMU_CORE_ACCESS_H

#include "emu/check/events.h"
#include "emu/core/stale.h"

/* Sets the op's area. False, after a report, if the thread may not make the access. An access to
 * EMU_AREA_READ_ONLY needs nothing more. */
bool emu_locate(emu_mem_op *op);

/* Whether the last access still needs its emu_finish_access. */
EMU_HOT bool emu_access_is_unfinished(void) { return emu_is_watching_store | emu_is_reading_stale; }

EMU_HOT void emu_finish_access(void) {
  if (EMU_RARE(emu_is_reading_stale))
    emu_end_stale_read();
  if (EMU_RARE(emu_is_watching_store))
    emu_on_store_done();
}

/* Most accesses are plain, aligned and clearly in order. This deals with those, without a call.
 * If it gives false, take the whole path. `bytes` is a power of two. */
EMU_HOT bool emu_access_quickly(uintptr_t address, size_t bytes, uint32_t flags, emu_site site) {
  const emu_area *area = *emu_cached_area(address);
  if (emu_running.steps_left <= 0 || emu_access_is_unfinished() || address % bytes || !area ||
      !emu_area_holds(area, address, bytes))
    return false;
  if (area->kind == EMU_AREA_READ_ONLY)
    return !(flags & EMU_WRITES);
  if (!emu_on_access_quickly(area, address, bytes, flags, site))
    return false;
  emu_running.steps_left--;
  return true;
}

/* Whether the thread reads again what it read a few loads ago, with no write in between. */
bool emu_polls_in_vain(const emu_mem_op *op);
/* True if the running lanes must give way first: they poll in vain, or the schedule says so. */
bool emu_before_sync_access(const emu_mem_op *op, bool reads);
/* A read-modify-write both `reads` and has EMU_WRITES, unless it stores nothing new. A load or a
 * store that `may_lag` can take part in a stale read. */
void emu_sync_access(const emu_mem_op *op, bool reads, bool may_lag);

/* An access by host code, on any host thread (host_access.c). */
void emu_host_access(emu_mem_op *op);

#endif
