/* Happens-before, in constant space for each thread.
 *
 * Barriers and warp syncs order the threads of a block, and that is tracked exactly. Threads also
 * synchronise through sync writes, which are volatile or atomic writes that another thread reads.
 * For those, each thread keeps one number, `acquired`: the time of the newest sync write that it
 * has read, itself or through a barrier. A write happens before a thread if a fence covered it no
 * later than that. Real order always implies this, so no race is invented. An unrelated sync write
 * can hide a race, which other schedules then show. */
#ifndef EMU_CHECK_ORDER_H
#define EMU_CHECK_ORDER_H

#include "emu/check/shadow.h"

/* A sync write, and the load that saw it. */
typedef struct {
  emu_past_access write;
  int32_t read_code;
} emu_acquisition;

typedef struct {
  emu_time acquired;
  emu_time fenced;       /* its last fence, of any scope */
  emu_time sync_written; /* its last sync write */
  emu_time synced;       /* its last warp sync */
  emu_acquisition last;  /* the last sync write of another thread that it read */
  bool unfenced;         /* it has written global memory since its last device-wide fence */
} emu_thread_order;

typedef struct {
  emu_time synced; /* the last sync of all its live lanes */
  /* Its lanes' accesses before these times are behind some lane's fence, or sync write. */
  emu_time fenced, sync_written;
  bool has_clocks;
  /* After syncs of only some lanes: lane a comes after what lane b did before clocks[a][b]. */
  emu_time (*clocks)[EMU_LANES];
} emu_warp_order;

typedef struct emu_block_order {
  uint32_t serial, thread_count;
  emu_time synced, fenced; /* its last barrier, and its last fence of block scope */
  struct emu_block_order *next_idle;
  emu_warp_order warps[EMU_BLOCK_WARPS];
  emu_thread_order threads[EMU_BLOCK_THREADS];
} emu_block_order;

/* It is here for the inline functions below. Only order.c and they write it. */
typedef struct {
  emu_block_order *block; /* the running one */
  emu_thread_id follows;  /* the running task comes after every thread up to this one */
  emu_time now;
} emu_order_state;

EMU_INTERNAL emu_order_state emu_order;

emu_block_order *emu_order_begin_block(uint32_t serial, uint32_t thread_count);
void emu_order_enter_block(emu_block_order *block, emu_thread_id follows);
void emu_order_end_block(emu_block_order *block);
/* No block may be resident. */
void emu_order_forget(void);
bool emu_order_is_running_out(void);

/* What the running thread, warp or block does. */
void emu_order_fence(emu_scope scope);
void emu_order_sync_write(bool global);
void emu_order_warp_sync(uint32_t warp, uint32_t lanes, bool all_live_lanes);
void emu_order_barrier(void);

EMU_HOT emu_thread_order *emu_own_order(void) {
  return &emu_order.block->threads[emu_rank(emu_actor.thread)];
}

EMU_HOT void emu_order_global_write(void) { emu_own_order()->unfenced = true; }

/* The same for lanes of the running warp. */
static inline void emu_order_global_writes(uint32_t lanes) {
  emu_thread_order *first = emu_own_order() - emu_actor.thread % EMU_LANES;
  EMU_EACH_LANE (lane, lanes) {
    first[lane].unfenced = true;
  }
}

/* The running thread has read a value that is at most as new as the sync write at `time`. */
static inline void emu_acquire_time(emu_time time) {
  emu_own_order()->acquired = emu_later(emu_own_order()->acquired, time);
}

/* The running thread reads what `write` wrote. */
EMU_HOT void emu_acquire_from(const emu_past_access *write, int32_t read_code) {
  if (write->code & EMU_STRENGTH && write->thread != emu_actor.thread &&
      emu_actor.task->kind == EMU_TASK_KERNEL) {
    emu_acquire_time(write->time);
    emu_own_order()->last = (emu_acquisition){*write, read_code};
  }
}

/* Whether a device-wide fence had covered the write by the deadline. */
bool emu_is_fenced(const emu_past_access *write, emu_time deadline);
/* Whether the running thread has read a sync write that the writer's side made after `write`. */
bool emu_is_linked(const emu_past_access *write);

/* The commonest reasons for happens-before: stream order, program order, a barrier, a warp sync.
 * It also holds for an empty record. */
EMU_HOT bool emu_is_clearly_ordered(const emu_past_access *access, emu_thread_id self) {
  const emu_thread_id difference = access->thread ^ self;
  return access->thread <= emu_order.follows || !difference ||
         (difference < EMU_BLOCK_THREADS && access->time < emu_order.block->synced) ||
         (difference < EMU_LANES &&
          access->time < emu_order.block->warps[emu_rank(self) / EMU_LANES].synced);
}

bool emu_is_otherwise_ordered(const emu_past_access *access);

/* Whether the access happens before the running thread's next one. */
EMU_HOT bool emu_is_ordered(const emu_past_access *access) {
  return emu_is_clearly_ordered(access, emu_actor.thread) || emu_is_otherwise_ordered(access);
}

#endif
