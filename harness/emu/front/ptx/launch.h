/* Running a module's kernels on the emulator.
 *
 * A launch is a task whose kernel has `ptx_frontend` as its front end, a prepared ptx_kernel as its
 * code, and a site base of 0. The task's data are the parameters, laid out as ptx_kernel_info says.
 * Whoever queues it checks the launch's shape and its shared memory against the kernel's limits. */
#ifndef PTX_LAUNCH_H
#define PTX_LAUNCH_H

#include "emu/common/task.h"
#include "emu/front/ptx/module.h"

EMU_INTERNAL const emu_frontend ptx_frontend;

/* Makes the module's variables device memory, unless they are already. Call it after emu_open, and
 * before a launch or a copy uses them. The module then lasts as long as the process. */
void ptx_module_attach(ptx_module *module);

#endif
