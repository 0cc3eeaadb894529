/* The path of every access that a subject makes. */
#ifndef WC_EMU_ACCESS_H
#define WC_EMU_ACCESS_H

#include "emu/runtime/races.h"

WC_HOT bool wc_is_local(uintptr_t address) { return address - wc_emu.stack < WC_STACK_BYTES; }

/* These are called ahead of the access, from host or device code. */
void wc_access_plain(uintptr_t address, size_t bytes, bool writes, const void *pc);
void wc_access_volatile(uintptr_t address, size_t bytes, bool writes, const void *pc);

/* The two halves of a volatile or atomic access. The first lets other threads run, and is false for
 * memory that they cannot share. The second is for an access whose flags are final; a load or a
 * store that it `may_lag` can take part in a stale read. */
bool wc_begin_signal(wc_touch *touch, bool reads);
void wc_record_signal(const wc_touch *touch, bool reads, bool may_lag);

#endif
