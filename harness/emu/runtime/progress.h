/* Telling a livelock from a long loop. After many steps in which no thread ended, every step is
 * watched until memory changes. If meanwhile each thread that runs comes back to a state it had
 * before, registers and stack included, nothing can ever change again. */
#ifndef WC_EMU_PROGRESS_H
#define WC_EMU_PROGRESS_H

#include "emu/runtime/machine.h"

/* For the running thread. */
void wc_watch_step(const void *pc, uintptr_t address);
void wc_watch_spin(void);

/* Called between turns, with the resident blocks and the one that has just run. */
bool wc_is_livelocked(wc_block *const *blocks, uint32_t count, const wc_block *last);

#endif
