/* Stale reads. A volatile or relaxed store to global memory that no fence has covered may stay
 * invisible to its first reader in another block. Later readers see it, so reads never go back. */
#ifndef WC_EMU_STALE_H
#define WC_EMU_STALE_H

#include "emu/runtime/races.h"

/* Called after a store is recorded and before it happens; `first` if its kernel has not yet written
 * these bytes. Both take naturally aligned accesses of up to 8 bytes. */
void wc_keep_replaced(const wc_touch *touch, bool first);
/* True if memory now holds the replaced value, until wc_end_stale_read(). */
bool wc_begin_stale_read(const wc_touch *touch);
void wc_end_stale_read(void);

/* For a thread that has read a flag, then a stale payload, and has not read that again. */
_Noreturn void wc_report_stale(const wc_thread *thread);

#endif
