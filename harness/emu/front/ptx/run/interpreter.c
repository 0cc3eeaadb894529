/* The PTX interpreter.
 *
 * load/ has turned a function's text into an array of instructions, whose operands are *rows*: a
 * row holds one register, or one constant, for all 32 lanes of a warp. As on a GPU, one instruction
 * runs for many lanes at once, which spreads the cost of interpreting it. The lanes that are at the
 * same instruction form a *group*, and a set of lanes is a 32-bit mask.
 *
 * The core (core/frontend.h) picks a block and one of its warps, and knows which lanes are ready.
 * Of those, the group that is furthest behind in the code runs, until one of three things happens:
 *
 *   - A branch splits it, or takes it as far as another group. Its lanes are then left in the
 *     warp's list of groups, where lanes at the same place merge. That is all of reconvergence.
 *   - It has to wait, at a barrier or for other lanes of a warp collective. The core takes its
 * lanes out of the ready set, and puts them back when the last thread arrives.
 *   - The schedule preempts it, or it polls memory in vain. The core then parks its lanes, and the
 *     other groups go first. So a lane that holds a lock does run while its neighbours spin.
 *
 * No lane has a stack of the host's: all of its state is in *frames*, one for each call that it is
 * in. Device memory is the host's own, and every access to it goes past the checkers (access.c).
 * They know an instruction by its *site*, a number that sites.c turns back into source lines. A
 * finding about a load waits until the loaded value is used (suspects.c). */
#include "emu/front/ptx/run/access.h"
#include "emu/front/ptx/run/suspects.h"

enum {
  /* What a dispatch counts as. The schedule's slices are sized for the steps of single threads. */
  STEPS = 4,
  /* After so many steps, a warp's other groups stop waiting for the one that is behind. */
  PATIENCE = 1 << 16
};

static const ptx_frame *running_frame;

const ptx_frame *ptx_running_frame(void) { return running_frame; }

/* Runs plain instructions, and returns the first that is not. Most of the time is spent here. */
EMU_HOT const ptx_instruction *run_plain(const ptx_frame *frame, const ptx_instruction *at,
                                         uint32_t lanes) {
  ptx_arith_rows rows;
  rows.carry = frame->warp->carry;
  for (; at->is_plain; at++) {
    rows.d[0] = ptx_row_of(frame, at->plain_rows[0]);
    rows.s[0] = ptx_row_of(frame, at->plain_rows[1]);
    rows.s[1] = ptx_row_of(frame, at->plain_rows[2]);
    rows.s[2] = ptx_row_of(frame, at->plain_rows[3]);
    at->arith.run(&at->arith, lanes, &rows);
  }
  return at;
}

static void run_arith(const ptx_group *group) {
  const ptx_instruction *at = group->at;
  ptx_arith_rows rows;
  for (uint32_t i = 0; i < at->destinations; i++)
    rows.d[i] = ptx_destination(group, i);
  for (uint32_t i = 0; i < at->sources; i++)
    rows.s[i] = ptx_source(group, i);
  rows.carry = group->frame->warp->carry;
  at->arith.run(&at->arith, group->lanes, &rows);
}

static void run_fused(const ptx_group *group) {
  const __auto_type fused = &group->at->fused;
  ptx_arith_rows rows = {.d = {ptx_destination(group, 0)},
                         .s = {ptx_source(group, 0), ptx_source(group, 1), ptx_source(group, 2)}};
  ptx_words negative;
  for (uint32_t lane = 0; lane < PTX_LANES; lane++)
    negative[lane] = rows.s[fused->negated][lane] ^ fused->signs;
  rows.s[fused->negated] = negative;
  fused->fma.run(&fused->fma, group->lanes, &rows);
}

/* A preempted warp stops as a whole, so that it still reconverges. */
static void keep_together(const ptx_group *group) {
  const ptx_warp *warp = group->frame->warp;
  if (warp->core->parked & group->lanes && warp->diverged_steps < PATIENCE)
    emu_park(warp->core, warp->core->ready);
}

/* Counts a step for an instruction that is done. True if the group must give way. */
EMU_HOT bool must_give_way(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  warp->diverged_steps = warp->group_count ? warp->diverged_steps + STEPS : 0;
  if (!emu_step(STEPS, ptx_site(group), 0))
    return false;
  keep_together(group);
  return true;
}

/* Lanes of a warp need not run in step, so some schedules split a group at a volatile access. */
static void maybe_split(const ptx_group *group) {
  emu_warp *warp = group->frame->warp->core;
  if (emu_policy.lanes == EMU_ANY && group->at->access.semantics == PTX_VOLATILE)
    emu_park(warp, warp->ready & group->lanes & emu_random_below(UINT32_MAX));
}

/* The schedule has its say before a volatile or atomic access. True if the access is done. */
static bool run_sync_access(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  const ptx_group fresh = {group->frame, group->at, group->lanes & ~warp->resumed};
  const ptx_delay delay = fresh.lanes ? ptx_before_sync_access(&fresh) : PTX_GO_ON;
  if (delay == PTX_GO_ON) {
    warp->resumed &= ~group->lanes;
    ptx_sync_access(group);
    return true;
  }
  if (delay == PTX_PREEMPTED) {
    keep_together(group);
    maybe_split(group);
  }
  warp->resumed |= group->lanes;
  ptx_leave_at(group, group->at, group->lanes);
  return false;
}

static void run_fence(const ptx_group *group) {
  EMU_EACH_LANE (lane, group->lanes) {
    ptx_focus(group, lane);
    emu_on_fence(ptx_core_scope(group->at->fence.scope),
                 ptx_core_order(group->at->fence.semantics));
  }
}

static void control_dependents(const ptx_group *group) {
  EMU_EACH_LANE (lane, group->lanes) {
    ptx_focus(group, lane);
    if (group->at->op == PTX_OP_AWAIT_PRIMARY)
      emu_on_await_primary();
    else
      emu_on_trigger_dependents();
  }
}

static void branch_indexed(const ptx_group *group) {
  const uint64_t *index = ptx_source(group, 0);
  for (uint32_t rest = group->lanes, same; rest; rest &= ~same) {
    const uint64_t chosen = index[emu_lowest(rest)];
    same = rest & ptx_lanes_holding(index, chosen);
    if (chosen < group->at->table.count)
      ptx_leave_at(group, &group->frame->code[group->at->table.targets[chosen]], same);
    else {
      ptx_focus(group, emu_lowest(same));
      ptx_crash(&(ptx_group){group->frame, group->at, same}, "branches",
                "an indexed branch goes past the end of its table");
    }
  }
  must_give_way(group);
}

/* The order up to which a group in that frame may run on without passing other ready lanes. */
static uint32_t horizon_of(const ptx_frame *frame) {
  const ptx_warp *warp = frame->warp;
  for (const ptx_group *other = warp->groups; other < warp->groups + warp->group_count; other++)
    if (other->lanes & warp->core->ready)
      return other->frame == frame ? other->at->order : 0;
  return UINT32_MAX;
}

/* Returns the instruction that the whole group goes on at, or NULL if it has left its lanes. */
EMU_HOT const ptx_instruction *branch(const ptx_group *group, uint32_t taken, uint32_t horizon) {
  const ptx_instruction *at = group->at, *target = &group->frame->code[at->target];
  const uint32_t others = group->lanes & ~taken;
  const bool repeats =
      (taken && target->order <= at->order) || (others && at[1].order <= at->order);
  const bool stops = repeats && must_give_way(group);
  const ptx_instruction *next = taken ? target : at + 1;
  if (!stops && !(taken && others) && next->order < horizon)
    return next;
  ptx_leave_at(group, target, taken);
  ptx_leave_at(group, at + 1, others);
  return NULL;
}

static void observe(const ptx_group *group, uint32_t active) {
  const ptx_warp *warp = group->frame->warp;
  if (warp->block->profiled)
    ptx_profile(group, active);
  if (warp->suspects)
    ptx_follow_suspects(group, active);
}

/* Runs an instruction that is no branch. True if the lanes go straight on. */
static bool run_other(const ptx_group *active) {
  switch ((ptx_op)active->at->op) {
  case PTX_OP_ARITH:
    run_arith(active);
    return true;
  case PTX_OP_KEEP_FACTORS:
    for (uint32_t i = 2; i-- > 0;)
      ptx_add_to_row(ptx_destination(active, i), ptx_source(active, i), active->lanes, 0);
    return true;
  case PTX_OP_FUSED:
    run_fused(active);
    return true;
  case PTX_OP_LOAD_PARAMETER:
    ptx_load_parameter(active);
    return true;
  case PTX_OP_LOAD:
    ptx_load(active);
    return true;
  case PTX_OP_STORE:
    ptx_store(active);
    return true;
  case PTX_OP_STRONG_LOAD:
  case PTX_OP_STRONG_STORE:
  case PTX_OP_ATOMIC:
    return run_sync_access(active);
  case PTX_OP_FENCE:
    run_fence(active);
    return true;
  case PTX_OP_ASYNC_COPY:
    ptx_run_async_copy(active);
    return true;
  case PTX_OP_AWAIT_PRIMARY:
  case PTX_OP_TRIGGER_DEPENDENTS:
    control_dependents(active);
    return true;
  case PTX_OP_MBARRIER:
    return ptx_run_mbarrier(active);
  case PTX_OP_MATRIX:
    return ptx_run_matrix(active);
  case PTX_OP_ALLOCA:
  case PTX_OP_STACK_SAVE:
  case PTX_OP_STACK_RESTORE:
    ptx_move_stack(active);
    return true;
  case PTX_OP_BARRIER:
    return ptx_run_barrier(active);
  case PTX_OP_COLLECTIVE:
    return ptx_run_collective(active);
  case PTX_OP_ACTIVE_MASK:
    ptx_fill(ptx_destination(active, 0), active->lanes, active->lanes);
    return true;
  case PTX_OP_SLEEP:
    emu_spin(ptx_site(active));
    ptx_leave_at(active, active->at + 1, active->lanes);
    return false;
  case PTX_OP_CALL:
    ptx_call_function(active);
    return false;
  case PTX_OP_BRANCH_INDEXED:
    branch_indexed(active);
    return false;
  case PTX_OP_RETURN:
    ptx_return(active);
    return false;
  case PTX_OP_EXIT:
    ptx_exit(active);
    return false;
  case PTX_OP_TRAP:
    ptx_crash(active, "traps", "a kernel trapped");
    return false;
  case PTX_OP_UNSUPPORTED:
    emu_report_unsupported(ptx_site(active), active->at->lacks);
  default:
    ptx_compute_value(active);
    return true;
  }
}

static bool is_step(const ptx_instruction *instruction) {
  return instruction->op == PTX_OP_LOAD || instruction->op == PTX_OP_STORE ||
         instruction->op == PTX_OP_ASYNC_COPY ||
         (instruction->op >= PTX_OP_STRONG_LOAD && instruction->op <= PTX_OP_MBARRIER);
}

static void run_group(ptx_frame *frame, const ptx_instruction *at, uint32_t lanes) {
  const ptx_warp *warp = frame->warp;
  const uint32_t horizon = horizon_of(frame);
  while (at) {
    if (!warp->observed)
      at = run_plain(frame, at, lanes);
    const ptx_group group = {frame, at, lanes};
    const uint32_t guards = at->guard == PTX_NO_ROW ? UINT32_MAX
                                                    : ptx_true_lanes(ptx_row_of(frame, at->guard)) ^
                                                          -(uint32_t)at->negated;
    const ptx_group active = {frame, at, lanes & guards};
    if (EMU_RARE(warp->observed))
      observe(&group, active.lanes);
    if (at->op == PTX_OP_BRANCH)
      at = branch(&group, active.lanes, horizon);
    else if (active.lanes && !run_other(&active))
      return;
    else if ((is_step(at) && must_give_way(&group)) || EMU_RARE(emu_running.block->trapped)) {
      ptx_leave_at(&group, at + 1, lanes);
      return;
    } else
      at++;
  }
}

void ptx_run_warps(ptx_block *block) {
  for (emu_warp *core; !block->core->trapped && (core = emu_next_warp());) {
    ptx_warp *warp = &block->warps[core->index];
    if (!warp->started)
      ptx_start_warp(warp);
    const ptx_group group = ptx_take_group(warp, core->ready);
    running_frame = group.frame;
    emu_enter(&core->lanes[emu_lowest(group.lanes)], group.lanes);
    run_group(group.frame, group.at, group.lanes);
  }
}
