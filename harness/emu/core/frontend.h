/* All that a front end asks of the core; emu_frontend in common/task.h is the other direction.
 *
 * The core queues tasks, makes blocks resident and gives one of them a turn. The front end then
 * repeats: take ready lanes (emu_next_warp or emu_next_thread), say that they run (emu_enter), and
 * run them until a call here says that they must give way, or makes them wait.
 *
 * No call blocks. Waiting only takes lanes out of their warp's `ready` set, and the last lane to
 * arrive puts them back, each with its result in `value`. So a front end may keep a thread's state
 * on a stack of its own, as the source front end does, or in an array of registers. */
#ifndef EMU_CORE_FRONTEND_H
#define EMU_CORE_FRONTEND_H

#include "emu/common/findings.h"
#include "emu/common/strictness.h"
#include "emu/core/access.h"
#include "emu/core/barriers.h"
#include "emu/core/device.h"
#include "emu/core/tasks.h"
#include "emu/core/threads.h"
#include "emu/core/warps.h"

#endif
