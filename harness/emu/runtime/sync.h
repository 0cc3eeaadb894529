/* Barriers and warp intrinsics, as the scheduler sees them. */
#ifndef WC_EMU_RUNTIME_SYNC_H
#define WC_EMU_RUNTIME_SYNC_H

#include "emu/runtime/machine.h"

/* The running thread has ended. It counts as arrived wherever others wait for it. */
void wc_leave_block(void);
/* Completes the intrinsics that waited only for lanes that have ended. */
void wc_recheck_collectives(wc_warp *warp);
/* Lets lanes leave __activemask: those at the earliest line, or all. */
void wc_converge(wc_warp *warp, bool all);

/* Adds a site for each place where threads of the block wait or spin. */
void wc_add_waits(wc_finding *finding, wc_block *block);
_Noreturn void wc_report_deadlock(wc_block *block);

/* The new value of a memory word or a reduction. Operands are zero-extended bits. */
uint64_t wc_combine(wc_emu_atomic_form form, uint64_t old, uint64_t operand);

#endif
