#include "emu/runtime/tasks.h"

#include "emu/runtime/arena.h"
#include "emu/runtime/blocks.h"
#include "emu/runtime/copies.h"
#include "emu/runtime/findings.h"
#include "emu/runtime/order.h"
#include "emu/runtime/policy.h"

#include <string.h>

uint64_t wc_epoch = 1;
struct CUstream_st wc_legacy_stream = {.open = true, .blocking = true};

/* A stream has a queue only in the epochs that it is used in, which keeps clocks short. */
typedef struct {
  wc_task *head, *tail;
  cudaStream_t owner;
  wc_clock clock; /* of its last task */
  uint32_t done;
  bool blocking;
} queue;

static queue queues[WC_QUEUES];
static uint32_t queue_count, last_id;
static wc_clock host; /* what the host has waited for */
static bool running;

void wc_clock_join(wc_clock *clock, const wc_clock *other) {
  for (uint32_t i = 0; i < WC_QUEUES; i++)
    clock->at[i] = wc_later(clock->at[i], other->at[i]);
}

static queue *queue_of(cudaStream_t stream, const void *pc) {
  if (stream->epoch == wc_epoch)
    return &queues[stream->queue];
  uint32_t index = 0;
  if (queue_count < WC_QUEUES) {
    index = queue_count++;
    queues[index] = (queue){0};
  } else /* Taking over a queue adds order, which can hide a fault but not invent one. */
    while (index < WC_QUEUES && queues[index].owner)
      index++;
  if (index == WC_QUEUES)
    wc_report_unsupported(pc, "more than 64 streams with work at once");
  stream->epoch = wc_epoch;
  stream->queue = index;
  queues[index].owner = stream;
  queues[index].blocking = stream->blocking;
  return &queues[index];
}

void wc_queue_disown(cudaStream_t stream) {
  if (stream->epoch == wc_epoch)
    queues[stream->queue].owner = NULL;
  stream->epoch = 0;
}

wc_task *wc_queue(cudaStream_t stream, const wc_task *task, const wc_clock *after) {
  queue *own = queue_of(stream, task->pc);
  wc_clock_join(&own->clock, &host);
  if (after)
    wc_clock_join(&own->clock, after);
  for (uint32_t i = 0; stream->blocking && i < queue_count; i++)
    if (stream == &wc_legacy_stream ? queues[i].blocking : queues[i].owner == &wc_legacy_stream)
      wc_clock_join(&own->clock, &queues[i].clock);
  own->clock.at[stream->queue]++;

  wc_task *queued = wc_arena_take(sizeof *queued + task->data_bytes);
  *queued = *task;
  if (task->data_bytes)
    queued->data = memcpy(queued + 1, task->data, task->data_bytes);
  queued->id = ++last_id;
  queued->queue = stream->queue;
  queued->clock = own->clock;
  *(own->head ? &own->tail->next : &own->head) = queued;
  return own->tail = queued;
}

bool wc_task_has_rivals(const wc_task *task) {
  for (uint32_t i = 0; i < queue_count; i++)
    if (i != task->queue && queues[i].clock.at[i] > task->clock.at[i])
      return true;
  return false;
}

static bool may_start(const wc_task *task) {
  for (uint32_t i = 0; i < queue_count; i++)
    if (i != task->queue && queues[i].done < task->clock.at[i])
      return false;
  return !task->started;
}

static void finish(const wc_task *task) {
  queues[task->queue].head = task->next;
  queues[task->queue].done++;
}

static void start(wc_task *task) {
  task->started = true;
  if (task->kind == WC_TASK_KERNEL) {
    bool follows_all = !wc_kernels_running();
    for (uint32_t i = 0; i < queue_count; i++)
      follows_all &= queues[i].done <= task->clock.at[i];
    wc_kernel_start(task, follows_all);
    return;
  }
  if (task->kind == WC_TASK_MOVES)
    for (size_t i = 0; i < task->data_bytes / sizeof(wc_move); i++)
      wc_move_now((const wc_move *)task->data + i);
  else if (task->kind == WC_TASK_COPY)
    wc_run_copy(task);
  else if (task->kind == WC_TASK_CALL)
    task->call.function(task->call.argument);
  else if (task->kind == WC_TASK_FREE)
    wc_release(task->freed, task->pc);
  finish(task);
}

/* Sets of queues, by the task at their head. */
typedef struct {
  uint64_t awaited, startable, stalled, kernels;
} survey;

static survey look(const wc_clock *goal) {
  survey found = {0};
  for (uint32_t i = 0; i < queue_count; i++) {
    const wc_task *head = queues[i].head;
    found.awaited |= (uint64_t)(queues[i].done < goal->at[i]) << i;
    if (head && may_start(head)) {
      *(head->kind == WC_TASK_STALL ? &found.stalled : &found.startable) |= UINT64_C(1) << i;
      found.kernels |= (uint64_t)(head->kind == WC_TASK_KERNEL) << i;
    }
  }
  found.stalled &= found.awaited;
  return found;
}

static void start_one_of(uint64_t set) {
  for (uint32_t skip = wc_policy.plain ? 0 : wc_random_below((uint32_t)__builtin_popcountll(set));
       skip; skip--)
    set &= set - 1;
  start(queues[__builtin_ctzll(set)].head);
}

/* Every kernel that starts here also ends here. */
static void run_until(const wc_clock *goal) {
  if (running || wc_emu.thread)
    wc_report_unsupported(NULL, "waiting for the device in a kernel or a stream callback");
  running = true;
  for (survey now = look(goal); now.awaited || wc_kernels_running(); now = look(goal)) {
    uint64_t allowed = now.startable;
    if (!now.stalled && !(wc_policy.eager && now.awaited))
      allowed &= now.awaited;
    if (wc_kernels_running() >= wc_policy.kernels)
      allowed &= ~now.kernels;
    if (allowed)
      start_one_of(allowed);
    else if (wc_kernels_running()) {
      const wc_task *ended = wc_kernels_run(now.startable != 0);
      if (ended)
        finish(ended);
      else /* the kernels may be waiting for what was held back */
        start_one_of(now.startable);
    } else
      for (uint64_t set = now.stalled; set; set &= set - 1)
        start(queues[__builtin_ctzll(set)].head);
  }
  running = false;
}

void wc_wait_for(const wc_clock *goal) {
  run_until(goal);
  wc_clock_join(&host, goal);
  for (uint32_t i = 0; i < queue_count; i++)
    if (host.at[i] < queues[i].clock.at[i])
      return;
  /* All that follows comes after all that was, so nothing of the past can matter any more. */
  wc_epoch++;
  queue_count = 0;
  host = (wc_clock){0};
  wc_forget_order();
  wc_arena_clear();
}

void wc_wait_for_stream(cudaStream_t stream) {
  wc_wait_for(&wc_queue(stream, &(wc_task){.kind = WC_TASK_MARK}, NULL)->clock);
}

static wc_clock everything(void) {
  wc_clock all = {0};
  for (uint32_t i = 0; i < queue_count; i++)
    all.at[i] = queues[i].clock.at[i];
  return all;
}

void wc_wait_for_device(void) {
  const wc_clock all = everything();
  wc_wait_for(&all);
}

void wc_run_pending(void) {
  const wc_clock all = everything();
  if (!running)
    run_until(&all);
}
