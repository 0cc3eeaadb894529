#include "emu/core/barriers.h"

#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/common/sink.h"
#include "emu/core/async_copies.h"
#include "emu/core/stale.h"
#include "emu/core/threads.h"
#include "emu/core/warps.h"

/* A warp's lanes have met, so one of them can release and acquire for all. */
static void release_warp(emu_barrier *barrier, emu_warp *warp) {
  emu_thread *running = emu_running.thread;
  emu_focus(warp->lanes);
  emu_order_collective(warp, EMU_SYNCWARP, UINT32_MAX);
  emu_on_arrive(&barrier->clock, EMU_SCOPE_BLOCK, EMU_RELEASE);
  emu_focus(running);
}

static void acquire_warp(const emu_barrier *barrier, emu_warp *warp) {
  emu_thread *running = emu_running.thread;
  emu_focus(warp->lanes);
  emu_on_wait_done(&barrier->clock, EMU_ACQUIRE);
  emu_order_collective(warp, EMU_SYNCWARP, UINT32_MAX);
  emu_focus(running);
}

/* A warp that waits does nothing meanwhile, so its release can be left until now. That shows the
 * usual case, in which the whole block waits and no clock is needed. */
static void order_warps(emu_block *block, emu_barrier *barrier) {
  if (barrier->expected == block->warp_count && !barrier->has_passers) {
    emu_on_barrier();
    return;
  }
  EMU_EACH_LANE (index, barrier->waiting) {
    release_warp(barrier, &block->warps[index]);
  }
  EMU_EACH_LANE (index, barrier->waiting) {
    acquire_warp(barrier, &block->warps[index]);
  }
}

static void try_to_complete(emu_block *block, uint32_t number) {
  emu_barrier *barrier = &block->barriers[number];
  if (barrier->arrivals < barrier->expected &&
      (barrier->expected != block->warp_count || block->live_warps & ~barrier->arrived))
    return;
  order_warps(block, barrier);
  EMU_EACH_LANE (index, barrier->waiting) {
    emu_warp *warp = &block->warps[index];
    EMU_EACH_LANE (lane, warp->barrier.waiting) {
      warp->lanes[lane].value = barrier->votes;
    }
    warp->ready |= warp->barrier.waiting;
    warp->barrier.waiting = 0;
  }
  block->ready_warps |= barrier->waiting;
  block->barriers_in_use &= ~(1U << number);
  if (block->ready_warps)
    block->warp = &block->warps[emu_choose(block->ready_warps, emu_policy.warps)];
}

static void try_to_arrive(emu_block *block, emu_warp *warp) {
  emu_barrier *barrier = &block->barriers[warp->barrier.number];
  if ((warp->barrier.waiting | warp->barrier.passing) != warp->live ||
      barrier->waiting >> warp->index & 1)
    return;
  barrier->arrivals++;
  barrier->arrived |= 1U << warp->index;
  barrier->waiting |= (uint32_t)(warp->barrier.waiting != 0) << warp->index;
  if (EMU_RARE(warp->barrier.passing)) {
    release_warp(barrier, warp);
    barrier->has_passers = true;
    warp->ready |= warp->barrier.passing;
    warp->barrier.passing = 0;
    block->ready_warps |= 1U << warp->index;
  }
  try_to_complete(block, warp->barrier.number);
}

void emu_report_divergence(emu_site site, const emu_thread *other, uint32_t more) {
  wc_finding finding =
      emu_finding_of(WC_FAULT_DIVERGENT_BARRIER, "threads of one block wait at different barriers");
  emu_add_site(&finding, emu_actor.thread, site, "arrives at this barrier");
  emu_add_site(&finding, other->id, other->site, "waits at this one (%u more)", more);
  emu_report(&finding);
}

static void report_counts(emu_site site, emu_arrival arrival, const emu_barrier *barrier) {
  wc_finding finding =
      emu_finding_of(WC_FAULT_DIVERGENT_BARRIER, "threads disagree on how many meet at barrier %u",
                     arrival.number);
  emu_add_site(&finding, emu_actor.thread, site, "expects %u threads", arrival.warps * EMU_LANES);
  emu_add_site(&finding, barrier->first->id, barrier->site, "expects %u",
               barrier->expected * EMU_LANES);
  emu_report(&finding);
}

void emu_arrive_at_barrier(emu_site site, emu_arrival arrival) {
  emu_block *block = emu_running.block;
  emu_warp *warp = block->warp;
  const uint32_t earlier = warp->barrier.waiting | warp->barrier.passing;
  if (EMU_RARE(earlier && warp->barrier.number != arrival.number)) {
    emu_report_divergence(site, &warp->lanes[emu_lowest(earlier)], emu_lane_count(earlier) - 1);
    arrival.number = warp->barrier.number;
  }
  emu_barrier *barrier = &block->barriers[arrival.number];
  if (!(block->barriers_in_use >> arrival.number & 1))
    *barrier = (emu_barrier){.expected = arrival.warps, .first = emu_running.thread, .site = site};
  else if (EMU_RARE(barrier->expected != arrival.warps))
    report_counts(site, arrival, barrier);
  block->barriers_in_use |= 1U << arrival.number;
  EMU_EACH_LANE (lane, emu_running.lanes) {
    warp->lanes[lane].site = site;
    barrier->threads++;
  }
  barrier->votes += arrival.votes;
  warp->barrier.number = arrival.number;
  *(arrival.passes ? &warp->barrier.passing : &warp->barrier.waiting) |= emu_running.lanes;
  warp->ready &= ~emu_running.lanes;
  try_to_arrive(block, warp);
}

void emu_exit(void) {
  emu_block *block = emu_running.block;
  emu_warp *warp = block->warp;
  EMU_EACH_LANE (lane, emu_running.lanes) {
    if (EMU_RARE(warp->lanes[lane].read_stale))
      emu_report_stale(&warp->lanes[lane]);
    block->live--;
  }
  emu_on_thread_end();
  emu_config.work->exits++;
  emu_config.work->steps_since_exit = 0;
  warp->live &= ~emu_running.lanes;
  warp->ready &= warp->live;
  if (warp->collecting)
    emu_recheck_collectives(warp);
  if (warp->live) {
    try_to_arrive(block, warp);
    return;
  }
  block->live_warps &= ~(1U << warp->index);
  EMU_EACH_LANE (number, block->live ? block->barriers_in_use : 0) {
    try_to_complete(block, number);
  }
  if (EMU_RARE(block->copies) && !block->live)
    emu_land_all_copies();
}
