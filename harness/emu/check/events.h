/* The events of a run, and which checkers get each. They are plain calls, most of them inline, so a
 * new checker is one more line in the events that it needs. Each comes from `emu_actor`. */
#ifndef EMU_CHECK_EVENTS_H
#define EMU_CHECK_EVENTS_H

#include "emu/check/bounds.h"
#include "emu/check/happens_before.h"
#include "emu/check/progress.h"
#include "emu/check/races.h"
#include "emu/check/store_watch.h"
#include "emu/check/stream_order.h"
#include "emu/check/unwritten.h"
#include "emu/check/volatile_data.h"
#include "emu/common/sink.h"

/* ---- Allocation ---- */

/* The arguments are those of emu_bounds_add. Shared memory gets no shadow here, since each block
 * has its own. */
emu_area *emu_on_allocate(emu_area_kind kind, const volatile void *start, size_t bytes,
                          size_t margin, const char *name);
emu_area *emu_on_load_segment(emu_area_kind kind, uintptr_t start, size_t bytes, const char *name);
/* From now on only these bytes of the area may be touched, and none if `start` is NULL. Its earlier
 * accesses are forgotten. It keeps its name if `name` is NULL. */
void emu_on_reuse(emu_area *area, const void *start, size_t bytes, const char *name);
void emu_on_free(emu_area *area);

/* ---- Launches and copies ---- */

/* `alone` if no other kernel is running, and `follows_all` if it comes after all earlier work. */
void emu_on_launch(bool alone, bool follows_all);
static inline void emu_on_kernel_end(const emu_task *task) { emu_judge_volatile_suspects(task); }
emu_block_order *emu_on_block_begin(uint32_t serial, uint32_t thread_count);
static inline void emu_on_turn(emu_block_order *block) {
  if (emu_limit_shadows() && emu_config.approximated)
    emu_config.approximated();
  emu_order_enter_block(block, emu_actor.task->kernel.follows);
}
static inline void emu_on_thread_end(void) { emu_note_progress(); }
static inline void emu_on_block_end(emu_block_order *block) {
  emu_order_trigger_by_ending(block);
  emu_order_end_block(block);
}
/* The host has waited for everything. */
void emu_on_epoch_end(void);

static inline void emu_on_moves_queued(const emu_task *task) { emu_stream_order_add_moves(task); }
/* A copy or a fill is about to read or write; emu_actor.thread is still 0. */
void emu_on_copy(const emu_task *task, const emu_mem_op *op);
/* The same once more, as a thread of its own, if work on other streams could race with it. */
void emu_on_concurrent_copy(const emu_mem_op *op);
/* Any copy, fill or move has written. */
void emu_on_move_done(const emu_move *move);

/* ---- Synchronisation ---- */

/* An `order` is a set of EMU_ACQUIRE, EMU_RELEASE and EMU_SEQ_CST; __threadfence has all three. */
static inline void emu_on_fence(emu_scope scope, uint32_t order) { emu_order_fence(scope, order); }
static inline void emu_on_barrier(void) { emu_order_barrier(); }
static inline void emu_on_warp_sync(uint32_t warp, uint32_t lanes, bool whole_warp,
                                    bool orders_memory) {
  emu_order_warp_sync(warp, lanes, whole_warp, orders_memory);
}

/* A sync object is whatever threads arrive at and wait for: a named barrier, a phase of an
 * mbarrier, a tile's or a grid's sync. Its owner keeps its clock. The running thread arrives; or it
 * learns that the object is complete. Each is relaxed if its order is 0. */
static inline void emu_on_arrive(emu_sync_clock *object, emu_scope scope, uint32_t order) {
  emu_order_release(object, scope, order);
}
static inline void emu_on_wait_done(const emu_sync_clock *object, uint32_t order) {
  emu_order_acquire(object, order);
}

/* griddepcontrol.wait, and griddepcontrol.launch_dependents. */
static inline void emu_on_await_primary(void) { emu_order_await_primary(); }
static inline void emu_on_trigger_dependents(void) { emu_order_trigger(); }

/* ---- Asynchronous copies. Each side of one is an op that is marked `asynchronous`. ---- */

/* The running thread starts it. */
void emu_on_async_begin(const emu_mem_op *op);
/* It ends in one of two ways. The thread that started it, which is running, has waited for it. */
void emu_on_async_wait(const emu_mem_op *op);
/* Or it lands by itself during a turn of its block, and its thread's copies that have landed then
 * arrive at a sync object. */
static inline void emu_on_async_end(const emu_mem_op *op, emu_thread_id issuer) {
  emu_races_end_copy(op, issuer, false);
}
static inline void emu_on_async_arrive(emu_sync_clock *object, emu_thread_id issuer) {
  emu_order_release_copies(object, emu_copier(issuer));
}

/* ---- Accesses. Each is announced before it happens, once its bounds are known to hold. ---- */

/* All that an access needs but the race check, which a stale read goes without. */
EMU_HOT void emu_on_any_access(const emu_mem_op *op) {
  const bool writes = op->flags & EMU_WRITES;
  if (op->area->kind != EMU_AREA_SHARED) {
    if (EMU_RARE(!emu_stream_order_is_checked(op->area, writes)))
      emu_check_stream_order(op->area, emu_actor.task, writes, op->site);
    if (writes)
      emu_order_global_write();
  }
  if (op->area->unwritten || (!writes && op->area->kind == EMU_AREA_SHARED))
    emu_check_unwritten(op);
  if (writes && EMU_RARE(emu_progress.watching) && !emu_watch_store(op))
    emu_note_progress();
}

/* A plain access, or a volatile or atomic read. */
EMU_HOT void emu_on_access(const emu_mem_op *op) {
  emu_on_any_access(op);
  emu_check_races(op);
}

/* A volatile or atomic write, which also `reads` if it is a read-modify-write. Returns the write
 * that it replaces. */
emu_past_access emu_on_sync_write(const emu_mem_op *op, bool reads);

/* In place of the race check, for a read that gets the value which this sync write replaced. */
static inline void emu_on_stale_read(const emu_mem_op *op, const emu_past_access *write,
                                     emu_sync_id node) {
  emu_order_read_replaced(write, node, emu_access_code(op->site, op->flags), emu_scope_of(op),
                          op->order);
}

/* emu_on_access for the usual plain access, without a call; see emu_check_races_quickly. It is not
 * for steps that the livelock checker watches. */
EMU_HOT bool emu_on_access_quickly(const emu_area *area, uintptr_t address, size_t bytes,
                                   uint32_t flags, emu_site site) {
  const bool global = area->kind != EMU_AREA_SHARED, writes = flags & EMU_WRITES;
  if ((global && !(emu_stream_order_is_checked(area, writes) &&
                   emu_check_unwritten_quickly(area, address, bytes, writes))) ||
      !emu_check_races_quickly(area, address, bytes, flags, site))
    return false;
  if (writes && global)
    emu_order_global_write();
  return true;
}

/* emu_on_access for lanes of the running warp. Returns those that are done; the others still need
 * theirs. While the livelock checker watches, the caller tells it if those change memory. */
uint32_t emu_on_warp_access(emu_warp_op *op);
/* The value of an earlier plain read went unused; the arguments are those of emu_forget_reads. */
static inline void emu_on_unused_read(const emu_mem_op *read, emu_thread_id first, uint32_t lanes,
                                      emu_time time) {
  emu_forget_reads(read, first, lanes, time);
}

/* A store for which emu_is_watching_store holds has happened. */
void emu_on_store_done(void);

#endif
