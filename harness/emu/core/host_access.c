/* The accesses of host code, which the emulator sees if it had that code compiled. */
#include "emu/common/findings.h"
#include "emu/core/access.h"
#include "emu/core/host_reads.h"
#include "emu/core/tasks.h"

/* Addresses that no queued copy conflicts with, which spares a loop a search at each element. */
typedef struct {
  uint32_t last_task, newest_kernel; /* ids, as of the search */
  uintptr_t first, end;
} clear_range;

static void report_early(const emu_mem_op *op, const emu_task *copy, bool copy_writes) {
  const uint64_t key = emu_finding_key(WC_FAULT_WRONG_STREAM, op->site, copy->site);
  if (emu_count_repeat(key))
    return;
  wc_finding finding = emu_finding_of(
      WC_FAULT_WRONG_STREAM, "host code %s byte %td of %s without waiting for the %s that %s it",
      emu_verb(op->flags), emu_offset_of(op), op->area->name, copy->copy.from ? "copy" : "memset",
      copy_writes ? "writes" : "reads");
  emu_add_site(&finding, 0, op->site, "%s it", emu_verb(op->flags));
  emu_add_site(&finding, 0, copy->site, "queues the %s", copy->copy.from ? "copy" : "memset");
  finding.key = key;
  emu_report(&finding);
}

/* Narrows the range by one side of a copy. False, after a report, if the access touches that. */
static bool avoid(const emu_mem_op *op, const emu_task *copy, bool writes, clear_range *clear) {
  const uintptr_t first = (uintptr_t)(writes ? copy->copy.to : copy->copy.from);
  const uintptr_t end = first + copy->copy.bytes;
  if (first < op->address + op->bytes && op->address < end) {
    report_early(op, copy, writes);
    clear->last_task = 0;
    return false;
  }
  if (end <= op->address && end > clear->first)
    clear->first = end;
  if (first > op->address && first < clear->end)
    clear->end = first;
  return true;
}

static clear_range search_queues(const emu_mem_op *op) {
  clear_range clear = {emu_last_task_id(), 0, 0, UINTPTR_MAX};
  for (uint32_t queue = 0; queue < EMU_QUEUES; queue++)
    for (const emu_task *task = emu_queue_head(queue); task; task = task->next) {
      if (task->kind == EMU_TASK_KERNEL)
        clear.newest_kernel = emu_later(clear.newest_kernel, task->id);
      if (task->kind != EMU_TASK_COPY)
        continue;
      const bool shares_source = op->flags & EMU_WRITES && task->copy.from && !task->data_bytes;
      if (!avoid(op, task, true, &clear) || (shares_source && !avoid(op, task, false, &clear)))
        return clear;
    }
  return clear;
}

static void check_against_queued_work(const emu_mem_op *op) {
  static clear_range ranges[16];
  clear_range *clear = &ranges[emu_mix(op->site) % 8 * 2 + !(op->flags & EMU_WRITES)];
  if (clear->last_task != emu_last_task_id() || op->address < clear->first ||
      op->address + op->bytes > clear->end)
    *clear = search_queues(op);
  if (clear->newest_kernel && !(op->flags & EMU_WRITES))
    emu_note_host_read(op, clear->newest_kernel);
}

void emu_host_access(emu_mem_op *op) {
  if (!emu_may_be_in_area(op->address))
    return;
  emu_lock();
  const uint32_t writes = op->flags & EMU_WRITES;
  op->area = emu_check_host_access(op->address, emu_verb(writes), op->site);
  if (op->area && op->flags & EMU_STRENGTH) {
    if (!writes) /* a host that polls pinned memory waits for the device without saying so */
      emu_run_pending();
  } else if (op->area && op->area->kind == EMU_AREA_PINNED && emu_config.whole_program &&
             !emu_is_running_tasks() && emu_area_holds(op->area, op->address, op->bytes) &&
             emu_oldest_pending_id())
    check_against_queued_work(op);
  emu_unlock();
}
