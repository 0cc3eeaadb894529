/* The source front end runs a kernel as host code, with each CUDA thread on a fiber. The compiler's
 * hooks and the emulator's CUDA headers call in here, and a thread that must wait or give way hands
 * over directly to the next one. */
#ifndef EMU_FRONT_SOURCE_EXECUTE_H
#define EMU_FRONT_SOURCE_EXECUTE_H

#include "emu/core/frontend.h"
#include "emu/front/source/fibers.h"

/* A kernel's `code` is its body, which takes the address of a copy of the task's data. */
EMU_INTERNAL const emu_frontend emu_source_frontend;

/* The layout of wc_emu_indices in emu_language.h. */
typedef struct {
  uint32_t thread[3], block[3], block_size[3], grid_size[3], rank;
} emu_indices;

EMU_EXPORT extern emu_indices wc_emu_here;

/* Other host threads may run, and call the hooks, while one runs a kernel. */
EMU_HOT bool emu_in_kernel(void) { return emu_is_running_tasks() && emu_running.thread; }

EMU_INTERNAL uintptr_t emu_running_stack;

EMU_HOT bool emu_is_local(uintptr_t address) {
  return address - emu_running_stack < EMU_STACK_BYTES;
}

/* Lets the next ready thread run, which is this one again only if it is still ready. Returns the
 * thread's `value`, so that callers can end in it: returns after a switch are mispredicted. */
uint64_t emu_suspend(void);

/* Ends the kernel after a fault, since compiled code cannot skip an access. */
_Noreturn void emu_leave_kernel(void);

/* A hook runs before its access, so only the next one can tell that the access is done. */
EMU_HOT void emu_source_step(emu_site site, uintptr_t address) {
  emu_finish_access();
  if (emu_step(1, site, address))
    emu_suspend();
}

#endif
