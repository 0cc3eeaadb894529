/* The checker for volatile words that serve as plain data. Volatile accesses never race by the
 * memory model, and that is right for a flag. But where no thread waits on the word, two unordered
 * accesses are a bug all the same: a critical section whose lock lacks a fence, or a
 * warp-synchronous reduction. Whether anybody waits is known only at the kernel's end, so such
 * pairs are suspects until then.
 *
 * A default run suspects only a lane that reads shared memory which another lane of its warp then
 * writes. Strict checks suspect every unordered pair. */
#ifndef EMU_CHECK_VOLATILE_DATA_H
#define EMU_CHECK_VOLATILE_DATA_H

#include "emu/check/area.h"

/* `op` and `earlier` are volatile, one of them writes, and they are not clearly ordered. */
void emu_check_volatile_pair(const emu_mem_op *op, const emu_past_access *earlier);
/* Whether the running thread should be given the value from before this write, to see if it waits
 * for the write. Only strict checks ask for that, once for each thread and word. */
bool emu_wants_stale_read(const emu_mem_op *op, const emu_past_access *write);
/* It has been given that value, which differs from the new one. */
void emu_suspect_stale_read(const emu_mem_op *op, const emu_past_access *write);
/* Any volatile or atomic access, before it is recorded in its cell. */
void emu_watch_for_waiting(const emu_mem_op *op, const emu_cell *cell);

void emu_judge_volatile_suspects(const emu_task *kernel);
/* No kernel may be running. */
void emu_forget_waiting(void);

#endif
