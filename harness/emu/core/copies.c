#include "emu/core/copies.h"

#include "emu/check/events.h"

#include <string.h>

void emu_move_now(const emu_move *move) {
  if (!move->bytes)
    return;
  if (move->from)
    memmove(move->to, move->from, move->bytes);
  else
    memset(move->to, move->fill, move->bytes);
  emu_on_move_done(move);
}

/* For the race checker, a copy is a block of one thread. */
static void check_as_thread(const emu_task *task, const emu_mem_op *op) {
  emu_actor.thread = emu_new_serial(task, (const uint32_t[3]){0}) << EMU_RANK_BITS;
  emu_actor.task = task;
  emu_actor.site_base = task->site;
  emu_on_concurrent_copy(op);
  emu_actor.thread = 0;
}

/* False if the bytes are out of bounds by now. */
static bool check_side(const emu_task *task, const void *pointer, bool writes, bool concurrent) {
  emu_mem_op op = {.address = (uintptr_t)pointer,
                   .bytes = task->copy.bytes,
                   .site = task->site,
                   .flags = writes ? EMU_WRITES : 0};
  if (!emu_area_at(op.address))
    return true;
  op.area = emu_area_search(op.address, op.bytes, emu_verb(op.flags), op.site);
  if (!op.area)
    return false;
  emu_on_copy(task, &op);
  if (concurrent)
    check_as_thread(task, &op);
  return true;
}

void emu_run_copy(emu_task *task, bool concurrent) {
  if (task->data_bytes)
    task->copy.from = task->data;
  if (check_side(task, task->copy.from, false, concurrent) &&
      check_side(task, task->copy.to, true, concurrent))
    emu_move_now(&task->copy);
}
