/* The scheduler among streams. Queued work runs only while the host waits, so it runs as late as
 * CUDA allows, and a missing wait shows. */
#ifndef EMU_CORE_TASKS_H
#define EMU_CORE_TASKS_H

#include "emu/common/task.h"
#include "emu/core/device.h"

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
/* Whether nothing but markers is left of the work up to `goal`. It runs nothing. */
bool emu_is_done(const emu_clock *goal);
/* True in a kernel, and in a host function that a stream calls. */
bool emu_is_running_tasks(void);
/* Runs everything, without the host having waited for it. */
void emu_run_pending(void);

/* As on a GPU, a trap or a failed assert leaves the device unusable: no further work starts, and
 * the runtime's calls fail. EMU_NO_FAULT makes it usable again. */
void emu_fault_device(emu_device_fault fault);

#endif
