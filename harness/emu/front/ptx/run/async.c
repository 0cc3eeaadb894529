/* Mbarriers and asynchronous copies. The core keeps their state; this reads the operands. */
#include "emu/common/findings.h"
#include "emu/core/mbarriers.h"
#include "emu/front/ptx/run/access.h"

static bool locate_mbarrier(const ptx_group *group, uint32_t lane, uint32_t source, ptx_space space,
                            emu_mem_op *op) {
  *op = (emu_mem_op){.address = ptx_address_in(group, lane, source, space),
                     .bytes = sizeof(uint64_t),
                     .flags = EMU_WRITES};
  if (ptx_locate_range(group, lane, PTX_SHARED, sizeof(uint64_t), op))
    return true;
  emu_trap();
  return false;
}

static uint64_t arrive(const ptx_mbarrier_op *how, emu_mbarrier *barrier, uint32_t number) {
  if (how->expects_bytes)
    emu_mbarrier_expect_bytes(barrier, number);
  return emu_mbarrier_arrive(barrier,
                             (emu_mbarrier_arrival){.count = how->expects_bytes ? 1 : number,
                                                    .order = how->relaxed ? 0 : EMU_RELEASE,
                                                    .drops = how->action == PTX_MBARRIER_DROP,
                                                    .no_complete = how->no_complete});
}

/* Returns the instruction's result, if it has one. */
static uint64_t use_mbarrier(const ptx_mbarrier_op *how, emu_mbarrier *barrier, uint64_t number) {
  switch ((ptx_mbarrier_action)how->action) {
  case PTX_MBARRIER_TEST:
    return emu_mbarrier_test(barrier, how->by_parity ? number & 1 : emu_parity_of_state(number),
                             how->relaxed ? 0 : EMU_ACQUIRE);
  case PTX_MBARRIER_EXPECT:
    emu_mbarrier_expect_bytes(barrier, (uint32_t)number);
    return 0;
  case PTX_MBARRIER_COMPLETE:
    emu_mbarrier_expect_bytes(barrier, -(int64_t)(uint32_t)number);
    return 0;
  case PTX_MBARRIER_TRACK:
  case PTX_MBARRIER_TRACK_EXTRA:
    emu_mbarrier_track_copies(barrier, how->action == PTX_MBARRIER_TRACK_EXTRA);
    return 0;
  default:
    return arrive(how, barrier, (uint32_t)number);
  }
}

static uint64_t run_mbarrier_lane(const ptx_group *group, uint32_t lane) {
  const ptx_mbarrier_op *how = &group->at->mbarrier;
  const uint64_t number = ptx_source(group, group->at->sources - 1U)[lane];
  emu_mem_op op;
  emu_mbarrier *barrier;
  if (how->action == PTX_MBARRIER_PENDING)
    return emu_pending_of_state(number);
  if (!locate_mbarrier(group, lane, 0, how->space, &op))
    return 0;
  if (how->action == PTX_MBARRIER_INIT)
    emu_mbarrier_init(&op, (uint32_t)number);
  else if (how->action == PTX_MBARRIER_INVALIDATE)
    emu_mbarrier_invalidate(&op);
  else if ((barrier = emu_mbarrier_use(&op)))
    return use_mbarrier(how, barrier, number);
  return 0;
}

bool ptx_run_mbarrier(const ptx_group *group) {
  bool in_vain = false;
  EMU_EACH_LANE (lane, group->lanes) {
    const uint64_t result = emu_running.block->trapped ? 0 : run_mbarrier_lane(group, lane);
    if (group->at->destinations)
      ptx_destination(group, 0)[lane] = result;
    in_vain |= group->at->mbarrier.action == PTX_MBARRIER_TEST && !result;
  }
  if (!in_vain)
    return true;
  emu_spin(ptx_site(group));
  ptx_leave_at(group, group->at + 1, group->lanes);
  return false;
}

/* The sources of a copy. Each address takes two. */
enum { TO = 0, FROM = 2, BYTES = 4, SOURCE_LIMIT = 5, MBARRIER = 5 };
enum { BULK_ALIGNMENT = 16 };

static emu_copy_queue queue_of(const ptx_async_copy *copy) {
  return copy->on_mbarrier ? EMU_BULK_ON_MBARRIER : copy->bulk ? EMU_BULK_GROUPS : EMU_ASYNC_GROUPS;
}

static uint32_t source_bytes(const ptx_group *group, uint32_t lane, uint32_t bytes) {
  const ptx_async_copy *copy = &group->at->copy;
  if (copy->bulk)
    return bytes;
  const uint32_t limit = (uint32_t)ptx_source(group, SOURCE_LIMIT)[lane];
  return !copy->may_ignore ? limit : (limit & 1) == copy->negated ? bytes : 0;
}

static bool check_sizes(const ptx_group *group, size_t written, size_t read) {
  if (group->at->copy.bulk && written % BULK_ALIGNMENT)
    emu_report_here(WC_FAULT_MISALIGNED, ptx_site(group), "starts it",
                    "a bulk copy of %zu bytes, which is no multiple of 16", written);
  else if (read > written)
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, ptx_site(group), "starts it",
                    "an asynchronous copy of %zu bytes is given a source of %zu", written, read);
  else
    return true;
  return false;
}

/* False after a report. */
static bool start_copy(const ptx_group *group, uint32_t lane) {
  const ptx_async_copy *copy = &group->at->copy;
  const uint32_t bytes = (uint32_t)ptx_source(group, BYTES)[lane];
  const uint32_t alignment = copy->bulk ? BULK_ALIGNMENT : bytes;
  emu_mem_op to = {.address = ptx_address_in(group, lane, TO, copy->to_space),
                   .bytes = bytes,
                   .flags = EMU_WRITES};
  emu_mem_op from = {.address = ptx_address_in(group, lane, FROM, copy->from_space),
                     .bytes = source_bytes(group, lane, bytes)};
  if (!check_sizes(group, to.bytes, from.bytes) ||
      (to.bytes && !ptx_locate_range(group, lane, copy->to_space, alignment, &to)) ||
      (from.bytes && !ptx_locate_range(group, lane, copy->from_space, alignment, &from)))
    return false;
  const emu_copy_range started = emu_start_copy(queue_of(copy), &to, &from);
  if (!copy->on_mbarrier)
    return true;
  emu_mem_op op;
  emu_mbarrier *barrier =
      locate_mbarrier(group, lane, MBARRIER, PTX_SHARED, &op) ? emu_mbarrier_use(&op) : NULL;
  if (barrier)
    emu_mbarrier_track_bulk_copy(barrier, started, bytes);
  return barrier != NULL;
}

/* Threads would wait for good for a copy that was left out, so a bad one ends the kernel. */
void ptx_run_async_copy(const ptx_group *group) {
  const ptx_async_copy *copy = &group->at->copy;
  EMU_EACH_LANE (lane, group->lanes) {
    ptx_focus(group, lane);
    if (copy->action == PTX_COPY_START && !start_copy(group, lane)) {
      emu_trap();
      return;
    }
    if (copy->action == PTX_COPY_COMMIT || copy->action == PTX_COPY_WAIT_ALL)
      emu_commit_copies(queue_of(copy));
    if (copy->action == PTX_COPY_WAIT || copy->action == PTX_COPY_WAIT_ALL)
      emu_await_copies(queue_of(copy), ptx_source(group, 0)[lane], copy->only_reads);
  }
}
