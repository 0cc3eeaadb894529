#include "emu/runtime/blocks.h"

#include "emu/runtime/findings.h"
#include "emu/runtime/order.h"
#include "emu/runtime/policy.h"
#include "emu/runtime/progress.h"
#include "emu/runtime/shared.h"
#include "emu/runtime/sync.h"
#include "emu/runtime/threads.h"

#include <string.h>

enum {
  /* Both are at least what the multiprocessors are said to hold. */
  USUAL_BLOCKS = 64,
  USUAL_THREADS = 16384,
  /* Tried before blocks that wait for each other are called hung. Each stack takes two of the
   * 65,530 mappings that Linux gives a process. */
  MOST_BLOCKS = 1024,
  MOST_THREADS = 24576,
  H100_PROCESSORS = 132,
  TURN_STEPS = 64,        /* what a turn counts as, besides its own steps */
  OVERDUE_STEPS = 1 << 21 /* no block waits longer for a turn, whatever the policy */
};

static wc_task *kernels[WC_QUEUES];
static uint32_t kernel_count;
static wc_block *resident[MOST_BLOCKS]; /* oldest first */
static uint32_t resident_count, resident_threads;
static wc_block *idle;
static uint64_t changed_at;  /* the step at which a block last came or went */
static uint32_t idle_rounds; /* in which every block spun, since then */

uint32_t wc_occupancy(uint32_t threads, size_t shared_bytes) {
  const uint32_t by_threads = WC_PROCESSOR_THREADS / ((threads + WC_LANES - 1) & ~(WC_LANES - 1U));
  const uint32_t by_shared = (uint32_t)(WC_PROCESSOR_SHARED / (shared_bytes + WC_RESERVED_SHARED));
  const uint32_t blocks = by_threads < by_shared ? by_threads : by_shared;
  return blocks < WC_PROCESSOR_BLOCKS ? blocks : WC_PROCESSOR_BLOCKS;
}

uint32_t wc_kernels_running(void) { return kernel_count; }

void wc_kernel_start(wc_task *task, bool follows_all) {
  if (!kernel_count)
    wc_renew_order();
  task->kernel.settled = follows_all ? wc_newest_thread() : 0;
  kernels[kernel_count++] = task;
  wc_note_progress();
}

static void add_threads(wc_block *block, const uint32_t size[3]) {
  wc_thread *thread = block->threads;
  wc_who who = block->serial << WC_RANK_BITS;
  memset(thread, 0, block->thread_count * sizeof *thread);
  for (uint32_t z = 0; z < size[2]; z++)
    for (uint32_t y = 0; y < size[1]; y++)
      for (uint32_t x = 0; x < size[0]; x++, thread++) {
        thread->who = who++;
        thread->index[0] = (uint16_t)x;
        thread->index[1] = (uint16_t)y;
        thread->index[2] = (uint16_t)z;
      }
  for (uint32_t i = 0; i < block->warp_count; i++) {
    const uint32_t rest = block->thread_count - i * WC_LANES;
    const uint32_t lanes = rest < WC_LANES ? (1U << rest) - 1 : ~0U;
    block->warps[i] = (wc_warp){.live = lanes,
                                .ready = lanes,
                                .clocks = block->warps[i].clocks,
                                .lanes = &block->threads[(size_t)i * WC_LANES]};
    block->ready_warps |= 1U << i;
  }
  block->warp = &block->warps[wc_choose(block->ready_warps, wc_policy.warps)];
}

static void add_block(wc_task *task) {
  wc_kernel *kernel = &task->kernel;
  const uint32_t *grid = kernel->shape.grid;
  const uint64_t number =
      wc_policy.backwards ? kernel->blocks - 1 - kernel->started : kernel->started;
  wc_block *block = idle ? idle : wc_emu_zalloc(1, sizeof *block);
  idle = block->next_idle;
  memset(block, 0, offsetof(wc_block, warps));
  block->task = task;
  block->index[0] = (uint32_t)(number % grid[0]);
  block->index[1] = (uint32_t)(number / grid[0] % grid[1]);
  block->index[2] = (uint32_t)(number / grid[0] / grid[1]);
  block->serial = wc_new_serial(task, block->index);
  block->live = block->thread_count = kernel->threads;
  block->warp_count = (kernel->threads + WC_LANES - 1) / WC_LANES;
  block->priority = wc_random_below(UINT32_MAX);
  /* It falls asleep before it starts, or ahead of one of its first signals. */
  if (wc_chance(wc_policy.starve_odds) || (wc_policy.starve_odds && !number && wc_chance(2))) {
    block->writes_until_sleep = wc_random_below(4);
    block->asleep = !block->writes_until_sleep;
  }
  block->ran_at = changed_at = wc_emu.steps;
  add_threads(block, kernel->shape.block);
  kernel->started++;
  resident[resident_count++] = block;
  resident_threads += kernel->threads;
  idle_rounds = 0;
  wc_note_progress();
}

static bool has_room(const wc_kernel *kernel, uint32_t blocks, uint32_t threads) {
  if (wc_policy.backwards &&
      kernel->started - kernel->finished >=
          (uint64_t)WC_PROCESSORS * wc_occupancy(kernel->threads, kernel->shape.shared_bytes))
    return false;
  return kernel->started < kernel->blocks && resident_count < blocks &&
         resident_threads + kernel->threads <= threads;
}

/* Starts one more block, if that stays within these totals. */
static bool admit(uint32_t blocks, uint32_t threads) {
  const uint32_t first = kernel_count > 1 ? wc_random_below(kernel_count) : 0;
  for (uint32_t i = 0; i < kernel_count; i++) {
    wc_task *task = kernels[(first + i) % kernel_count];
    if (has_room(&task->kernel, blocks, threads)) {
      add_block(task);
      return true;
    }
  }
  return false;
}

static bool admit_most(void) {
  const uint32_t before = resident_count;
  while (admit(MOST_BLOCKS, MOST_THREADS)) {
  }
  return resident_count > before;
}

/* A block that spun is stuck until the next signal. NULL if every block is stuck. */
static wc_block *choose_block(void) {
  wc_block *awake[MOST_BLOCKS], *sleeper = NULL;
  uint32_t count = 0, best = 0;
  for (uint32_t i = 0; i < resident_count; i++) {
    wc_block *block = resident[i];
    if (wc_emu.steps - block->ran_at > OVERDUE_STEPS)
      return block;
    if (block->asleep)
      sleeper = sleeper ? sleeper : block;
    else if (!block->spun || block->stuck_at != wc_emu.signals) {
      awake[count] = block;
      best = block->priority > awake[best]->priority ? count : best;
      count++;
    }
  }
  if (!count)
    return sleeper;
  if (wc_policy.blocks == WC_BY_PRIORITY) {
    if (wc_chance(8))
      awake[best]->priority = wc_random_below(awake[best]->priority / 2 + 1);
    return awake[best];
  }
  return awake[wc_policy.blocks == WC_ANY    ? wc_random_below(count)
               : wc_policy.blocks == WC_LAST ? count - 1
                                             : 0];
}

static void give_turn(wc_block *block) {
  const wc_emu_shape *shape = &block->task->kernel.shape;
  wc_emu.block = block;
  wc_emu.task = block->task;
  wc_emu.settled = block->task->kernel.settled;
  memcpy(wc_emu_here.block, block->index, sizeof block->index);
  memcpy(wc_emu_here.block_size, shape->block, sizeof shape->block);
  memcpy(wc_emu_here.grid_size, shape->grid, sizeof shape->grid);
  if (block->begun)
    wc_shared_enter(block);
  else
    wc_shared_begin(block);
  block->begun = true;
  block->spun = block->asleep = false;
  wc_run_turn(block);
  wc_shared_leave(block);
  block->stuck_at = wc_emu.signals;
  block->ran_at = wc_emu.steps += TURN_STEPS;
}

/* True if it was its kernel's last. */
static bool retire(wc_block *block) {
  wc_shared_end(block);
  uint32_t at = 0;
  while (resident[at] != block)
    at++;
  memmove(&resident[at], &resident[at + 1], (--resident_count - at) * sizeof(wc_block *));
  resident_threads -= block->thread_count;
  block->next_idle = idle;
  idle = block;
  changed_at = wc_emu.steps;
  idle_rounds = 0;
  if (++block->task->kernel.finished < block->task->kernel.blocks)
    return false;
  for (at = 0; kernels[at] != block->task;)
    at++;
  kernels[at] = kernels[--kernel_count];
  return true;
}

static _Noreturn void report_livelock(void) {
  const wc_kernel *kernel = &resident[0]->task->kernel;
  wc_finding finding = wc_finding_of(WC_FAULT_HANG, "livelock: every thread that can run loops "
                                                    "without changing memory");
  if (kernel->started < kernel->blocks && wc_policy.backwards)
    finding = wc_finding_of(WC_FAULT_BLOCK_ORDER,
                            "blocks wait for earlier ones, which CUDA need not start first");
  else if (kernel->started < kernel->blocks &&
           kernel->blocks <=
               (uint64_t)H100_PROCESSORS * wc_occupancy(kernel->threads, resident[0]->shared_bytes))
    wc_report_unsupported(resident[0]->task->pc,
                          "room for more than 24,576 threads or 1,024 blocks that wait at once");
  for (uint32_t i = 0; i < resident_count; i++)
    wc_add_waits(&finding, resident[i]);
  wc_report(&finding);
}

wc_task *wc_kernels_run(bool more) {
  enum { ROUNDS_BEFORE_MOST = 512 };
  changed_at = wc_emu.steps;
  for (;;) {
    while (admit(wc_policy.window + kernel_count - 1, USUAL_THREADS)) {
    }
    const bool overdue = wc_emu.steps - changed_at > OVERDUE_STEPS;
    wc_block *block = choose_block();
    if (more && (overdue || !block))
      return NULL;
    if (overdue || (!block && ++idle_rounds % 2 == 0))
      admit(USUAL_BLOCKS, USUAL_THREADS);
    if (!block) {
      if (idle_rounds == ROUNDS_BEFORE_MOST)
        admit_most();
      wc_emu.signals++;
      continue;
    }
    give_turn(block);
    if (!block->live) {
      if (retire(block))
        return block->task;
    } else if (!wc_unpark(block))
      wc_report_deadlock(block);
    else if (wc_is_livelocked(resident, resident_count, block)) {
      if (more) {
        wc_note_progress();
        return NULL;
      }
      if (!admit_most())
        report_livelock();
    }
  }
}
