/* Happens-before between threads, as the PTX memory model defines it.
 *
 * Every access has a thread and a logical time. It happens before the running thread's next access
 * for one of these reasons, of which the first three are tested inline:
 *
 *   1. stream order, or program order;
 *   2. a barrier of its block since then;
 *   3. a sync of its warp since then;
 *   4. the running thread's clock covers it (sync_graph.h).
 *
 * Clocks pass through sync objects. A release joins the thread's clock into the object's, and an
 * acquire joins the object's into the thread's. The object may be a word of memory, written by a
 * "sync write", which is a volatile or atomic one; or a barrier object; or an asynchronous copy.
 *
 * Each thread has two clocks. `strict` follows the model to the letter: a relaxed write publishes
 * only the thread's last release fence, a relaxed read stays pending until an acquire fence, and
 * scopes must include each other. `lenient` follows what GPUs do today: every read of a sync write
 * acquires, a load is finished before any later sync write, and a shuffle orders like __syncwarp.
 *
 * A third measure is one number, `acquired`: the time of the newest sync write that has reached the
 * thread. Nothing released after that can be ordered, which settles most races with no search. If
 * the graph is exhausted, whatever was released before it counts as ordered. That can hide a race,
 * but invents none. */
#ifndef EMU_CHECK_ORDER_H
#define EMU_CHECK_ORDER_H

#include "emu/check/sync_graph.h"

/* An operation's memory order, as a set. A relaxed one has none of them. */
enum { EMU_ACQUIRE = 1, EMU_RELEASE = 2, EMU_SEQ_CST = 4 };

/* What a thread or a sync object comes after. Zeroed, that is nothing. */
typedef struct {
  emu_sync_id lenient, strict;
  emu_time acquired;
} emu_sync_clock;

/* A sync write, and the load that saw it. */
typedef struct {
  emu_past_access write;
  int32_t read_code;
} emu_acquisition;

typedef struct {
  emu_sync_clock clock;
  emu_sync_id released;  /* its last release fence, which its relaxed writes publish */
  emu_sync_id last_read; /* the chain of its strong reads, for its next acquire fence */
  emu_sync_id
      fenced_read[2]; /* the last of those that a fence of block, of device scope acquired */
  emu_time fenced;    /* its last release, of any scope */
  emu_time sync_written;
  emu_time partly_synced[2]; /* its last sync of only some lanes, by emu_rules */
  emu_acquisition last;      /* the last sync write of another thread that it read */
} emu_thread_order;

/* The syncs of a warp's lanes, under one of the two rules. */
typedef struct {
  emu_time synced; /* the last sync of all its lanes */
  bool is_uneven;  /* its lanes' clocks may differ */
  bool has_matrix;
  /* After syncs of only some lanes: lane a comes after what lane b did before matrix[a][b]. */
  emu_time (*matrix)[EMU_LANES];
} emu_lane_order;

typedef struct {
  emu_lane_order lanes[2]; /* by emu_rules */
  /* Its lanes' accesses before these times are behind some lane's fence, or sync write. */
  emu_time fenced, sync_written;
  uint32_t unfenced; /* lanes that have written global memory since their last device-wide fence */
} emu_warp_order;

typedef struct emu_block_order {
  uint32_t serial, thread_count;
  uint32_t copy_serial;    /* stands for its threads' asynchronous copies; 0 before the first */
  emu_time synced, fenced; /* its last barrier, and its last release of block scope */
  emu_sync_id fence_order; /* its threads' sequentially consistent fences so far */
  bool is_uneven;          /* its threads' clocks may differ */
  struct emu_block_order *next_idle;
  emu_warp_order warps[EMU_BLOCK_WARPS];
  emu_thread_order threads[EMU_BLOCK_THREADS];
} emu_block_order;

/* It is here for the inline functions below. Only order.c writes it. */
typedef struct {
  emu_block_order *block; /* the running one */
  emu_thread_id follows;  /* the running task comes after every thread up to this one */
  emu_time now;
  bool has_releases; /* the running kernels order threads by more than barriers */
} emu_order_state;

EMU_INTERNAL emu_order_state emu_order;

emu_block_order *emu_order_begin_block(uint32_t serial, uint32_t thread_count);
void emu_order_enter_block(emu_block_order *block, emu_thread_id follows);
void emu_order_end_block(emu_block_order *block);
/* For a kernel that comes after all earlier work. */
void emu_order_drop_clocks(void);
/* No block may be resident. */
void emu_order_forget(void);
bool emu_order_is_running_out(void);
emu_time emu_order_advance(void);

/* ---- What the running thread does ---- */

void emu_order_fence(emu_scope scope, uint32_t order);
/* Reads a word whose last write is a sync write, with that write's node. `scope` is of the read. */
void emu_order_read(const emu_past_access *write, emu_sync_id node, int32_t read_code,
                    emu_scope scope, uint32_t order);
/* Reads the value that this sync write replaced. */
void emu_order_read_replaced(const emu_past_access *write, emu_sync_id node, int32_t read_code,
                             emu_scope scope, uint32_t order);
/* Makes a sync write in place of the write with the node `replaced`, and returns its own node. One
 * that `modifies` has called emu_order_read, and continues that write's release sequence. */
emu_sync_id emu_order_write(emu_sync_id replaced, bool modifies, bool global, emu_scope scope,
                            uint32_t order);

void emu_order_release(emu_sync_clock *object, emu_scope scope, uint32_t order);
void emu_order_acquire(const emu_sync_clock *object, uint32_t order);
/* The same as a release, by the asynchronous copies of a thread. */
void emu_order_release_copies(emu_sync_clock *object, emu_thread_id copier);

/* ---- What the running warp or block does ---- */

/* A shuffle or a vote is a sync under the lenient rules alone. */
void emu_order_warp_sync(uint32_t warp, uint32_t lanes, bool whole_warp, bool orders_memory);
void emu_order_barrier(void);

EMU_HOT emu_thread_order *emu_own_order(void) {
  return &emu_order.block->threads[emu_rank(emu_actor.thread)];
}

EMU_HOT emu_warp_order *emu_warp_order_of(emu_thread_id thread) {
  return &emu_order.block->warps[emu_rank(thread) / EMU_LANES];
}

/* These lanes of the running warp write global memory. */
EMU_HOT void emu_order_global_writes(uint32_t lanes) {
  emu_warp_order_of(emu_actor.thread)->unfenced |= lanes;
}

EMU_HOT void emu_order_global_write(void) {
  emu_order_global_writes(1U << emu_actor.thread % EMU_LANES);
}

/* All that reasons 1 to 3 depend on, by the strict rules. It is the same for a whole warp. */
typedef struct {
  emu_thread_id follows;
  emu_time block_synced, warp_synced; /* the latter counts the block's barriers too */
} emu_horizon;

EMU_HOT emu_horizon emu_own_horizon(void) {
  const emu_time block = emu_order.block->synced;
  const emu_time warp = emu_warp_order_of(emu_actor.thread)->lanes[EMU_STRICT_RULES].synced;
  return (emu_horizon){emu_order.follows, block, warp > block ? warp : block};
}

/* Whether one of those reasons orders the access before `self`, of the horizon's warp. It also
 * holds for an empty record. */
EMU_HOT bool emu_is_behind(const emu_horizon *horizon, const emu_past_access *access,
                           emu_thread_id self) {
  const emu_thread_id difference = access->thread ^ self;
  return access->thread <= horizon->follows || !difference ||
         (difference < EMU_BLOCK_THREADS &&
          access->time < (difference < EMU_LANES ? horizon->warp_synced : horizon->block_synced));
}

EMU_HOT bool emu_is_clearly_ordered(const emu_past_access *access) {
  const emu_horizon horizon = emu_own_horizon();
  return emu_is_behind(&horizon, access, emu_actor.thread);
}

#endif
