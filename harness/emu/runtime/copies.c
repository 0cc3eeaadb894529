#include "emu/runtime/copies.h"

#include "emu/runtime/arena.h"
#include "emu/runtime/findings.h"
#include "emu/runtime/races.h"

struct wc_move_note {
  const wc_task *task;
  bool writes;
  wc_move_note *older;
};

static void mark_unset(const void *address, size_t bytes, bool unset) {
  const wc_emu_area *area = wc_emu.config.strict ? wc_area_at((uintptr_t)address) : NULL;
  if (area && area->unset)
    memset(area->unset + ((uintptr_t)address - area->origin), unset, bytes);
}

void wc_move_now(const wc_move *move) {
  if (!move->bytes)
    return;
  if (move->from)
    memmove(move->to, move->from, move->bytes);
  else
    memset(move->to, move->fill, move->bytes);
  mark_unset(move->to, move->bytes, move->poison);
}

void wc_release(void *pointer, const void *pc) {
  if (!wc_emu.config.hooks.release(pointer))
    wc_report_here(WC_FAULT_BAD_POINTER, pc, "frees it",
                   "cudaFree of a pointer that is freed already or not from cudaMalloc");
}

static const char *task_name(const wc_task *task) {
  return task->kind == WC_TASK_KERNEL ? "launch" : task->copy.from ? "copy" : "memset";
}

static _Noreturn void report_unordered(const wc_emu_area *area, const wc_task *task, bool writes,
                                       bool filled, const void *pc) {
  const char *verb = writes ? "writes" : "reads";
  wc_finding finding = wc_finding_of(
      WC_FAULT_WRONG_STREAM, "a %s %s %s on another stream, with nothing to order it %s",
      task_name(task), verb, area->name,
      filled ? "after the caller's stream fills it" : "before the caller's stream reads it");
  wc_add_site(&finding, 0, task->pc, "queues the %s", task_name(task));
  if (wc_emu.thread)
    wc_add_site(&finding, wc_running(), pc, "%s it", verb);
  wc_report(&finding);
}

static void enter_epoch(wc_emu_area *area) {
  if (area->epoch == wc_epoch)
    return;
  area->epoch = wc_epoch;
  area->moves = NULL;
  area->writer = NULL;
}

static void note_move(const wc_task *task, const void *address, size_t bytes, bool writes) {
  wc_emu_area *area = wc_area_at((uintptr_t)address);
  if (!area || area->kind != WC_AREA_BUFFER || (uintptr_t)address >= area->base + area->bytes ||
      (uintptr_t)address + bytes <= area->base)
    return;
  enter_epoch(area);
  if (area->writer && !wc_task_precedes(area->writer, task))
    report_unordered(area, area->writer, true, false, NULL);
  wc_move_note *note = wc_arena_take(sizeof *note);
  *note = (wc_move_note){task, writes, area->moves};
  area->moves = note;
}

void wc_note_moves(const wc_task *task) {
  const wc_move *moves = task->data;
  for (size_t i = 0; i < task->data_bytes / sizeof *moves; i++) {
    note_move(task, moves[i].to, moves[i].bytes, true);
    note_move(task, moves[i].from, moves[i].bytes, false);
  }
}

void wc_check_stream_order(wc_emu_area *area, const wc_task *task, bool writes, const void *pc) {
  area->checked[writes] = task->id;
  enter_epoch(area);
  if (writes)
    area->writer = task;
  for (const wc_move_note *note = area->moves; note; note = note->older)
    if ((writes || note->writes) && !wc_task_precedes(note->task, task) &&
        !wc_task_precedes(task, note->task))
      report_unordered(area, task, writes, note->task->id < task->id, pc);
}

/* Beside work on other streams, a copy enters the history as a block of one thread. Its first
 * mebibyte is enough to meet whatever else uses the buffer. */
static void record_copy(wc_task *task, wc_touch touch) {
  enum { RECORDED_BYTES = 1 << 20 };
  static wc_block block;
  block.serial = wc_new_serial(task, block.index);
  block.threads->who = block.serial << WC_RANK_BITS;
  wc_emu.block = &block;
  wc_emu.thread = block.threads;
  wc_emu.task = task;
  wc_emu.settled = 0;
  touch.bytes = touch.bytes < RECORDED_BYTES ? touch.bytes : RECORDED_BYTES;
  wc_record(&touch);
  wc_emu.thread = NULL;
}

static void check_side(wc_task *task, const void *pointer, bool writes) {
  const uintptr_t address = (uintptr_t)pointer;
  if (!wc_area_at(address))
    return;
  wc_emu_area *area =
      wc_area_search(address, task->copy.bytes, writes ? "writes" : "reads", task->pc);
  wc_check_stream_order(area, task, writes, task->pc);
  if (wc_task_has_rivals(task))
    record_copy(task,
                (wc_touch){area, address, task->copy.bytes, task->pc, writes ? WC_WRITES : 0});
}

void wc_run_copy(wc_task *task) {
  if (task->data_bytes)
    task->copy.from = task->data;
  check_side(task, task->copy.from, false);
  check_side(task, task->copy.to, true);
  wc_move_now(&task->copy);
}
