/* Running copies and fills. */
#ifndef EMU_CORE_COPIES_H
#define EMU_CORE_COPIES_H

#include "emu/common/task.h"

/* Unchecked. */
void emu_move_now(const emu_move *move);
/* Checked. It is `concurrent` if work on other streams may race with it. */
void emu_run_copy(emu_task *task, bool concurrent);

#endif
