/* Which barrier a thread is at. Two threads are at the same one if the same lines of source, from
 * the kernel down, have called it. So a helper that is called from two places has two barriers. */
#ifndef EMU_FRONT_SOURCE_CALL_PATHS_H
#define EMU_FRONT_SOURCE_CALL_PATHS_H

#include "emu/front/source/execute.h"

/* The running thread arrives at a barrier, where `other` and `more` like it wait. Reports if their
 * fibers' `barrier_call`s show different calls. */
void emu_compare_call_paths(const emu_thread *other, uint32_t more);

#endif
