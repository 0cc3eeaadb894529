#include "emu/runtime/order.h"

#include "emu/runtime/arena.h"
#include "emu/runtime/findings.h"

#include <string.h>

enum { SERIALS = 1 << (32 - WC_RANK_BITS), CHUNK = 1024 };

/* Accesses before `covers` were fenced at time `at`. Both grow along a log. */
typedef struct {
  wc_time covers, at;
} fence;

typedef struct {
  fence *entries;
  uint32_t count;
} fence_log;

/* What outlives a block. */
typedef struct {
  const wc_task *task;
  uint32_t index[3];
  wc_time signalled; /* last, in global memory */
  fence_log *logs;   /* the block's, then each warp's, then each thread's */
} block_record;

enum { WARP_LOGS = 1, THREAD_LOGS = WARP_LOGS + WC_BLOCK_THREADS / WC_LANES };

static block_record *records[SERIALS / CHUNK];
static uint32_t last_serial;

static block_record *record_of(wc_who who) {
  return &records[wc_serial(who) / CHUNK][wc_serial(who) % CHUNK];
}

uint32_t wc_new_serial(const wc_task *task, const uint32_t index[3]) {
  const uint32_t serial = ++last_serial;
  if (serial == SERIALS)
    wc_report_unsupported(task->pc, "launches of millions of blocks");
  if (!records[serial / CHUNK])
    records[serial / CHUNK] = wc_emu_zalloc(CHUNK, sizeof(block_record));
  *record_of(serial << WC_RANK_BITS) =
      (block_record){.task = task, .index = {index[0], index[1], index[2]}};
  return serial;
}

wc_who wc_newest_thread(void) { return last_serial << WC_RANK_BITS | (WC_BLOCK_THREADS - 1); }

const wc_task *wc_task_of(wc_who who) { return record_of(who)->task; }

bool wc_locate(wc_who who, uint32_t block[3], uint32_t thread[3]) {
  const block_record *record = record_of(who);
  if (record->task->kind != WC_TASK_KERNEL)
    return false;
  const uint32_t *size = record->task->kernel.shape.block;
  memcpy(block, record->index, sizeof record->index);
  thread[0] = wc_rank(who) % size[0];
  thread[1] = wc_rank(who) / size[0] % size[1];
  thread[2] = wc_rank(who) / size[0] / size[1];
  return true;
}

void wc_forget_order(void) {
  wc_forget_histories();
  last_serial = 0;
  wc_emu.now = 0;
}

void wc_renew_order(void) {
  if (last_serial > SERIALS / 4 || wc_emu.now > UINT32_MAX / 4)
    wc_forget_order();
}

wc_time wc_advance(void) {
  if (WC_RARE(wc_emu.now == UINT32_MAX))
    wc_report_unsupported(NULL, "launches with billions of atomics or barriers");
  return ++wc_emu.now;
}

static void log_fence(fence_log *log, wc_time covers, wc_time at) {
  if (covers <= (log->count ? log->entries[log->count - 1].covers : 0))
    return;
  if (!(log->count & (log->count - 1))) { /* full, at each power of two */
    fence *larger = wc_arena_take((2 * (size_t)log->count + 1) * sizeof(fence));
    if (log->count)
      memcpy(larger, log->entries, log->count * sizeof(fence));
    log->entries = larger;
  }
  log->entries[log->count++] = (fence){covers, at};
}

static bool log_covers(const fence_log *log, wc_time time, wc_time deadline) {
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

bool wc_is_fenced(const wc_access *write, wc_time deadline) {
  const fence_log *logs = record_of(write->who)->logs;
  const uint32_t rank = wc_rank(write->who);
  return logs && (log_covers(&logs[THREAD_LOGS + rank], write->time, deadline) ||
                  log_covers(&logs[WARP_LOGS + rank / WC_LANES], write->time, deadline) ||
                  log_covers(&logs[0], write->time, deadline));
}

/* A fence is cumulative: it also covers what barriers, warp syncs and the block's own flags have
 * ordered before the thread. */
void wc_note_fence(wc_emu_scope scope) {
  wc_thread *thread = wc_emu.thread;
  wc_block *block = wc_emu.block;
  if (scope == WC_EMU_THREAD)
    return;
  const wc_time now = thread->fenced = wc_advance();
  block->warp->fenced = wc_later(block->warp->fenced, thread->synced);
  if (scope == WC_EMU_BLOCK) {
    block->fenced = now;
    return;
  }
  block_record *record = record_of(thread->who);
  if (!record->logs)
    record->logs = wc_arena_take((THREAD_LOGS + block->thread_count) * sizeof(fence_log));
  const uint32_t rank = wc_rank(thread->who);
  const wc_time heard = thread->acquired < block->fenced ? thread->acquired : block->fenced;
  log_fence(&record->logs[0], wc_later(block->synced, heard), now);
  log_fence(&record->logs[WARP_LOGS + rank / WC_LANES], thread->synced, now);
  if (thread->unfenced)
    log_fence(&record->logs[THREAD_LOGS + rank], now, now);
  thread->unfenced = false;
}

void wc_note_signal(bool global) {
  wc_thread *thread = wc_emu.thread;
  wc_warp *warp = wc_emu.block->warp;
  thread->signalled = wc_advance();
  warp->signalled = wc_later(warp->signalled, thread->synced);
  if (global)
    record_of(thread->who)->signalled = thread->signalled;
}

static void sync_some_lanes(wc_warp *warp, uint32_t lanes, wc_time now) {
  wc_time joined[WC_LANES] = {0};
  if (!warp->clocks)
    warp->clocks = wc_emu_zalloc(WC_LANES, sizeof joined);
  if (!warp->has_clocks)
    memset(warp->clocks, 0, WC_LANES * sizeof joined);
  warp->has_clocks = true;
  for (uint32_t set = lanes; set; set &= set - 1) {
    const wc_time *clock = warp->clocks[wc_lowest(set)];
    for (uint32_t other = 0; other < WC_LANES; other++)
      joined[other] = wc_later(joined[other], clock[other]);
  }
  for (uint32_t set = lanes; set; set &= set - 1)
    joined[wc_lowest(set)] = now;
  for (uint32_t set = lanes; set; set &= set - 1)
    memcpy(warp->clocks[wc_lowest(set)], joined, sizeof joined);
}

void wc_note_warp_sync(wc_warp *warp, uint32_t lanes) {
  const wc_time now = wc_advance();
  wc_time acquired = 0;
  for (uint32_t set = lanes; set; set &= set - 1)
    acquired = wc_later(acquired, warp->lanes[wc_lowest(set)].acquired);
  for (uint32_t set = lanes; set; set &= set - 1) {
    warp->lanes[wc_lowest(set)].acquired = acquired;
    warp->lanes[wc_lowest(set)].synced = now;
  }
  if (lanes == warp->live)
    warp->synced = now;
  else
    sync_some_lanes(warp, lanes, now);
}

/* A read needs no fence before a signal: the device has finished a load by then. */
static bool ordered_in_block(const wc_access *access) {
  const wc_thread *self = wc_emu.thread, *other = &wc_emu.block->threads[wc_rank(access->who)];
  const wc_warp *warp = wc_warp_of(wc_emu.block, other);
  if ((self->who ^ other->who) < WC_LANES &&
      (access->time < warp->synced ||
       (warp->has_clocks &&
        access->time < warp->clocks[self->who % WC_LANES][other->who % WC_LANES])))
    return true;
  const wc_time released = access->code & WC_WRITES ? wc_later(other->fenced, warp->fenced)
                                                    : wc_later(other->signalled, warp->signalled);
  return access->time < released && access->time < self->acquired;
}

bool wc_ordered_slow(const wc_access *access) {
  if (wc_serial(access->who) == wc_emu.block->serial)
    return ordered_in_block(access);
  const block_record *record = record_of(access->who);
  if (record->task != wc_emu.task && wc_task_precedes(record->task, wc_emu.task))
    return true;
  const wc_time acquired = wc_emu.thread->acquired;
  if (access->code & WC_WRITES)
    return wc_is_fenced(access, acquired);
  return access->time < record->signalled && access->time < acquired;
}

bool wc_is_linked(const wc_access *write) {
  const wc_thread *self = wc_emu.thread;
  if (wc_serial(write->who) != wc_emu.block->serial)
    return write->time < self->acquired && write->time < record_of(write->who)->signalled;
  /* Counters in shared memory link everybody; what such code lacks is a barrier. */
  const wc_signal *heard = &self->fiber->heard;
  return heard->who == write->who && heard->time > write->time &&
         (heard->write_code & WC_STRENGTH) != WC_ATOMIC_SUM;
}
