/* The scheduler within one block's turn: which lanes run next, and when they must give way. */
#ifndef EMU_CORE_THREADS_H
#define EMU_CORE_THREADS_H

#include "emu/core/machine.h"
#include "emu/core/policy.h"

/* ---- For blocks.c ---- */

/* Runs the block until none of its threads is ready or its turn is over. */
void emu_run_turn(emu_block *block);
/* Makes parked threads ready. False if every thread waits for another. */
bool emu_unpark(emu_block *block);

/* ---- For front ends ---- */

emu_warp *emu_switch_warp(void);

/* A warp with a ready lane, or NULL at the end of the turn. A warp runs for as long as it can,
 * which also lets it get as far ahead of the others as it can. */
EMU_HOT emu_warp *emu_next_warp(void) {
  if (EMU_RARE(emu_running.turn_is_over))
    return NULL;
  emu_warp *warp = emu_running.block->warp;
  return EMU_RARE(!warp->ready) ? emu_switch_warp() : warp;
}

/* The schedule's choice among that warp's ready lanes. */
EMU_HOT emu_thread *emu_next_thread(void) {
  emu_warp *warp = emu_next_warp();
  return warp ? &warp->lanes[emu_choose(warp->ready, emu_policy.lanes)] : NULL;
}

/* Of the running lanes, this is the one that the next accesses come from. */
EMU_HOT void emu_focus(emu_thread *thread) {
  emu_running.thread = thread;
  emu_actor.thread = thread->id;
}

/* These ready lanes of that warp run from now on; `thread` is one of them. */
EMU_HOT void emu_enter(emu_thread *thread, uint32_t lanes) {
  emu_focus(thread);
  emu_running.lanes = lanes;
}

bool emu_end_of_slice(emu_site site, uintptr_t address);

/* Counts steps ahead of each access to device memory, sync or backward branch. True if the running
 * lanes must give way. `address` is the access's, or 0. */
EMU_HOT bool emu_step(int32_t steps, emu_site site, uintptr_t address) {
  return EMU_RARE((emu_running.steps_left -= steps) < 0) && emu_end_of_slice(site, address);
}

/* These ready lanes let every other ready thread of the block go first. */
static inline void emu_park(emu_warp *warp, uint32_t lanes) {
  warp->ready &= ~lanes;
  warp->parked |= lanes;
}

/* The running lanes wait for memory to change, and must give way. They go last, and so does their
 * block. */
void emu_spin(emu_site site);
/* The schedule's say ahead of a volatile or atomic access. True if the lanes must give way. */
bool emu_may_preempt(emu_site site, bool global, bool writes);
/* The running kernel ends at once, after a fault that it cannot go on from. */
void emu_trap(void);

/* A reading of the device's cycle counter. */
uint64_t emu_read_clock(void);
void emu_reset_clock(void);

#endif
