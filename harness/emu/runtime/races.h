/* Checks each access against the history of its bytes, and adds it. */
#ifndef WC_EMU_RACES_H
#define WC_EMU_RACES_H

#include "emu/runtime/areas.h"
#include "emu/runtime/order.h"

#include <string.h>

typedef struct {
  wc_emu_area *area;
  uintptr_t address;
  size_t bytes;
  const void *pc;
  uint32_t flags; /* as in an access's code */
} wc_touch;

/* Judges an earlier access that is not ordered before `touch`, and returns if the pair is harmless
 * or if that depends on the value about to be stored. True if the two writes must then agree. */
bool wc_judge_pair(const wc_touch *touch, const wc_access *earlier);
/* Has wc_settle() note progress if the store that follows changes memory. */
void wc_watch_store(const wc_touch *touch);
void wc_settle_store(void);
/* False, once, after a store was announced: the read of an aggregate's source may come first. */
bool wc_store_has_happened(void);
_Noreturn void wc_report_unset(const wc_touch *touch);

/* Two volatile or atomic accesses of device scope never race. */
WC_HOT bool wc_may_race(const wc_access *earlier, uint32_t flags) {
  const uint32_t code = (uint32_t)earlier->code;
  return !(flags & WC_STRENGTH) || !(code & WC_STRENGTH) || (flags | code) & WC_BLOCK_SCOPE;
}

WC_HOT bool wc_unordered(const wc_access *earlier, uint32_t flags) {
  return wc_may_race(earlier, flags) && !wc_ordered(earlier);
}

WC_HOT void wc_hear(const wc_access *write, int32_t read_code) {
  wc_thread *self = wc_emu.thread;
  if (write->code & WC_STRENGTH && write->who != self->who && self->fiber) {
    self->acquired = wc_later(self->acquired, write->time);
    self->fiber->heard = (wc_signal){write->who, write->time, write->code, read_code};
  }
}

WC_HOT void wc_read_cell(wc_cell *cell, const wc_touch *touch, wc_access access) {
  if (WC_RARE(wc_unordered(&cell->write, touch->flags)))
    wc_judge_pair(touch, &cell->write);
  wc_hear(&cell->write, access.code);
  /* Keep a second reader, for the writer that follows is often one of them. */
  const wc_access *last = &cell->others[0];
  if (last->who && last->who != access.who)
    cell->others[1] = *last;
  cell->others[0] = access;
}

WC_HOT void wc_write_cell(wc_cell *cell, const wc_touch *touch, wc_access access) {
  if (WC_RARE(wc_unordered(&cell->write, touch->flags)) && wc_judge_pair(touch, &cell->write))
    access.code |= WC_AGREED;
  for (size_t i = 0; i < 2; i++)
    if (WC_RARE(cell->others[i].who && wc_unordered(&cell->others[i], touch->flags)))
      wc_judge_pair(touch, &cell->others[i]);
  const bool atomic = (touch->flags & WC_STRENGTH) >= WC_ATOMIC;
  if (atomic && cell->write.who && !(cell->write.code & WC_STRENGTH))
    cell->others[1] = cell->write;
  else if (!atomic || !(cell->others[1].code & WC_WRITES))
    cell->others[1].who = 0;
  cell->others[0].who = cell->others[0].time = 0;
  cell->write = access;
}

/* For bytes within one page. */
WC_HOT void wc_record_span(const wc_touch *touch, size_t offset, size_t bytes) {
  const wc_access access = {wc_emu.thread->who, wc_emu.now, wc_code(touch->pc, touch->flags)};
  wc_page *page = wc_page_for(touch->area->history, offset, bytes);
  wc_cell *cell = wc_cell_at(page, offset);
  for (const wc_cell *end = cell + (bytes >> page->cell_bits); cell < end; cell++) {
    if (touch->flags & WC_WRITES)
      wc_write_cell(cell, touch, access);
    else
      wc_read_cell(cell, touch, access);
  }
}

void wc_record(const wc_touch *touch);

#endif
