#include "emu/runtime/threads.h"

#include "emu/runtime/fibers.h"
#include "emu/runtime/policy.h"
#include "emu/runtime/progress.h"
#include "emu/runtime/stale.h"
#include "emu/runtime/sync.h"

#include <alloca.h>

wc_machine wc_emu;
wc_indices wc_emu_here;

static void *scheduler;
static struct {
  uint64_t began, ends; /* in steps */
  uint64_t slice_ends;
  int32_t granted; /* fuel */
  bool over;
} turn;

static uint32_t around(uint32_t mean) {
  return wc_policy.plain ? mean : 1 + wc_random_below(2 * mean);
}

static void count_steps(void) {
  wc_emu.steps += (uint64_t)(turn.granted - wc_emu.fuel);
  turn.granted = wc_emu.fuel;
}

static void refuel(void) {
  if (wc_emu.steps >= turn.slice_ends)
    turn.slice_ends = wc_emu.steps + around(wc_policy.slice);
  wc_emu.fuel = turn.granted = wc_emu.watching ? 0 : (int32_t)(turn.slice_ends - wc_emu.steps);
}

static wc_warp *next_warp(wc_block *block) {
  for (wc_warp *warp = block->warp;;
       warp = &block->warps[wc_choose(block->ready_warps, wc_policy.warps)]) {
    if (!warp->ready && warp->converging && !warp->parked)
      wc_converge(warp, false);
    if (warp->ready)
      return block->warp = warp;
    block->ready_warps &= ~(1U << (warp - block->warps));
    if (!block->ready_warps)
      return NULL;
  }
}

/* A warp runs for as long as it can, which also lets it get as far ahead as it can. */
WC_HOT wc_thread *next_thread(wc_block *block) {
  wc_warp *warp = block->warp;
  if (WC_RARE(turn.over) || (WC_RARE(!warp->ready) && !(warp = next_warp(block))))
    return NULL;
  return &warp->lanes[wc_choose(warp->ready, wc_policy.lanes)];
}

static void run_fiber(wc_transfer from);

WC_HOT void enter(wc_thread *thread) {
  wc_emu.thread = thread;
  wc_emu.stack = (uintptr_t)thread->fiber->stack;
  for (size_t i = 0; i < 3; i++)
    wc_emu_here.thread[i] = thread->index[i];
  wc_emu_here.rank = wc_rank(thread->who);
}

WC_HOT void hand_over(void **save, wc_thread *next) {
  if (WC_RARE(!next)) {
    wc_switch(save, scheduler);
    return;
  }
  if (!next->fiber)
    next->fiber = wc_fiber_take(run_fiber);
  enter(next);
  wc_switch(save, next->fiber->context);
}

static __attribute__((noinline)) void run_body(const wc_task *task) {
  enum { CLOSURE_ALIGNMENT_BITS = 128 * 8 };
  void *closure = __builtin_alloca_with_align(task->data_bytes, CLOSURE_ALIGNMENT_BITS);
  task->kernel.body(memcpy(closure, task->data, task->data_bytes));
}

/* A thread that never waits leaves its fiber to the next one. */
static void run_fiber(wc_transfer from) {
  *(void **)from.data = from.context;
  for (;;) {
    wc_thread *self = wc_emu.thread;
    wc_fiber *fiber = self->fiber;
    fiber->heard.who = 0;
    fiber->poll.address = 0;
    fiber->poll.age = 0;
    run_body(wc_emu.task);
    if (wc_emu.unsettled)
      wc_settle();
    if (fiber->stale.address)
      wc_report_stale(self);
    wc_note_progress();
    wc_leave_block();
    self->fiber = NULL;
    wc_thread *next = next_thread(wc_emu.block);
    if (next && !next->fiber) {
      next->fiber = fiber;
      enter(next);
    } else {
      wc_fiber_give_back(fiber);
      hand_over(&fiber->context, next);
    }
  }
}

uint64_t wc_suspend(void) {
  wc_thread *self = wc_emu.thread, *next = next_thread(wc_emu.block);
  if (next != self)
    hand_over(&self->fiber->context, next);
  return self->value;
}

void wc_run_turn(wc_block *block) {
  turn.over = false;
  turn.began = turn.slice_ends = wc_emu.steps;
  turn.ends = wc_emu.steps + around(wc_policy.turn);
  refuel();
  wc_thread *first = next_thread(block);
  if (first)
    hand_over(&scheduler, first);
  count_steps();
  wc_emu.thread = NULL;
  wc_emu.fuel = 0;
}

bool wc_unpark(wc_block *block) {
  enum { PATIENCE = 256 };
  uint32_t ready = 0;
  for (uint32_t i = 0; i < block->warp_count; i++)
    ready |= block->warps[i].ready;
  if (ready)
    return true;
  for (uint32_t i = 0; i < block->warp_count; i++) {
    wc_warp *warp = &block->warps[i];
    warp->ready = warp->parked;
    warp->parked = 0;
    /* The parked lanes may be waiting for the very lanes that wait for them to catch up. */
    if (warp->converging && (++warp->patience > PATIENCE || wc_emu.config.strict))
      wc_converge(warp, true);
    block->ready_warps |= (uint32_t)(warp->ready || warp->converging) << i;
  }
  return block->ready_warps != 0;
}

static void park(void) {
  wc_warp *warp = wc_emu.block->warp;
  warp->ready &= ~wc_lane_bit(wc_emu.thread);
  warp->parked |= wc_lane_bit(wc_emu.thread);
}

/* Parking is what makes every policy fair: the ready threads run out in the end. */
static void preempt(const void *pc) {
  wc_block *block = wc_emu.block;
  wc_emu.thread->pc = pc;
  if (wc_policy.plain || wc_chance(4))
    park();
  if (wc_policy.warps == WC_ANY && wc_chance(2))
    block->warp = &block->warps[wc_choose(block->ready_warps, WC_ANY)];
  wc_suspend();
}

void wc_spin(const void *pc) {
  wc_emu.thread->pc = pc;
  wc_emu.block->spun = true;
  wc_watch_spin();
  park();
  wc_suspend();
}

void wc_before_signal(const void *pc, bool global, bool writes) {
  enum { SWAP_BYTES_PER_STEP = 256 };
  wc_block *block = wc_emu.block;
  if (global && writes && block->writes_until_sleep && --block->writes_until_sleep == 0)
    block->asleep = turn.over = true;
  else if (!wc_chance(wc_policy.switch_odds))
    return;
  else if (global) {
    /* Swapping shared memory must not come to outweigh the work. */
    count_steps();
    turn.over = wc_emu.steps - turn.began >= block->shared_bytes / SWAP_BYTES_PER_STEP
                    ? wc_chance(block->thread_count > 1 ? 2 : 1)
                    : wc_chance(8);
  }
  preempt(pc);
}

void wc_settle(void) {
  wc_emu.unsettled = false;
  wc_end_stale_read();
  wc_settle_store();
}

void wc_tick(const void *pc, uintptr_t address) {
  count_steps();
  if (wc_emu.watching)
    wc_watch_step(pc, address);
  const bool slice_over = wc_emu.steps >= turn.slice_ends;
  refuel();
  if (slice_over) {
    turn.over = wc_emu.steps >= turn.ends;
    preempt(pc);
  }
}
