/* The scheduler among streams. Queued work runs only while the host waits, so it runs as late as
 * CUDA allows, and a missing wait shows. */
#ifndef EMU_CORE_TASKS_H
#define EMU_CORE_TASKS_H

#include "emu/common/task.h"

/* Zeroed, it is a new non-blocking stream. */
typedef struct {
  bool blocking;  /* it takes turns with the legacy default stream */
  uint64_t epoch; /* in which `queue` is its own */
  uint32_t queue;
} emu_stream;

EMU_INTERNAL emu_stream emu_legacy_stream;

/* Queues a copy of `task`, also behind `after` if that is given. The copy lasts for the epoch. */
emu_task *emu_enqueue(emu_stream *stream, const emu_task *task, const emu_clock *after);
/* Lets other streams have its queue. */
void emu_queue_disown(emu_stream *stream);

/* Each runs what the host waits for, and by the schedule's choice some other work. */
void emu_wait_for(const emu_clock *goal);
void emu_wait_for_stream(emu_stream *stream);
void emu_wait_for_device(void);
/* Runs everything, without the host having waited for it. */
void emu_run_pending(void);

#endif
