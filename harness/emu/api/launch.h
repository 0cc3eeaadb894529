/* Kernel launches, for either front end. */
#ifndef EMU_API_LAUNCH_H
#define EMU_API_LAUNCH_H

#include "emu/api/errors.h"
#include "emu/common/task.h"

/* Checks the launch's configuration and queues it. The task's kernel has its front end, code, grid,
 * block and dynamic shared bytes. `function` is what cudaFuncSetAttribute knows it by. */
cudaError_t emu_launch(emu_task *task, cudaStream_t stream, const void *function,
                       uint32_t thread_limit);

/* False until cudaFuncSetAttribute has changed a kernel; `function` may be NULL until then. */
bool emu_has_function_attributes(void);

#endif
