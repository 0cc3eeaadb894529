#include "emu/core/threads.h"

#include "emu/common/sink.h"
#include "emu/core/warps.h"

static struct {
  uint64_t began, ends, slice_ends; /* in steps */
  int32_t granted;                  /* steps_left, when they were last counted */
} turn;
static uint64_t cycles;

static uint32_t around(uint32_t mean) {
  return emu_policy.plain ? mean : 1 + emu_random_below(2 * mean);
}

static void count_steps(void) {
  emu_actor.steps += (uint64_t)(turn.granted - emu_running.steps_left);
  turn.granted = emu_running.steps_left;
}

static void grant_steps(void) {
  if (emu_actor.steps >= turn.slice_ends)
    turn.slice_ends = emu_actor.steps + around(emu_policy.slice);
  emu_running.steps_left = turn.granted =
      emu_progress.watching ? 0 : (int32_t)(turn.slice_ends - emu_actor.steps);
}

void emu_run_turn(emu_block *block) {
  emu_running.block = block;
  emu_running.turn_is_over = false;
  turn.began = turn.slice_ends = emu_actor.steps;
  turn.ends = emu_actor.steps + around(emu_policy.turn);
  grant_steps();
  block->task->kernel.frontend->run_turn(block);
  count_steps();
  emu_config.work->steps_since_exit += emu_actor.steps - turn.began;
  emu_running.thread = NULL;
  emu_actor.thread = 0;
  emu_running.steps_left = 0;
}

bool emu_unpark(emu_block *block) {
  enum { PATIENCE = 256 };
  uint32_t ready = 0;
  for (uint32_t i = 0; i < block->warp_count; i++)
    ready |= block->warps[i].ready;
  if (ready)
    return true;
  for (uint32_t i = 0; i < block->warp_count; i++) {
    emu_warp *warp = &block->warps[i];
    warp->ready = warp->parked;
    warp->parked = 0;
    /* The parked lanes may be waiting for the very lanes that wait for them to catch up. */
    if (warp->converging && (++warp->patience > PATIENCE || emu_config.strict))
      emu_converge(warp, true);
    block->ready_warps |= (uint32_t)(warp->ready || warp->converging) << i;
  }
  return block->ready_warps != 0;
}

emu_warp *emu_switch_warp(void) {
  emu_block *block = emu_running.block;
  for (emu_warp *warp = block->warp;;
       warp = &block->warps[emu_choose(block->ready_warps, emu_policy.warps)]) {
    if (!warp->ready && warp->converging && !warp->parked)
      emu_converge(warp, false);
    if (warp->ready)
      return block->warp = warp;
    block->ready_warps &= ~(1U << warp->index);
    if (!block->ready_warps)
      return NULL;
  }
}

static void stop_at(emu_site site, bool park) {
  emu_warp *warp = emu_running.block->warp;
  EMU_EACH_LANE (lane, emu_running.lanes) {
    warp->lanes[lane].site = site;
  }
  if (park)
    emu_park(warp, emu_running.lanes);
}

/* Parking is what makes every policy fair: the ready threads run out in the end. */
static void preempt(emu_site site) {
  emu_block *block = emu_running.block;
  stop_at(site, emu_policy.plain || emu_chance(4));
  if (emu_policy.warps == EMU_ANY && emu_chance(2))
    block->warp = &block->warps[emu_choose(block->ready_warps, EMU_ANY)];
}

static emu_cycle_search *search_of(uint32_t lane) {
  return &emu_running.block->searches[emu_running.block->warp->index * EMU_LANES + lane];
}

bool emu_end_of_slice(emu_site site, uintptr_t address) {
  count_steps();
  EMU_EACH_LANE (lane, emu_progress.watching ? emu_running.lanes : 0) {
    emu_watch_step(search_of(lane), emu_running.block->warp->lanes[lane].id, site, address);
  }
  const bool slice_is_over = emu_actor.steps >= turn.slice_ends;
  grant_steps();
  if (slice_is_over) {
    emu_running.turn_is_over = emu_actor.steps >= turn.ends;
    preempt(site);
  }
  return slice_is_over;
}

void emu_spin(emu_site site) {
  emu_running.block->spun = true;
  EMU_EACH_LANE (lane, emu_running.lanes) {
    emu_watch_spin(search_of(lane));
  }
  stop_at(site, true);
}

bool emu_may_preempt(emu_site site, bool global, bool writes) {
  enum { SWAP_BYTES_PER_STEP = 256 };
  emu_block *block = emu_running.block;
  if (global && writes && block->writes_until_sleep && --block->writes_until_sleep == 0)
    block->asleep = emu_running.turn_is_over = true;
  else if (!emu_chance(emu_policy.switch_odds))
    return false;
  else if (global) {
    /* Switching blocks may mean swapping their shared memory, which must not outweigh the work. */
    count_steps();
    emu_running.turn_is_over =
        emu_actor.steps - turn.began >= block->shared_bytes / SWAP_BYTES_PER_STEP
            ? emu_chance(block->thread_count > 1 ? 2 : 1)
            : emu_chance(8);
  }
  preempt(site);
  return true;
}

void emu_trap(void) { emu_running.block->trapped = emu_running.turn_is_over = true; }

/* A loop that reads the clock may be waiting for it, so the clock runs fast. But cuda::barrier
 * reads it only to choose how long to sleep, and must still be found to hang. */
uint64_t emu_read_clock(void) {
  enum { CYCLES_PER_READ = 1000 };
  if (!emu_running.thread || !emu_running.thread->awaits_phase)
    emu_note_progress();
  return cycles += CYCLES_PER_READ;
}

void emu_reset_clock(void) { cycles = 0; }
