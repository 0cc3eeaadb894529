#include "emu/check/happens_before.h"

#include "emu/check/block_log.h"
#include "emu/common/sink.h"

/* For the latest kernels, by their task's id: the time of the first wait for the primary kernel,
 * and whether a thread triggered the next kernel before that. */
typedef struct {
  uint32_t task;
  emu_time waited;
  bool triggered_early;
} dependent_launch;

static dependent_launch *launch_of(const emu_task *task) {
  static dependent_launch launches[256];
  dependent_launch *launch = &launches[task->id % (sizeof launches / sizeof *launches)];
  if (launch->task != task->id)
    *launch = (dependent_launch){.task = task->id};
  return launch;
}

/* The wait is an acquire of its own time, which barriers and flags then pass on. */
void emu_order_await_primary(void) {
  dependent_launch *launch = launch_of(emu_actor.task);
  if (!launch->waited)
    launch->waited = emu_order_advance();
  emu_order_acquire(&(emu_sync_clock){.acquired = launch->waited}, EMU_ACQUIRE);
}

void emu_order_trigger(void) {
  dependent_launch *launch = launch_of(emu_actor.task);
  launch->triggered_early |= !launch->waited;
  emu_log_trigger(emu_actor.thread, emu_order_advance());
}

void emu_order_trigger_by_ending(const emu_block_order *block) {
  const emu_past_access first = {.thread = block->serial << EMU_RANK_BITS};
  if (!emu_precedes_trigger(&first))
    emu_log_trigger(first.thread, emu_order.now + 1);
}

bool emu_overlaps(const emu_task *task) {
  const emu_task *primary =
      emu_actor.task->kind == EMU_TASK_KERNEL ? emu_actor.task->kernel.primary : NULL;
  while (primary && primary != task)
    primary = launch_of(primary)->triggered_early ? primary->kernel.primary : NULL;
  return primary != NULL;
}

static bool is_stream_ordered(const emu_past_access *access) {
  const emu_task *task = emu_task_of(access->thread);
  if (task == emu_actor.task || !emu_task_precedes(task, emu_actor.task))
    return false;
  if (!emu_overlaps(task))
    return true;
  const emu_time waited = launch_of(emu_actor.task)->waited;
  return (waited && emu_own_order()->clock.acquired >= waited) ||
         (!(access->code & EMU_WRITES) && emu_precedes_trigger(access));
}

static bool is_warp_synced(const emu_past_access *access, emu_rules rules) {
  const emu_lane_order *lanes = &emu_warp_order_of(access->thread)->lanes[rules];
  return (emu_actor.thread ^ access->thread) < EMU_LANES &&
         (access->time < lanes->synced ||
          (lanes->has_matrix &&
           access->time < lanes->matrix[emu_actor.thread % EMU_LANES][access->thread % EMU_LANES]));
}

/* The measure of one number. Real order implies it. */
static bool may_be_released(const emu_past_access *access) {
  const emu_time acquired = emu_own_order()->clock.acquired;
  const bool writes = access->code & EMU_WRITES;
  if (access->time >= acquired)
    return false;
  if (emu_serial(access->thread) != emu_order.block->serial)
    return writes ? emu_is_fenced(access, acquired) : emu_precedes_sync_write(access);
  const emu_thread_order *other = &emu_order.block->threads[emu_rank(access->thread)];
  const emu_warp_order *warp = emu_warp_order_of(access->thread);
  return access->time < (writes ? emu_later(other->fenced, warp->fenced)
                                : emu_later(other->sync_written, warp->sync_written));
}

/* A thread that has read a sync write comes after that write itself, with no fence. */
static bool was_observed(const emu_past_access *access) {
  const emu_acquisition *last = &emu_own_order()->last;
  return access->code & EMU_STRENGTH && last->read_code & EMU_STRENGTH &&
         last->write.thread == access->thread && last->write.time == access->time &&
         last->write.code == access->code;
}

static bool may_cover(emu_sync_id clock, emu_rules rules, const emu_past_access *access) {
  const emu_coverage coverage = emu_sync_graph_covers(clock, rules, access);
  if (coverage == EMU_NOT_KNOWN && emu_config.approximated)
    emu_config.approximated();
  return coverage != EMU_NOT_COVERED;
}

emu_ordering emu_ordering_of(const emu_past_access *access, bool strictly) {
  const emu_sync_clock *clock = &emu_own_order()->clock;
  if (is_warp_synced(access, EMU_STRICT_RULES) ||
      (emu_serial(access->thread) != emu_order.block->serial && is_stream_ordered(access)))
    return EMU_ORDERED;
  const bool by_shuffle = is_warp_synced(access, EMU_LENIENT_RULES);
  const bool released = may_be_released(access);
  if (!by_shuffle && !(released && may_cover(clock->lenient, EMU_LENIENT_RULES, access)))
    return !(access->code & EMU_BLOCK_SCOPE) && was_observed(access) ? EMU_ORDERED : EMU_UNORDERED;
  return !strictly || was_observed(access) ||
                 (released && may_cover(clock->strict, EMU_STRICT_RULES, access))
             ? EMU_ORDERED
             : EMU_LENIENTLY_ORDERED;
}

bool emu_is_linked(const emu_past_access *write) {
  const emu_thread_order *self = emu_own_order();
  if (emu_serial(write->thread) != emu_order.block->serial)
    return write->time < self->clock.acquired && emu_precedes_sync_write(write);
  /* A counter in shared memory would link all threads, when what such code lacks is a barrier. */
  const emu_past_access *flag = &self->last.write;
  return flag->thread == write->thread && flag->time > write->time &&
         (flag->code & EMU_STRENGTH) != EMU_ATOMIC_SUM;
}

/* A write that has its fence, but whose flag this thread never read, lacks that flag instead. */
bool emu_lacks_only_fence(const emu_past_access *write) {
  const emu_past_access as_read = {write->thread, write->time, 0};
  return emu_is_linked(write) &&
         (!emu_is_fenced(write, UINT32_MAX) ||
          emu_sync_graph_covers(emu_own_order()->clock.lenient, EMU_LENIENT_RULES, &as_read) !=
              EMU_NOT_COVERED);
}
