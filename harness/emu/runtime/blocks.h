/* Which blocks are resident, and whose turn it is. */
#ifndef WC_EMU_BLOCKS_H
#define WC_EMU_BLOCKS_H

#include "emu/runtime/tasks.h"

/* `follows_all` if it comes after every task that has started. */
void wc_kernel_start(wc_task *task, bool follows_all);
uint32_t wc_kernels_running(void);
/* Runs blocks until a kernel ends, and returns it. If there is `more` work that could start, it
 * returns NULL as soon as the kernels seem to wait for that. */
wc_task *wc_kernels_run(bool more);

/* Blocks of this size that one multiprocessor holds. */
uint32_t wc_occupancy(uint32_t threads, size_t shared_bytes);

#endif
