/* The scheduler among blocks: which are resident, and whose turn it is.
 *
 * A few blocks are resident at a time, as many as the schedule's window says. Each turn goes to one
 * of them, and lasts until its threads all wait or its steps are used up. A block that only spun is
 * passed over until some block makes a sync write. When all are passed over, more blocks become
 * resident, since those may be what the others wait for; but no more than the device holds. */
#ifndef EMU_CORE_BLOCKS_H
#define EMU_CORE_BLOCKS_H

#include "emu/common/task.h"

/* `follows_all` if it comes after every task that has started. */
void emu_kernel_start(emu_task *task, bool follows_all);
uint32_t emu_kernels_running(void);
/* Runs blocks until a kernel ends, and returns it. If there is `more` work that could start, it
 * returns NULL as soon as the kernels seem to wait for that. */
emu_task *emu_kernels_run(bool more);

/* A volatile or atomic write to global memory may be what a spinning block waits for. */
void emu_wake_spinners(void);

/* NULL if the block of that thread has ended. */
emu_block *emu_resident_block(emu_thread_id thread);

#endif
