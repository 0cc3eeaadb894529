#include "emu/core/tasks.h"

#include "emu/check/events.h"
#include "emu/common/epoch.h"
#include "emu/common/findings.h"
#include "emu/core/blocks.h"
#include "emu/core/copies.h"
#include "emu/core/host_reads.h"
#include "emu/core/policy.h"

#include <string.h>

emu_stream emu_legacy_stream = {.blocking = true, .legacy = true};

/* A stream has a queue only in the epochs that it is used in, which keeps clocks short. */
typedef struct {
  emu_task *head, *tail;
  emu_stream *owner;
  emu_clock clock; /* of its last task */
  uint32_t done, device;
  bool blocking, legacy;
} queue;

static queue queues[EMU_QUEUES];
static uint32_t queue_count, last_id;
static emu_clock host; /* what the host has waited for */

/* Whether a stream whose work starts behind `after` can take over the queue at no cost in order. */
static bool is_spent(uint32_t index, const emu_stream *stream, const emu_clock *after) {
  const queue *other = &queues[index];
  return after && !other->owner && !other->blocking && other->device == stream->device &&
         other->clock.at[index] <= after->at[index];
}

/* EMU_QUEUES if every queue has an owner. */
static uint32_t choose_queue(const emu_stream *stream, const emu_clock *after) {
  for (uint32_t i = 0; i < queue_count; i++)
    if (is_spent(i, stream, after))
      return i;
  if (queue_count < EMU_QUEUES) {
    queues[queue_count] = (queue){0};
    return queue_count++;
  }
  /* Taking over any other queue adds order, which can hide a fault but not invent one. */
  uint32_t index = 0;
  while (index < EMU_QUEUES && queues[index].owner)
    index++;
  return index;
}

static queue *queue_of(emu_stream *stream, const emu_clock *after, emu_site site) {
  if (stream->epoch == emu_epoch)
    return &queues[stream->queue];
  const uint32_t index = choose_queue(stream, after);
  if (index == EMU_QUEUES)
    emu_report_unsupported(site, "more than 64 streams with work at once");
  stream->epoch = emu_epoch;
  stream->queue = index;
  queues[index].owner = stream;
  queues[index].blocking = stream->blocking;
  queues[index].legacy = stream->legacy;
  queues[index].device = stream->device;
  return &queues[index];
}

void emu_queue_disown(emu_stream *stream) {
  if (stream->epoch == emu_epoch)
    queues[stream->queue].owner = NULL;
  stream->epoch = 0;
}

emu_task *emu_enqueue(emu_stream *stream, const emu_task *task, const emu_clock *after) {
  queue *own = queue_of(stream, after, task->site);
  emu_clock_join(&own->clock, &host);
  if (after)
    emu_clock_join(&own->clock, after);
  for (uint32_t i = 0; stream->blocking && i < queue_count; i++)
    if (queues[i].device == stream->device &&
        (stream->legacy ? queues[i].blocking : queues[i].legacy))
      emu_clock_join(&own->clock, &queues[i].clock);
  own->clock.at[stream->queue]++;

  emu_task *queued = emu_epoch_alloc(sizeof *queued + task->data_bytes);
  *queued = *task;
  if (task->data_bytes)
    queued->data = memcpy(queued + 1, task->data, task->data_bytes);
  queued->id = ++last_id;
  queued->queue = stream->queue;
  queued->clock = own->clock;
  if (task->kind == EMU_TASK_KERNEL && task->kernel.is_dependent && own->head &&
      own->tail->kind == EMU_TASK_KERNEL)
    queued->kernel.primary = own->tail;
  *(own->head ? &own->tail->next : &own->head) = queued;
  if (task->kind == EMU_TASK_MOVES)
    emu_on_moves_queued(queued);
  return own->tail = queued;
}

/* Whether another queue has any task that does not come before this one. */
static bool has_concurrent_tasks(const emu_task *task) {
  for (uint32_t i = 0; i < queue_count; i++)
    if (i != task->queue && queues[i].clock.at[i] > task->clock.at[i])
      return true;
  return false;
}

static bool may_start(const emu_task *task) {
  for (uint32_t i = 0; i < queue_count; i++)
    if (i != task->queue && queues[i].done < task->clock.at[i])
      return false;
  return !task->started;
}

static void finish(const emu_task *task) {
  queues[task->queue].head = task->next;
  queues[task->queue].done++;
  emu_check_host_reads(emu_kernels_running() ? NULL : task);
}

static void start(emu_task *task) {
  task->started = true;
  if (emu_device.fault && task->kind != EMU_TASK_MOVES && task->kind != EMU_TASK_FREE)
    task->kind = EMU_TASK_MARK;
  if (task->kind == EMU_TASK_KERNEL) {
    bool follows_all = !emu_kernels_running();
    for (uint32_t i = 0; i < queue_count; i++)
      follows_all &= queues[i].done <= task->clock.at[i];
    emu_kernel_start(task, follows_all);
    return;
  }
  if (task->kind == EMU_TASK_MOVES)
    for (size_t i = 0; i < task->data_bytes / sizeof(emu_move); i++)
      emu_move_now((const emu_move *)task->data + i);
  else if (task->kind == EMU_TASK_COPY)
    emu_run_copy(task, has_concurrent_tasks(task));
  else if (task->kind == EMU_TASK_CALL)
    task->call.function(task->call.argument);
  else if (task->kind == EMU_TASK_FREE)
    task->free.release(task->free.pointer, task->site);
  finish(task);
}

/* Sets of queues, by the task at their head. */
typedef struct {
  uint64_t awaited, startable, stalled, kernels;
} queue_sets;

static queue_sets survey(const emu_clock *goal) {
  queue_sets found = {0};
  for (uint32_t i = 0; i < queue_count; i++) {
    const emu_task *head = queues[i].head;
    found.awaited |= (uint64_t)(queues[i].done < goal->at[i]) << i;
    if (head && may_start(head)) {
      *(head->kind == EMU_TASK_STALL ? &found.stalled : &found.startable) |= UINT64_C(1) << i;
      found.kernels |= (uint64_t)(head->kind == EMU_TASK_KERNEL) << i;
    }
  }
  found.stalled &= found.awaited;
  return found;
}

static void start_one_of(uint64_t set) {
  for (uint32_t skip = emu_policy.plain ? 0 : emu_random_below((uint32_t)__builtin_popcountll(set));
       skip; skip--)
    set &= set - 1;
  start(queues[__builtin_ctzll(set)].head);
}

/* Every kernel that starts here also ends here. */
static void run_until(const emu_clock *goal) {
  if (emu_task_runner || emu_actor.thread)
    emu_report_unsupported(0, "waiting for the device in a kernel or a stream callback");
  emu_task_runner = __builtin_thread_pointer();
  emu_check_host_reads(NULL);
  for (queue_sets now = survey(goal); now.awaited || emu_kernels_running(); now = survey(goal)) {
    uint64_t allowed = now.startable;
    if (!now.stalled && !(emu_policy.eager && now.awaited))
      allowed &= now.awaited;
    if (emu_kernels_running() >= emu_policy.kernels)
      allowed &= ~now.kernels;
    if (allowed)
      start_one_of(allowed);
    else if (emu_kernels_running()) {
      const emu_task *ended = emu_kernels_run(now.startable != 0);
      if (ended)
        finish(ended);
      else /* the kernels may be waiting for what was held back */
        start_one_of(now.startable);
    } else
      for (uint64_t set = now.stalled; set; set &= set - 1)
        start(queues[__builtin_ctzll(set)].head);
  }
  emu_task_runner = NULL;
}

void emu_wait_for(const emu_clock *goal) {
  run_until(goal);
  emu_clock_join(&host, goal);
  for (uint32_t i = 0; i < queue_count; i++)
    if (host.at[i] < queues[i].clock.at[i])
      return;
  queue_count = 0;
  host = (emu_clock){0};
  emu_forget_host_reads();
  emu_on_epoch_end();
  emu_next_epoch();
}

void emu_wait_for_stream(emu_stream *stream) {
  emu_wait_for(&emu_enqueue(stream, &(emu_task){.kind = EMU_TASK_MARK}, NULL)->clock);
}

static emu_clock everything(void) {
  emu_clock all = {0};
  for (uint32_t i = 0; i < queue_count; i++)
    all.at[i] = queues[i].clock.at[i];
  return all;
}

void emu_wait_for_device(void) {
  const emu_clock all = everything();
  emu_wait_for(&all);
}

void emu_wait_for_one_device(uint32_t device) {
  emu_clock goal = {0};
  for (uint32_t i = 0; i < queue_count; i++)
    if (queues[i].device == device)
      emu_clock_join(&goal, &queues[i].clock);
  emu_wait_for(&goal);
}

bool emu_is_done(const emu_clock *goal) {
  for (uint32_t i = 0; i < queue_count; i++)
    for (const emu_task *task = queues[i].head; task && task->clock.at[i] <= goal->at[i];
         task = task->next)
      if (task->kind != EMU_TASK_MARK)
        return false;
  return true;
}

uint32_t emu_last_task_id(void) { return last_id; }

uint32_t emu_oldest_pending_id(void) {
  uint32_t oldest = 0;
  for (uint32_t i = 0; i < queue_count; i++) {
    const emu_task *task = queues[i].head;
    while (task && task->kind == EMU_TASK_MARK)
      task = task->next;
    if (task && (!oldest || task->id < oldest))
      oldest = task->id;
  }
  return oldest;
}

const emu_task *emu_queue_head(uint32_t index) {
  return index < queue_count ? queues[index].head : NULL;
}

bool emu_queues_are_full(void) {
  enum { MOST_TASKS = 4096, MOST_BYTES = 256 << 20 };
  uint32_t tasks = 0;
  for (uint32_t i = 0; i < queue_count; i++)
    tasks += queues[i].clock.at[i];
  return tasks >= MOST_TASKS || emu_epoch_bytes >= MOST_BYTES || queue_count == EMU_QUEUES;
}

void emu_drop_host_functions(void) {
  for (uint32_t i = 0; i < queue_count; i++)
    for (emu_task *task = queues[i].head; task; task = task->next)
      if (task->kind == EMU_TASK_CALL)
        task->kind = EMU_TASK_MARK;
}

void emu_fault_device(emu_device_fault fault) {
  if (!fault || !emu_device.fault)
    emu_device.fault = fault;
}

void emu_run_pending(void) {
  const emu_clock all = everything();
  if (!emu_task_runner)
    run_until(&all);
}
