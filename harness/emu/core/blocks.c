#include "emu/core/blocks.h"

#include "emu/check/events.h"
#include "emu/common/sink.h"
#include "emu/core/device.h"
#include "emu/core/grid_sync.h"
#include "emu/core/hangs.h"
#include "emu/core/mbarriers.h"
#include "emu/core/residency.h"
#include "emu/core/threads.h"

#include <string.h>

enum {
  /* Resident blocks grow towards these totals while they wait for each other. */
  USUAL_BLOCKS = 64,
  USUAL_THREADS = 16384,
  /* Tried before blocks that wait for each other are called hung. Each stack takes two of the
   * 65,530 mappings that Linux gives a process. */
  MOST_BLOCKS = 1024,
  MOST_THREADS = 24576,
  /* Where threads need no stacks, a grid that the device holds can be resident as a whole. */
  DEVICE_BLOCKS = EMU_H100_PROCESSORS * EMU_PROCESSOR_BLOCKS,
  DEVICE_THREADS = EMU_H100_PROCESSORS * EMU_PROCESSOR_THREADS,
  TURN_STEPS = 64,        /* what a turn counts as, besides its own steps */
  OVERDUE_STEPS = 1 << 21 /* no block waits longer for a turn, whatever the policy */
};

static emu_task *kernels[EMU_QUEUES];
static uint32_t kernel_count;
static emu_block *resident[DEVICE_BLOCKS]; /* oldest first */
static uint32_t resident_count, resident_threads;
static emu_block *idle;
static uint64_t changed_at;  /* the step at which a block last came or went */
static uint32_t idle_rounds; /* in which every block spun, since then */
static uint64_t wakeups;

void emu_wake_spinners(void) { wakeups++; }

uint32_t emu_kernels_running(void) { return kernel_count; }

emu_block *emu_resident_block(emu_thread_id thread) {
  for (uint32_t i = 0; i < resident_count; i++)
    if (resident[i]->serial == emu_serial(thread))
      return resident[i];
  return NULL;
}

void emu_kernel_start(emu_task *task, bool follows_all) {
  emu_config.work->launches++;
  const emu_task *primary = task->kernel.primary;
  emu_on_launch(!kernel_count, follows_all && !primary);
  task->kernel.follows = follows_all ? emu_newest_thread() : 0;
  if (primary && primary->kernel.follows < task->kernel.follows)
    task->kernel.follows = primary->kernel.follows;
  if (task->kernel.is_cooperative)
    emu_begin_grid_syncs(task);
  kernels[kernel_count++] = task;
}

static void add_threads(emu_block *block, const uint32_t size[3]) {
  emu_thread *thread = block->threads;
  emu_thread_id id = block->serial << EMU_RANK_BITS;
  memset(thread, 0, block->thread_count * sizeof *thread);
  for (uint32_t z = 0; z < size[2]; z++)
    for (uint32_t y = 0; y < size[1]; y++)
      for (uint32_t x = 0; x < size[0]; x++, thread++) {
        thread->id = id++;
        thread->index[0] = (uint16_t)x;
        thread->index[1] = (uint16_t)y;
        thread->index[2] = (uint16_t)z;
      }
  for (uint32_t i = 0; i < block->warp_count; i++) {
    const uint32_t rest = block->thread_count - i * EMU_LANES;
    const uint32_t lanes = rest < EMU_LANES ? (1U << rest) - 1 : ~0U;
    block->warps[i] = (emu_warp){.launched = lanes,
                                 .live = lanes,
                                 .ready = lanes,
                                 .index = i,
                                 .lanes = &block->threads[(size_t)i * EMU_LANES]};
    block->ready_warps |= 1U << i;
  }
  block->live_warps = block->ready_warps;
  block->warp = &block->warps[emu_choose(block->ready_warps, emu_policy.warps)];
}

static void add_block(emu_task *task) {
  emu_kernel *kernel = &task->kernel;
  const uint32_t *grid = kernel->grid;
  const uint64_t number =
      emu_policy.backwards ? kernel->blocks - 1 - kernel->started : kernel->started;
  emu_block *block = idle ? idle : emu_zalloc(1, sizeof *block);
  idle = block->next_idle;
  memset(block, 0, offsetof(emu_block, warps));
  block->task = task;
  block->index[0] = (uint32_t)(number % grid[0]);
  block->index[1] = (uint32_t)(number / grid[0] % grid[1]);
  block->index[2] = (uint32_t)(number / grid[0] / grid[1]);
  block->serial = emu_new_serial(task, block->index);
  block->live = block->thread_count = kernel->threads;
  block->warp_count = (kernel->threads + EMU_LANES - 1) / EMU_LANES;
  block->shared_bytes = kernel->shared_bytes;
  block->order = emu_on_block_begin(block->serial, block->thread_count);
  block->priority = emu_random_below(UINT32_MAX);
  /* It falls asleep before it starts, or ahead of one of its first sync writes. */
  if (emu_chance(emu_policy.starve_odds) || (emu_policy.starve_odds && !number && emu_chance(2))) {
    block->writes_until_sleep = emu_random_below(4);
    block->asleep = !block->writes_until_sleep;
  }
  block->ran_at = changed_at = emu_actor.steps;
  add_threads(block, kernel->block);
  kernel->started++;
  resident[resident_count++] = block;
  resident_threads += kernel->threads;
  idle_rounds = 0;
}

/* Why a block starts: to fill the schedule's window, because the others wait, or as the last thing
 * to try before they are called hung. */
typedef enum { FOR_WINDOW, FOR_WAITERS, AGAINST_HANG } admission;

static bool is_within(const emu_kernel *kernel, uint32_t blocks, uint32_t threads) {
  return resident_count < blocks && resident_threads + kernel->threads <= threads;
}

/* The window may be wider than a device of few multiprocessors, which only adds schedules. */
static bool has_room(emu_task *task, admission reason) {
  const emu_kernel *kernel = &task->kernel;
  const uint64_t running = kernel->started - kernel->finished;
  if (kernel->started == kernel->blocks)
    return false;
  if (!kernel->is_cooperative) {
    if (running >= (uint64_t)emu_device.processors * kernel->occupancy &&
        (emu_policy.backwards || (reason != FOR_WINDOW && running >= emu_most_resident(task))))
      return false;
    if (reason != AGAINST_HANG)
      return is_within(kernel,
                       reason == FOR_WINDOW ? emu_policy.window + kernel_count - 1 : USUAL_BLOCKS,
                       USUAL_THREADS);
  }
  return is_within(kernel, MOST_BLOCKS, MOST_THREADS) ||
         (!kernel->frontend->has_stacks && kernel->blocks <= emu_most_resident(task) &&
          is_within(kernel, DEVICE_BLOCKS, DEVICE_THREADS));
}

/* Starts one more block, if there is room. */
static bool admit(admission reason) {
  const uint32_t first = kernel_count > 1 ? emu_random_below(kernel_count) : 0;
  for (uint32_t i = 0; i < kernel_count; i++) {
    emu_task *task = kernels[(first + i) % kernel_count];
    if (has_room(task, reason)) {
      add_block(task);
      return true;
    }
  }
  return false;
}

static bool admit_most(void) {
  const uint32_t before = resident_count;
  while (admit(AGAINST_HANG)) {
  }
  return resident_count > before;
}

/* Each arrival at a grid's barrier wakes all that spin there. Among many blocks, a policy that
 * favours some would spend its time on those. */
static emu_block *longest_waiting(emu_block *const *blocks, uint32_t count) {
  emu_block *found = blocks[0];
  for (uint32_t i = 1; i < count; i++)
    found = blocks[i]->ran_at < found->ran_at ? blocks[i] : found;
  return found;
}

/* A block that spun is stuck until the next sync write. NULL if every block is stuck. */
static emu_block *choose_block(void) {
  emu_block *awake[DEVICE_BLOCKS], *sleeper = NULL;
  uint32_t count = 0, best = 0;
  for (uint32_t i = 0; i < resident_count; i++) {
    emu_block *block = resident[i];
    if (emu_actor.steps - block->ran_at > OVERDUE_STEPS)
      return block;
    if (block->asleep)
      sleeper = sleeper ? sleeper : block;
    else if (!block->spun || block->stuck_at != wakeups) {
      awake[count] = block;
      best = block->priority > awake[best]->priority ? count : best;
      count++;
    }
  }
  if (!count)
    return sleeper;
  if (resident_count > 2 * USUAL_BLOCKS)
    return longest_waiting(awake, count);
  if (emu_policy.blocks == EMU_BY_PRIORITY) {
    if (emu_chance(8))
      awake[best]->priority = emu_random_below(awake[best]->priority / 2 + 1);
    return awake[best];
  }
  return awake[emu_policy.blocks == EMU_ANY    ? emu_random_below(count)
               : emu_policy.blocks == EMU_LAST ? count - 1
                                               : 0];
}

static void give_turn(emu_block *block) {
  emu_actor.task = block->task;
  emu_actor.site_base = block->task->kernel.site_base;
  emu_on_turn(block->order);
  block->spun = block->asleep = block->completed_phase = false;
  emu_run_turn(block);
  block->spun &= !block->completed_phase;
  block->begun = true;
  block->stuck_at = wakeups;
  block->ran_at = emu_actor.steps += TURN_STEPS;
}

/* True if it was its kernel's last. */
static bool retire(emu_block *block) {
  block->task->kernel.frontend->end_block(block);
  emu_free_mbarriers(block);
  emu_free_copies(block);
  emu_on_block_end(block->order);
  uint32_t at = 0;
  while (resident[at] != block)
    at++;
  memmove(&resident[at], &resident[at + 1], (--resident_count - at) * sizeof(emu_block *));
  resident_threads -= block->thread_count;
  block->next_idle = idle;
  idle = block;
  changed_at = emu_actor.steps;
  idle_rounds = 0;
  if (++block->task->kernel.finished < block->task->kernel.blocks)
    return false;
  for (at = 0; kernels[at] != block->task;)
    at++;
  kernels[at] = kernels[--kernel_count];
  emu_on_kernel_end(block->task);
  return true;
}

/* Ends a kernel where it stands: its resident blocks leave, and no more of them start. */
static emu_task *abandon(emu_task *task) {
  task->kernel.blocks = task->kernel.started;
  for (uint32_t i = resident_count; i-- > 0;)
    if (resident[i]->task == task)
      retire(resident[i]);
  emu_note_progress();
  return task;
}

emu_task *emu_kernels_run(bool more) {
  enum { ROUNDS_BEFORE_MOST = 512 };
  changed_at = emu_actor.steps;
  for (;;) {
    while (admit(FOR_WINDOW)) {
    }
    const bool overdue = emu_actor.steps - changed_at > OVERDUE_STEPS;
    emu_block *block = choose_block();
    if (more && (overdue || !block))
      return NULL;
    if (overdue || (!block && ++idle_rounds % 2 == 0))
      admit(FOR_WAITERS);
    if (!block) {
      if (idle_rounds == ROUNDS_BEFORE_MOST)
        admit_most();
      wakeups++;
      continue;
    }
    give_turn(block);
    if (block->trapped)
      return abandon(block->task);
    if (!block->live) {
      if (retire(block))
        return block->task;
    } else if (!emu_unpark(block)) {
      emu_report_deadlock(block);
      return abandon(block->task);
    } else if (emu_is_livelocked(resident, resident_count, block)) {
      if (more) {
        emu_note_progress();
        return NULL;
      }
      if (!admit_most()) {
        emu_report_livelock(resident, resident_count);
        return abandon(resident[0]->task);
      }
    }
  }
}
