/* Asynchronous copies, which a thread starts and later waits for: cp.async and cp.async.bulk.
 *
 * For the checkers a copy is in flight for as long as the rules allow, so every access that could
 * meet it is a race under any schedule. The schedule only chooses whether the bytes move at its
 * start or at its end. A copy that nothing waits for ends with its block. */
#ifndef EMU_CORE_ASYNC_COPIES_H
#define EMU_CORE_ASYNC_COPIES_H

#include "emu/check/area.h"
#include "emu/core/machine.h"

/* A thread has a queue of copies for each way to wait for them. */
typedef enum {
  EMU_ASYNC_GROUPS,
  EMU_BULK_GROUPS,
  EMU_BULK_ON_MBARRIER,
  EMU_COPY_QUEUES
} emu_copy_queue;

/* Copies of one thread, by their numbers in one of its queues. */
typedef struct {
  emu_thread_id issuer;
  emu_copy_queue queue;
  uint64_t first, end;
} emu_copy_range;

/* ---- By the running thread ---- */

/* Both sides are located. If the source is shorter, or empty, zeros make up the rest. */
emu_copy_range emu_start_copy(emu_copy_queue queue, const emu_mem_op *to, const emu_mem_op *from);
void emu_commit_copies(emu_copy_queue queue);
/* Waits for all but the newest `pending` groups, or only until their sources have been read. */
void emu_await_copies(emu_copy_queue queue, uint64_t pending, bool only_reads);
/* All its copies so far in EMU_ASYNC_GROUPS, which an mbarrier is to track. `some_awaited` says
 * whether it has waited for any itself, which then count as its own accesses. */
emu_copy_range emu_track_copies(bool *some_awaited);

/* ---- During a turn of their block ---- */

/* Ends those that are still in flight, and releases them all to the sync object. */
void emu_land_copies(const emu_copy_range *range, emu_sync_clock *object);
void emu_land_all_copies(void);

void emu_free_copies(emu_block *block);

#endif
