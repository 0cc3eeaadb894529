#include "emu/core/hangs.h"

#include "emu/common/findings.h"
#include "emu/core/policy.h"
#include "emu/core/residency.h"

#include <inttypes.h>

static const emu_warp *warp_of(const emu_block *block, const emu_thread *thread) {
  return &block->warps[emu_rank(thread->id) / EMU_LANES];
}

static bool has_stopped(const emu_block *block, const emu_thread *thread) {
  return thread->site && warp_of(block, thread)->live & emu_lane_bit(thread);
}

static void add_wait(wc_finding *finding, const emu_block *block, const emu_thread *thread,
                     uint32_t more) {
  const emu_warp *warp = warp_of(block, thread);
  if (warp->collecting & emu_lane_bit(thread))
    emu_add_site(finding, thread->id, thread->site,
                 "waits in a warp intrinsic with mask 0x%08x (%u more)", thread->mask, more);
  else if (thread->awaits_phase && emu_can_run(warp, thread->id % EMU_LANES))
    emu_add_site(finding, thread->id, thread->site, "waits for an mbarrier (%u more)", more);
  else if (emu_can_run(warp, thread->id % EMU_LANES))
    emu_add_site(finding, thread->id, thread->site, "loops here (%u more)", more);
  else if (warp->barrier.number || block->barriers[0].expected != block->warp_count)
    emu_add_site(finding, thread->id, thread->site, "waits at barrier %u (%u more)",
                 warp->barrier.number, more);
  else
    emu_add_site(finding, thread->id, thread->site, "waits at __syncthreads (%u more)", more);
}

static uint32_t count_at(const emu_block *block, emu_site site, uint32_t first, uint32_t end) {
  uint32_t count = 0;
  for (uint32_t i = first; i < end; i++)
    count += block->threads[i].site == site && has_stopped(block, &block->threads[i]);
  return count;
}

/* Adds a site for each place where threads of the block wait or spin. */
static void add_waits(wc_finding *finding, const emu_block *block) {
  for (uint32_t i = 0; i < block->thread_count && finding->site_count < WC_MAX_SITES; i++) {
    const emu_thread *thread = &block->threads[i];
    if (has_stopped(block, thread) && !count_at(block, thread->site, 0, i))
      add_wait(finding, block, thread, count_at(block, thread->site, i + 1, block->thread_count));
  }
}

static wc_finding describe_deadlock(const emu_block *block) {
  for (uint32_t i = 0; i < block->warp_count; i++)
    if (block->warps[i].collecting)
      return emu_finding_of(WC_FAULT_WRONG_MASK, "deadlock: a warp intrinsic's mask names lanes "
                                                 "that wait elsewhere or with another mask");
  EMU_EACH_LANE (number, block->barriers_in_use) {
    const emu_barrier *barrier = &block->barriers[number];
    if (barrier->waiting && barrier->expected != block->warp_count)
      return emu_finding_of(WC_FAULT_HANG,
                            "deadlock: barrier %u expects %u threads, but only %u come", number,
                            barrier->expected * EMU_LANES, barrier->arrivals * EMU_LANES);
  }
  return emu_finding_of(WC_FAULT_DIVERGENT_BARRIER,
                        "threads of one block wait at different barriers");
}

void emu_report_deadlock(const emu_block *block) {
  wc_finding finding = describe_deadlock(block);
  add_waits(&finding, block);
  emu_report(&finding);
}

bool emu_is_livelocked(emu_block *const *blocks, uint32_t count, const emu_block *last) {
  if (!emu_census_is_due(last->spun && count > 1 ? last->shared_bytes : 0))
    return false;
  emu_census census = {0};
  for (uint32_t i = 0; i < count; i++)
    for (const emu_warp *warp = blocks[i]->warps; warp < blocks[i]->warps + blocks[i]->warp_count;
         warp++)
      EMU_EACH_LANE (lane, warp->live) {
        emu_census_add(&census, &blocks[i]->searches[warp->index * EMU_LANES + lane],
                       emu_can_run(warp, lane));
      }
  return emu_census_shows_livelock(&census);
}

void emu_report_livelock(emu_block *const *blocks, uint32_t count) {
  const emu_kernel *kernel = &blocks[0]->task->kernel;
  const uint64_t most = emu_most_resident(blocks[0]->task);
  wc_finding finding = emu_finding_of(WC_FAULT_HANG, "livelock: every thread that can run loops "
                                                     "without changing memory");
  if (kernel->started < kernel->blocks && emu_policy.backwards && !kernel->is_cooperative)
    finding = emu_finding_of(WC_FAULT_BLOCK_ORDER,
                             "blocks wait for earlier ones, which CUDA need not start first");
  else if (kernel->started < kernel->blocks && kernel->started - kernel->finished >= most)
    finding = emu_finding_of(WC_FAULT_HANG,
                             "livelock: every resident block waits, and the rest of the %" PRIu64
                             " cannot start, since %u multiprocessors hold only %" PRIu64,
                             kernel->blocks, kernel->processors, most);
  else if (kernel->started < kernel->blocks && kernel->blocks <= most)
    emu_report_unsupported(blocks[0]->task->site,
                           "room for more than 24,576 threads or 1,024 blocks that wait at once");
  for (uint32_t i = 0; i < count; i++)
    add_waits(&finding, blocks[i]);
  emu_report(&finding);
}
