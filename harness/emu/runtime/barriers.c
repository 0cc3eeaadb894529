/* Block barriers, and reports on threads that wait. */
#include "emu/runtime/findings.h"
#include "emu/runtime/order.h"
#include "emu/runtime/policy.h"
#include "emu/runtime/sync.h"
#include "emu/runtime/threads.h"

static void release(wc_block *block) {
  block->synced = wc_advance();
  for (wc_thread *thread = block->threads; thread < block->threads + block->thread_count;
       thread++) {
    thread->value = block->barrier.count;
    thread->acquired = block->barrier.acquired;
  }
  block->barrier.arrived = block->barrier.count = 0;
  for (uint32_t i = 0; i < block->warp_count; i++) {
    block->warps[i].ready = block->warps[i].live;
    block->ready_warps |= (uint32_t)(block->warps[i].live != 0) << i;
  }
  block->warp = &block->warps[wc_choose(block->ready_warps, wc_policy.warps)];
}

static _Noreturn void report_divergence(const wc_block *block, const void *pc) {
  wc_finding finding =
      wc_finding_of(WC_FAULT_DIVERGENT_BARRIER, "threads of one block wait at different barriers");
  wc_add_site(&finding, wc_running(), pc, "arrives at this barrier");
  wc_add_site(&finding, block->barrier.first->who, block->barrier.first->pc,
              "waits at this one (%u more)", block->barrier.arrived - 1);
  wc_report(&finding);
}

uint64_t wc_emu_barrier(int line, int predicate) {
  if (WC_RARE(!wc_emu.thread))
    wc_report_unsupported(WC_CALLER(), "barriers in host code");
  wc_step(WC_CALLER(), 0);
  wc_thread *self = wc_emu.thread;
  wc_block *block = wc_emu.block;
  if (!block->barrier.arrived) {
    block->barrier.line = line;
    block->barrier.first = self;
  } else if (WC_RARE(block->barrier.line != line))
    report_divergence(block, WC_CALLER());
  self->pc = WC_CALLER();
  block->barrier.count += predicate != 0;
  block->barrier.acquired = wc_later(block->barrier.acquired, self->acquired);
  block->warp->ready &= ~wc_lane_bit(self);
  if (++block->barrier.arrived == block->live)
    release(block);
  return wc_suspend();
}

void wc_leave_block(void) {
  wc_block *block = wc_emu.block;
  wc_warp *warp = block->warp;
  warp->live &= ~wc_lane_bit(wc_emu.thread);
  warp->ready &= warp->live;
  block->barrier.acquired = wc_later(block->barrier.acquired, wc_emu.thread->acquired);
  if (warp->collecting)
    wc_recheck_collectives(warp);
  if (--block->live && block->barrier.arrived == block->live)
    release(block);
}

static void add_wait(wc_finding *finding, wc_block *block, const wc_thread *thread, uint32_t more) {
  const wc_warp *warp = wc_warp_of(block, thread);
  const uint32_t lane = wc_lane_bit(thread);
  if (warp->collecting & lane)
    wc_add_site(finding, thread->who, thread->pc,
                "waits in a warp intrinsic with mask 0x%08x (%u more)", thread->mask, more);
  else if ((warp->ready | warp->parked | warp->converging) & lane)
    wc_add_site(finding, thread->who, thread->pc, "loops here (%u more)", more);
  else
    wc_add_site(finding, thread->who, thread->pc, "waits at __syncthreads (%u more)", more);
}

static bool wait_alike(const wc_thread *a, const wc_thread *b) {
  return a->fiber && b->fiber && a->pc == b->pc;
}

void wc_add_waits(wc_finding *finding, wc_block *block) {
  const wc_thread *end = block->threads + block->thread_count;
  for (const wc_thread *thread = block->threads; thread < end; thread++) {
    const wc_thread *first = block->threads;
    while (first < thread && !wait_alike(first, thread))
      first++;
    if (!thread->fiber || first < thread)
      continue;
    uint32_t more = 0;
    for (const wc_thread *other = thread + 1; other < end; other++)
      more += wait_alike(thread, other);
    add_wait(finding, block, thread, more);
  }
}

/* A barrier alone cannot deadlock, so some mask names a lane that waits elsewhere. */
void wc_report_deadlock(wc_block *block) {
  wc_finding finding =
      wc_finding_of(WC_FAULT_WRONG_MASK, "deadlock: a warp intrinsic's mask names lanes that wait "
                                         "elsewhere or with another mask");
  wc_add_waits(&finding, block);
  wc_report(&finding);
}
