#include "emu/check/stream_order.h"

#include "emu/check/bounds.h"
#include "emu/check/peers.h"
#include "emu/common/epoch.h"
#include "emu/common/findings.h"

typedef struct emu_move_note {
  const emu_task *task;
  bool writes;
  struct emu_move_note *older;
} move_note;

static const char *task_name(const emu_task *task) {
  return task->kind == EMU_TASK_KERNEL ? "launch" : task->copy.from ? "copy" : "memset";
}

static void report_unordered(const emu_area *area, const emu_task *task, bool writes, bool filled,
                             emu_site site) {
  const char *verb = writes ? "writes" : "reads";
  wc_finding finding = emu_finding_of(
      WC_FAULT_WRONG_STREAM, "a %s %s %s on another stream, with nothing to order it %s",
      task_name(task), verb, area->name,
      filled ? "after the caller's stream fills it" : "before the caller's stream reads it");
  emu_add_site(&finding, 0, task->site, "queues the %s", task_name(task));
  if (emu_actor.thread)
    emu_add_site(&finding, emu_actor.thread, site, "%s it", verb);
  emu_report(&finding);
}

void emu_stream_order_forget(emu_area *area) {
  area->stream_order.epoch = emu_epoch;
  area->stream_order.moves = NULL;
  area->stream_order.writer = NULL;
}

static void enter_epoch(emu_area *area) {
  if (area->stream_order.epoch != emu_epoch)
    emu_stream_order_forget(area);
}

static void add_move(const emu_task *task, const void *address, size_t bytes, bool writes) {
  emu_area *area = emu_area_at((uintptr_t)address);
  if (!area || area->kind != EMU_AREA_BUFFER || (uintptr_t)address >= area->base + area->bytes ||
      (uintptr_t)address + bytes <= area->base)
    return;
  enter_epoch(area);
  const emu_task *writer = area->stream_order.writer;
  if (writer && !emu_task_precedes(writer, task))
    report_unordered(area, writer, true, false, 0);
  move_note *note = emu_epoch_alloc(sizeof *note);
  *note = (move_note){task, writes, area->stream_order.moves};
  area->stream_order.moves = note;
}

void emu_stream_order_add_moves(const emu_task *task) {
  const emu_move *moves = task->data;
  for (size_t i = 0; i < task->data_bytes / sizeof *moves; i++) {
    add_move(task, moves[i].to, moves[i].bytes, true);
    add_move(task, moves[i].from, moves[i].bytes, false);
  }
}

void emu_check_stream_order(emu_area *area, const emu_task *task, bool writes, emu_site site) {
  area->stream_order.checked[writes] = task->id;
  emu_check_peer_access(area, task, writes, site);
  enter_epoch(area);
  if (writes)
    area->stream_order.writer = task;
  for (const move_note *note = area->stream_order.moves; note; note = note->older)
    if ((writes || note->writes) && !emu_task_precedes(note->task, task) &&
        !emu_task_precedes(task, note->task))
      report_unordered(area, task, writes, note->task->id < task->id, site);
}
