/* Copies and fills, and the order between the subject's work and the harness's moves. */
#ifndef WC_EMU_COPIES_H
#define WC_EMU_COPIES_H

#include "emu/runtime/areas.h"
#include "emu/runtime/tasks.h"

void wc_move_now(const wc_move *move);
void wc_run_copy(wc_task *task);
/* Gives a subject's allocation back to the harness. */
void wc_release(void *pointer, const void *pc);

/* Remembers which buffers a queued WC_TASK_MOVES touches. */
void wc_note_moves(const wc_task *task);
/* Reports a task that is neither before nor after one of the harness's moves of the area. */
void wc_check_stream_order(wc_emu_area *area, const wc_task *task, bool writes, const void *pc);

#endif
