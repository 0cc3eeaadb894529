/* Running the threads of one block. A thread hands over directly to the next one. */
#ifndef WC_EMU_THREADS_H
#define WC_EMU_THREADS_H

#include "emu/runtime/machine.h"

/* Runs the block until none of its threads is ready or its turn is over. */
void wc_run_turn(wc_block *block);
/* Makes parked threads ready. False if every thread waits for another. */
bool wc_unpark(wc_block *block);

/* The rest is for the running thread. */

/* Lets the next ready thread run, which is this one again only if it is still ready. Returns
 * the thread's `value`, so that callers can end in it: returns after a switch are mispredicted. */
uint64_t wc_suspend(void);
/* For a thread that waits for memory to change: it goes last, and so does its block. */
void wc_spin(const void *pc);
/* The schedule's say ahead of a volatile or atomic access. */
void wc_before_signal(const void *pc, bool global, bool writes);
/* Finishes what the last access left to do. */
void wc_settle(void);
void wc_tick(const void *pc, uintptr_t address);

/* Ahead of each access to device memory and each sync. Other threads may run meanwhile. */
WC_HOT void wc_step(const void *pc, uintptr_t address) {
  if (WC_RARE(wc_emu.unsettled))
    wc_settle();
  if (WC_RARE(--wc_emu.fuel < 0))
    wc_tick(pc, address);
}

#endif
