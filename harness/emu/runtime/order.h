/* Happens-before, in constant space per thread.
 *
 * Within a block it is exact for barriers and warp syncs. Through flags and atomics it is one
 * number: a thread has `acquired` the time of the newest signal that it, or a thread it synced
 * with, has read. A write is ordered before a thread if a fence covered it no later than that. Real
 * order always implies this, so no race is invented; an unrelated signal can hide one, which other
 * schedules then show. */
#ifndef WC_EMU_ORDER_H
#define WC_EMU_ORDER_H

#include "emu/runtime/shadow.h"
#include "emu/runtime/tasks.h"

/* A serial number for a block of the task, or for the task itself if it is a copy. */
uint32_t wc_new_serial(const wc_task *task, const uint32_t index[3]);
/* No thread so far is greater than this. */
wc_who wc_newest_thread(void);
const wc_task *wc_task_of(wc_who who);
/* False if `who` is a copy rather than a thread. */
bool wc_locate(wc_who who, uint32_t block[3], uint32_t thread[3]);
/* Also forgets every access. No block may be resident. */
void wc_forget_order(void);
/* The same, if times or serial numbers run short. */
void wc_renew_order(void);

wc_time wc_advance(void);
/* The running thread's. A signal is a volatile or atomic write. */
void wc_note_fence(wc_emu_scope scope);
void wc_note_signal(bool global);
/* `lanes` of the running warp have all arrived at a sync. */
void wc_note_warp_sync(wc_warp *warp, uint32_t lanes);

bool wc_ordered_slow(const wc_access *access);
/* Whether a device-wide fence had covered the write by then. */
bool wc_is_fenced(const wc_access *write, wc_time deadline);
/* Whether the running thread has heard from the writer's side since the write. */
bool wc_is_linked(const wc_access *write);

/* Whether the access, which may be nobody's, comes before the running thread's next. */
WC_HOT bool wc_ordered(const wc_access *access) {
  const wc_who difference = access->who ^ wc_emu.thread->who;
  return access->who <= wc_emu.settled || !difference ||
         (difference < WC_BLOCK_THREADS && access->time < wc_emu.block->synced) ||
         wc_ordered_slow(access);
}

WC_HOT int32_t wc_code(const void *pc, uint32_t flags) {
  const uintptr_t distance = (uintptr_t)pc - (uintptr_t)wc_emu.task->pc;
  return (int32_t)((uint32_t)distance << WC_CODE_BITS | flags);
}

static inline const void *wc_code_pc(wc_who who, int32_t code) {
  return (const char *)wc_task_of(who)->pc + (code >> WC_CODE_BITS);
}

#endif
