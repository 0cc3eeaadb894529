/* The checker for work on the wrong stream: a task that uses one of the caller's buffers must come
 * before or after each of the caller's own moves of that buffer. */
#ifndef EMU_CHECK_STREAM_ORDER_H
#define EMU_CHECK_STREAM_ORDER_H

#include "emu/check/area.h"

/* Remembers which buffers a queued EMU_TASK_MOVES touches. */
void emu_stream_order_add_moves(const emu_task *task);
void emu_stream_order_forget(emu_area *area);
void emu_check_stream_order(emu_area *area, const emu_task *task, bool writes, emu_site site);

/* One check serves all of a task's reads of an area, and one all of its writes. */
EMU_HOT bool emu_stream_order_is_checked(const emu_area *area, bool writes) {
  return area->stream_order.checked[writes] == emu_actor.task->id;
}

#endif
