/* The scheduler among streams. Queued work runs only while the host waits, so it runs as late as
 * CUDA allows, and a missing wait shows. */
#ifndef EMU_CORE_TASKS_H
#define EMU_CORE_TASKS_H

#include "emu/common/lock.h"
#include "emu/common/task.h"
#include "emu/core/device.h"

/* Zeroed, it is a new non-blocking stream. */
typedef struct {
  bool blocking; /* it takes turns with the legacy default stream */
  bool legacy;   /* it is that stream */
  uint32_t device;
  uint64_t epoch; /* in which `queue` is its own */
  uint32_t queue;
} emu_stream;

/* Of the first device. */
EMU_INTERNAL emu_stream emu_legacy_stream;

/* Queues a copy of `task`, also behind `after` if that is given. The copy lasts for the epoch. */
emu_task *emu_enqueue(emu_stream *stream, const emu_task *task, const emu_clock *after);
/* Lets other streams have its queue. */
void emu_queue_disown(emu_stream *stream);

/* Each runs what the host waits for, and by the schedule's choice some other work. */
void emu_wait_for(const emu_clock *goal);
void emu_wait_for_stream(emu_stream *stream);
/* The first waits for every device. */
void emu_wait_for_device(void);
void emu_wait_for_one_device(uint32_t device);
/* Whether nothing but markers is left of the work up to `goal`. It runs nothing. */
bool emu_is_done(const emu_clock *goal);
/* Runs everything, without the host having waited for it. */
void emu_run_pending(void);

/* Ids grow. The second is 0 if nothing but markers is left to run. */
uint32_t emu_last_task_id(void);
uint32_t emu_oldest_pending_id(void);
/* The first of a queue's tasks that have not run, or NULL. `index` is below EMU_QUEUES. */
const emu_task *emu_queue_head(uint32_t index);
/* Whether the epoch holds as much as it should: tasks, their data, or streams. */
bool emu_queues_are_full(void);
/* The host functions that are queued will not be called. */
void emu_drop_host_functions(void);

/* As on a GPU, a trap or a failed assert leaves the device unusable: no further work starts, and
 * the runtime's calls fail. EMU_NO_FAULT makes it usable again. */
void emu_fault_device(emu_device_fault fault);

#endif
