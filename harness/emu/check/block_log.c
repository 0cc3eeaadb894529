#include "emu/check/block_log.h"

#include "emu/common/epoch.h"
#include "emu/common/sink.h"

#include <string.h>

enum { CHUNK = 1024, WARP_LOGS = 1, THREAD_LOGS = WARP_LOGS + EMU_BLOCK_WARPS };

/* Accesses before `covers` were fenced at time `at`. Both grow along a log. */
typedef struct {
  emu_time covers, at;
} fence;

typedef struct {
  fence *entries;
  uint32_t count;
} fence_log;

typedef struct {
  emu_time sync_written, triggered; /* the last time of each */
  uint32_t thread_count;
  fence_log *logs; /* the block's, then each warp's, then each thread's */
} block_record;

static block_record *records[EMU_SERIALS / CHUNK];

static block_record *record_of(emu_thread_id thread) {
  return &records[emu_serial(thread) / CHUNK][emu_serial(thread) % CHUNK];
}

void emu_log_begin(uint32_t serial, uint32_t thread_count) {
  if (!records[serial / CHUNK])
    records[serial / CHUNK] = emu_zalloc(CHUNK, sizeof(block_record));
  *record_of(serial << EMU_RANK_BITS) = (block_record){.thread_count = thread_count};
}

static void append(fence_log *log, emu_time covers, emu_time at) {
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

void emu_log_fence(emu_thread_id thread, emu_time now, emu_time block_time, emu_time warp_time,
                   emu_time own_time) {
  block_record *record = record_of(thread);
  if (!record->logs)
    record->logs = emu_epoch_alloc((THREAD_LOGS + record->thread_count) * sizeof(fence_log));
  append(&record->logs[0], block_time, now);
  append(&record->logs[WARP_LOGS + emu_rank(thread) / EMU_LANES], warp_time, now);
  append(&record->logs[THREAD_LOGS + emu_rank(thread)], own_time, now);
}

void emu_log_sync_write(emu_thread_id thread, emu_time now) {
  record_of(thread)->sync_written = now;
}

void emu_log_trigger(emu_thread_id thread, emu_time now) { record_of(thread)->triggered = now; }

static bool covers(const fence_log *log, emu_time time, emu_time deadline) {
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

bool emu_is_fenced(const emu_past_access *access, emu_time deadline) {
  const fence_log *logs = record_of(access->thread)->logs;
  const uint32_t rank = emu_rank(access->thread);
  return logs && (covers(&logs[THREAD_LOGS + rank], access->time, deadline) ||
                  covers(&logs[WARP_LOGS + rank / EMU_LANES], access->time, deadline) ||
                  covers(&logs[0], access->time, deadline));
}

bool emu_precedes_sync_write(const emu_past_access *access) {
  return access->time < record_of(access->thread)->sync_written;
}

bool emu_precedes_trigger(const emu_past_access *access) {
  return access->time < record_of(access->thread)->triggered;
}
