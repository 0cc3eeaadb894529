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

/* Has wc_settle() note progress if the store that follows changes memory. */
void wc_watch_store(const wc_touch *touch);
void wc_settle_store(void);
/* False, once, after a store was announced: the read of an aggregate's source may come first. */
bool wc_store_has_happened(void);
_Noreturn void wc_report_unset(const wc_touch *touch);

WC_HOT void wc_hear(const wc_access *write, int32_t read_code) {
  wc_thread *self = wc_emu.thread;
  if (write->code & WC_STRENGTH && write->who != self->who && self->fiber) {
    self->acquired = wc_later(self->acquired, write->time);
    self->fiber->heard = (wc_signal){write->who, write->time, write->code, read_code};
  }
}

/* Keeps a second reader, for the writer that follows is often one of them. */
WC_HOT void wc_add_read(wc_cell *cell, wc_access access) {
  const wc_access *last = &cell->others[0];
  if (last->who && last->who != access.who)
    cell->others[1] = *last;
  cell->others[0] = access;
}

WC_HOT void wc_add_write(wc_cell *cell, wc_access access) {
  const bool atomic = (access.code & WC_STRENGTH) >= WC_ATOMIC;
  if (atomic && cell->write.who && !(cell->write.code & WC_STRENGTH))
    cell->others[1] = cell->write;
  else if (!atomic || !(cell->others[1].code & WC_WRITES))
    cell->others[1].who = 0;
  cell->others[0].who = cell->others[0].time = 0;
  cell->write = access;
}

void wc_record(const wc_touch *touch);

#endif
