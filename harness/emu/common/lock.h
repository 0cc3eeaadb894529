/* One lock guards the whole emulator. A host thread holds it through each runtime call, and so also
 * while it waits for work and runs that. The thread that holds it may take it again. */
#ifndef EMU_COMMON_LOCK_H
#define EMU_COMMON_LOCK_H

#include "emu/common/basics.h"

void emu_lock(void);
void emu_unlock(void);

/* The host thread that is running the streams' tasks, or NULL. Only the core writes it. */
EMU_INTERNAL const void *emu_task_runner;

/* True in a kernel, and in a host function that a stream calls. */
EMU_HOT bool emu_is_running_tasks(void) {
  return __atomic_load_n(&emu_task_runner, __ATOMIC_RELAXED) == __builtin_thread_pointer();
}

#endif
