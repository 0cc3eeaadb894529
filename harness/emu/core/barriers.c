#include "emu/core/barriers.h"

#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/common/sink.h"
#include "emu/core/policy.h"
#include "emu/core/stale.h"
#include "emu/core/warps.h"

static void release(emu_block *block) {
  emu_on_barrier();
  for (uint32_t i = 0; i < block->thread_count; i++)
    block->threads[i].value = block->barrier.count;
  block->barrier.arrived = block->barrier.count = 0;
  for (uint32_t i = 0; i < block->warp_count; i++) {
    block->warps[i].ready = block->warps[i].live;
    block->ready_warps |= (uint32_t)(block->warps[i].live != 0) << i;
  }
  block->warp = &block->warps[emu_choose(block->ready_warps, emu_policy.warps)];
}

void emu_report_divergence(emu_site site, const emu_thread *other, uint32_t more) {
  wc_finding finding =
      emu_finding_of(WC_FAULT_DIVERGENT_BARRIER, "threads of one block wait at different barriers");
  emu_add_site(&finding, emu_actor.thread, site, "arrives at this barrier");
  emu_add_site(&finding, other->id, other->site, "waits at this one (%u more)", more);
  emu_report(&finding);
}

void emu_arrive_at_barrier(emu_site site, uint64_t key, uint32_t votes) {
  emu_block *block = emu_running.block;
  if (!block->barrier.arrived) {
    block->barrier.key = key;
    block->barrier.first = emu_running.thread;
  } else if (EMU_RARE(block->barrier.key != key))
    emu_report_divergence(site, block->barrier.first, block->barrier.arrived - 1);
  EMU_EACH_LANE (lane, emu_running.lanes) {
    block->warp->lanes[lane].site = site;
    block->barrier.arrived++;
  }
  block->barrier.count += votes;
  block->warp->ready &= ~emu_running.lanes;
  if (block->barrier.arrived == block->live)
    release(block);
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
  if (block->live && block->barrier.arrived == block->live)
    release(block);
}
