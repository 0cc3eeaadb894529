#include "emu/check/order.h"

#include "emu/common/epoch.h"
#include "emu/common/sink.h"

#include <string.h>

enum { CHUNK = 1024 };

/* Accesses before `covers` were fenced at time `at`. Both grow along a log. */
typedef struct {
  emu_time covers, at;
} fence;

typedef struct {
  fence *entries;
  uint32_t count;
} fence_log;

/* What other blocks need to know of a block, even after it has ended. */
typedef struct {
  emu_time sync_written; /* last, in global memory */
  fence_log *logs;       /* the block's, then each warp's, then each thread's */
} block_record;

enum { WARP_LOGS = 1, THREAD_LOGS = WARP_LOGS + EMU_BLOCK_WARPS };

emu_order_state emu_order;

static block_record *records[EMU_SERIALS / CHUNK];
static emu_block_order *idle;

static block_record *record_of(emu_thread_id thread) {
  return &records[emu_serial(thread) / CHUNK][emu_serial(thread) % CHUNK];
}

static emu_warp_order *warp_of(emu_thread_id thread) {
  return &emu_order.block->warps[emu_rank(thread) / EMU_LANES];
}

emu_block_order *emu_order_begin_block(uint32_t serial, uint32_t thread_count) {
  if (!records[serial / CHUNK])
    records[serial / CHUNK] = emu_zalloc(CHUNK, sizeof(block_record));
  *record_of(serial << EMU_RANK_BITS) = (block_record){0};
  emu_block_order *block = idle ? idle : emu_zalloc(1, sizeof *block);
  idle = block->next_idle;
  block->serial = serial;
  block->thread_count = thread_count;
  block->synced = block->fenced = 0;
  for (uint32_t i = 0; i * EMU_LANES < thread_count; i++)
    block->warps[i] = (emu_warp_order){.clocks = block->warps[i].clocks};
  memset(block->threads, 0, thread_count * sizeof *block->threads);
  return block;
}

void emu_order_enter_block(emu_block_order *block, emu_thread_id follows) {
  emu_order.block = block;
  emu_order.follows = follows;
}

void emu_order_end_block(emu_block_order *block) {
  block->next_idle = idle;
  idle = block;
}

void emu_order_forget(void) { emu_order.now = 0; }
bool emu_order_is_running_out(void) { return emu_order.now > UINT32_MAX / 4; }

static emu_time advance(void) {
  if (EMU_RARE(emu_order.now == UINT32_MAX))
    emu_give_up("launches with billions of atomics or barriers", NULL);
  return ++emu_order.now;
}

static void log_fence(fence_log *log, emu_time covers, emu_time at) {
  if (covers <= (log->count ? log->entries[log->count - 1].covers : 0))
    return;
  if (!(log->count & (log->count - 1))) { /* it is full at each power of two */
    fence *larger = emu_epoch_alloc((2 * (size_t)log->count + 1) * sizeof(fence));
    if (log->count)
      memcpy(larger, log->entries, log->count * sizeof(fence));
    log->entries = larger;
  }
  log->entries[log->count++] = (fence){covers, at};
}

static bool log_covers(const fence_log *log, emu_time time, emu_time deadline) {
  uint32_t low = 0, high = log->count;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (log->entries[middle].covers <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low < log->count && log->entries[low].at <= deadline;
}

bool emu_is_fenced(const emu_past_access *write, emu_time deadline) {
  const fence_log *logs = record_of(write->thread)->logs;
  const uint32_t rank = emu_rank(write->thread);
  return logs && (log_covers(&logs[THREAD_LOGS + rank], write->time, deadline) ||
                  log_covers(&logs[WARP_LOGS + rank / EMU_LANES], write->time, deadline) ||
                  log_covers(&logs[0], write->time, deadline));
}

/* A fence is cumulative: it also covers what barriers, warp syncs and the block's own flags have
 * ordered before the thread. */
void emu_order_fence(emu_scope scope) {
  if (scope == EMU_SCOPE_THREAD)
    return;
  emu_thread_order *thread = emu_own_order();
  emu_warp_order *warp = warp_of(emu_actor.thread);
  emu_block_order *block = emu_order.block;
  const emu_time now = thread->fenced = advance();
  warp->fenced = emu_later(warp->fenced, thread->synced);
  if (scope == EMU_SCOPE_BLOCK) {
    block->fenced = now;
    return;
  }
  block_record *record = record_of(emu_actor.thread);
  if (!record->logs)
    record->logs = emu_epoch_alloc((THREAD_LOGS + block->thread_count) * sizeof(fence_log));
  const uint32_t rank = emu_rank(emu_actor.thread);
  const emu_time from_block = thread->acquired < block->fenced ? thread->acquired : block->fenced;
  log_fence(&record->logs[0], emu_later(block->synced, from_block), now);
  log_fence(&record->logs[WARP_LOGS + rank / EMU_LANES], thread->synced, now);
  if (thread->unfenced)
    log_fence(&record->logs[THREAD_LOGS + rank], now, now);
  thread->unfenced = false;
}

void emu_order_sync_write(bool global) {
  emu_thread_order *thread = emu_own_order();
  emu_warp_order *warp = warp_of(emu_actor.thread);
  thread->sync_written = advance();
  warp->sync_written = emu_later(warp->sync_written, thread->synced);
  if (global)
    record_of(emu_actor.thread)->sync_written = thread->sync_written;
}

static void sync_some_lanes(emu_warp_order *warp, uint32_t lanes, emu_time now) {
  emu_time joined[EMU_LANES] = {0};
  if (!warp->clocks)
    warp->clocks = emu_zalloc(EMU_LANES, sizeof joined);
  if (!warp->has_clocks)
    memset(warp->clocks, 0, EMU_LANES * sizeof joined);
  warp->has_clocks = true;
  EMU_EACH_LANE (lane, lanes) {
    for (uint32_t other = 0; other < EMU_LANES; other++)
      joined[other] = emu_later(joined[other], warp->clocks[lane][other]);
  }
  EMU_EACH_LANE (lane, lanes) {
    joined[lane] = now;
  }
  EMU_EACH_LANE (lane, lanes) {
    memcpy(warp->clocks[lane], joined, sizeof joined);
  }
}

void emu_order_warp_sync(uint32_t warp, uint32_t lanes, bool all_live_lanes) {
  emu_thread_order *threads = &emu_order.block->threads[(size_t)warp * EMU_LANES];
  const emu_time now = advance();
  emu_time acquired = 0;
  EMU_EACH_LANE (lane, lanes) {
    acquired = emu_later(acquired, threads[lane].acquired);
  }
  EMU_EACH_LANE (lane, lanes) {
    threads[lane].acquired = acquired;
    threads[lane].synced = now;
  }
  if (all_live_lanes)
    emu_order.block->warps[warp].synced = now;
  else
    sync_some_lanes(&emu_order.block->warps[warp], lanes, now);
}

/* Threads that have ended count as arrived, and pass on what they acquired. */
void emu_order_barrier(void) {
  emu_block_order *block = emu_order.block;
  emu_time acquired = 0;
  block->synced = advance();
  for (uint32_t i = 0; i < block->thread_count; i++)
    acquired = emu_later(acquired, block->threads[i].acquired);
  for (uint32_t i = 0; acquired && i < block->thread_count; i++)
    block->threads[i].acquired = acquired;
}

/* A read needs no fence before a sync write, since the device has finished a load by then. */
static bool is_ordered_in_block(const emu_past_access *access) {
  const emu_thread_order *other = &emu_order.block->threads[emu_rank(access->thread)];
  const emu_warp_order *warp = warp_of(access->thread);
  if ((emu_actor.thread ^ access->thread) < EMU_LANES && warp->has_clocks &&
      access->time < warp->clocks[emu_actor.thread % EMU_LANES][access->thread % EMU_LANES])
    return true;
  const emu_time released = access->code & EMU_WRITES
                                ? emu_later(other->fenced, warp->fenced)
                                : emu_later(other->sync_written, warp->sync_written);
  return access->time < released && access->time < emu_own_order()->acquired;
}

bool emu_is_otherwise_ordered(const emu_past_access *access) {
  if (emu_serial(access->thread) == emu_order.block->serial)
    return is_ordered_in_block(access);
  const emu_task *task = emu_task_of(access->thread);
  if (task != emu_actor.task && emu_task_precedes(task, emu_actor.task))
    return true;
  const emu_time acquired = emu_own_order()->acquired;
  if (access->code & EMU_WRITES)
    return emu_is_fenced(access, acquired);
  return access->time < record_of(access->thread)->sync_written && access->time < acquired;
}

bool emu_is_linked(const emu_past_access *write) {
  const emu_thread_order *self = emu_own_order();
  if (emu_serial(write->thread) != emu_order.block->serial)
    return write->time < self->acquired && write->time < record_of(write->thread)->sync_written;
  /* A counter in shared memory would link all threads, when what such code lacks is a barrier. */
  const emu_past_access *flag = &self->last.write;
  return flag->thread == write->thread && flag->time > write->time &&
         (flag->code & EMU_STRENGTH) != EMU_ATOMIC_SUM;
}
