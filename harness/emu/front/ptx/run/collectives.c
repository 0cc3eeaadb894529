/* Barriers and warp collectives. The core lets lanes wait for each other; their results are worked
 * out here, from their rows. Lanes that meet in one collective may be at different instructions. */
#include "emu/core/absent_lanes.h"
#include "emu/front/ptx/run/suspects.h"

/* The operands of all the lanes of one collective. */
typedef struct {
  uint32_t lanes;
  const uint64_t *value, *index, *clamp; /* the last two are a shuffle's */
  uint32_t votes;
} operands;

static bool is_shuffle(ptx_collective kind) { return kind <= PTX_SHUFFLE_INDEX; }
static bool is_vote(ptx_collective kind) { return kind >= PTX_VOTE_ALL && kind <= PTX_VOTE_BALLOT; }
static const uint64_t *masks_of(const ptx_group *group) {
  return ptx_source(group, group->at->sources - 1U);
}

static uint32_t votes_of(const ptx_group *group, uint32_t source, bool negated) {
  return group->lanes & (ptx_true_lanes(ptx_source(group, source)) ^ -(uint32_t)negated);
}

static uint64_t read_absent_lane(const ptx_group *group, uint32_t lane, uint32_t source) {
  const emu_thread reader = {.id = group->frame->warp->core->lanes[lane].id,
                             .site = ptx_site(group),
                             .mask = (uint32_t)masks_of(group)[lane],
                             .argument = source};
  if (emu_wants_strict_finding(reader.site)) {
    wc_finding finding = emu_absent_lane_finding(&reader);
    emu_mark_strict_only(&finding, reader.site);
    ptx_suspect_result(group, lane, 0, &finding);
  }
  return (uint32_t)emu_read_absent_lane(&reader, false);
}

/* The lane that a shuffle reads, or -1 if that is outside the lane's segment of the warp. */
EMU_HOT int shuffle_source(ptx_collective kind, int lane, int index, int clamp) {
  const int segment = clamp >> 8 & 31;
  const int limit = (lane & segment) | (clamp & 31 & ~segment);
  if (kind == PTX_SHUFFLE_UP)
    return lane - index >= limit ? lane - index : -1;
  const int source = kind == PTX_SHUFFLE_DOWN        ? lane + index
                     : kind == PTX_SHUFFLE_BUTTERFLY ? lane ^ index
                                                     : (lane & segment) | (index & ~segment);
  return source <= limit ? source : -1;
}

static void shuffle(const ptx_group *group, const operands *all, uint64_t *result, uint64_t *flag) {
  ptx_words values;
  EMU_EACH_LANE (lane, group->lanes) {
    const int found =
        shuffle_source(group->at->collective.kind, (int)lane, (int)(all->index[lane] & 31),
                       (int)(all->clamp[lane] & 0x1f1f));
    const uint32_t source = found < 0 ? lane : (uint32_t)found;
    values[lane] = all->lanes >> source & 1 ? (uint32_t)all->value[source]
                                            : read_absent_lane(group, lane, source);
    flag[lane] = found >= 0;
  }
  ptx_add_to_row(result, values, group->lanes, 0);
}

static void match_any(const ptx_group *group, const operands *all, uint64_t *result) {
  ptx_words peers;
  for (uint32_t rest = group->lanes, same; rest; rest &= ~same) {
    same = all->lanes & ptx_lanes_holding(all->value, all->value[emu_lowest(rest)]);
    ptx_fill(peers, same, same);
  }
  ptx_add_to_row(result, peers, group->lanes, 0);
}

static uint64_t reduce(const ptx_group *group, const operands *all) {
  uint64_t total = all->value[emu_lowest(all->lanes)];
  EMU_EACH_LANE (lane, all->lanes & (all->lanes - 1)) {
    total = group->at->collective.combine(total, all->value[lane]);
  }
  return total;
}

static uint64_t vote(ptx_collective kind, const operands *all) {
  const bool unanimous = all->votes == all->lanes;
  return kind == PTX_VOTE_BALLOT ? all->votes
         : kind == PTX_VOTE_ANY  ? all->votes != 0
                                 : unanimous || (kind == PTX_VOTE_UNIFORM && !all->votes);
}

static void deliver(const ptx_group *group, const operands *all) {
  const ptx_collective kind = group->at->collective.kind;
  const uint32_t first = emu_lowest(all->lanes);
  if (kind == PTX_SYNC_WARP)
    return;
  ptx_words unwanted;
  uint64_t *result = ptx_destination(group, 0);
  uint64_t *flag = group->at->destinations > 1 ? ptx_destination(group, 1) : unwanted;
  if (is_shuffle(kind))
    shuffle(group, all, result, flag);
  else if (is_vote(kind))
    ptx_fill(result, group->lanes, vote(kind, all));
  else if (kind == PTX_MATCH_ANY)
    match_any(group, all, result);
  else if (kind == PTX_MATCH_ALL) {
    const bool same = !(all->lanes & ~ptx_lanes_holding(all->value, all->value[first]));
    ptx_fill(result, group->lanes, same ? all->lanes : 0);
    ptx_fill(flag, group->lanes, same);
  } else if (kind == PTX_REDUCE)
    ptx_fill(result, group->lanes, reduce(group, all));
  else {
    ptx_fill(result, group->lanes, first);
    ptx_fill(flag, group->lanes, 0);
    ptx_fill(flag, group->lanes & 1U << first, 1);
  }
}

static operands operands_of(const ptx_group *group) {
  const ptx_collective kind = group->at->collective.kind;
  operands own = {.lanes = group->lanes, .value = ptx_source(group, 0)};
  own.index = ptx_source(group, is_shuffle(kind) ? 1 : 0);
  own.clamp = ptx_source(group, is_shuffle(kind) ? 2 : 0);
  own.votes = is_vote(kind) ? votes_of(group, 0, group->at->collective.negated) : 0;
  return own;
}

static void finish_collective(ptx_warp *warp, uint32_t lanes) {
  ptx_group parts[PTX_LANES];
  ptx_words value = {0}, index, clamp;
  operands all = {lanes, value, index, clamp, 0};
  uint32_t count = 0;
  for (uint32_t rest = lanes; rest; rest &= ~parts[count++].lanes) {
    parts[count] = ptx_take_group(warp, rest);
    const operands own = operands_of(&parts[count]);
    ptx_add_to_row(value, own.value, own.lanes, 0);
    ptx_add_to_row(index, own.index, own.lanes, 0);
    ptx_add_to_row(clamp, own.clamp, own.lanes, 0);
    all.votes |= own.votes;
  }
  for (const ptx_group *part = parts; part < parts + count; part++) {
    deliver(part, &all);
    ptx_leave_at(part, part->at + 1, part->lanes);
  }
}

void ptx_finish_collectives(ptx_warp *warp, uint32_t lanes) {
  for (uint32_t met; lanes; lanes &= ~met) {
    const emu_thread *first = &warp->core->lanes[emu_lowest(lanes)];
    met = lanes & first->mask;
    if (first->collective == EMU_RENDEZVOUS + PTX_MEET_FOR_MATRIX)
      ptx_finish_matrix(warp);
    else
      finish_collective(warp, met);
  }
}

/* Returns the lanes whose collective had all its lanes in this group, and is done. */
static uint32_t finish_at_once(const ptx_group *group, emu_collective kind) {
  const emu_warp *warp = group->frame->warp->core;
  const uint64_t *masks = masks_of(group);
  uint32_t done = 0;
  for (uint32_t rest = group->lanes, same; rest; rest &= ~same) {
    const uint64_t mask = masks[emu_lowest(rest)];
    same = rest & ptx_lanes_holding(masks, mask);
    if (same != (mask & warp->live))
      continue;
    const ptx_group met = {group->frame, group->at, same};
    const operands all = operands_of(&met);
    deliver(&met, &all);
    emu_order_collective(warp, kind, (uint32_t)mask);
    done |= same;
  }
  return done;
}

bool ptx_run_collective(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  const uint32_t own_kind = group->at->collective.kind;
  const emu_collective kind = own_kind == PTX_SYNC_WARP ? EMU_SYNCWARP : EMU_RENDEZVOUS + own_kind;
  const uint32_t done = finish_at_once(group, kind), waiting = group->lanes & ~done;
  if (!waiting)
    return true;
  ptx_leave_at(group, group->at + 1, done);
  ptx_leave_at(group, group->at, waiting);
  const uint32_t collecting = warp->core->collecting | waiting;
  EMU_EACH_LANE (lane, waiting) {
    ptx_focus(group, lane);
    emu_collect(ptx_site(group), kind, (uint32_t)masks_of(group)[lane], 0, 0);
  }
  ptx_finish_collectives(warp, collecting & ~warp->core->collecting);
  return false;
}

/* Whole warps may meet at one barrier from different instructions, but the lanes of a warp may not,
 * unless the barrier is of the kind that is not `.aligned`. */
static void check_alignment(const ptx_group *group) {
  const emu_warp *warp = group->frame->warp->core;
  const uint32_t waiting = warp->barrier.waiting | warp->barrier.passing;
  const emu_thread *other = waiting ? &warp->lanes[emu_lowest(waiting)] : NULL;
  if (other && group->at->barrier.aligned && other->site != ptx_site(group))
    emu_report_divergence(ptx_site(group), other, emu_lane_count(waiting) - 1);
}

/* The lanes have been through the barrier, and the core has counted the votes. */
static void finish_reduction(const ptx_group *group, uint32_t lanes) {
  ptx_warp *warp = group->frame->warp;
  const uint64_t count = warp->core->lanes[emu_lowest(lanes)].value;
  const ptx_barrier_reduction reduction = group->at->barrier.reduction;
  ptx_fill(ptx_destination(group, 0), lanes,
           reduction == PTX_POPC ? count : (count != 0) == (reduction == PTX_ANY));
  warp->resumed &= ~lanes;
  ptx_leave_at(group, group->at + 1, lanes);
  ptx_leave_at(group, group->at, group->lanes & ~lanes);
}

bool ptx_run_barrier(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  const ptx_instruction *at = group->at;
  if (group->lanes & warp->resumed) {
    finish_reduction(group, group->lanes & warp->resumed);
    return false;
  }
  const uint32_t lane = emu_lowest(group->lanes);
  const uint32_t number = (uint32_t)ptx_source(group, 0)[lane];
  const uint32_t threads = (uint32_t)ptx_source(group, 1)[lane];
  if (number >= EMU_BARRIERS || threads % PTX_LANES) {
    ptx_focus(group, lane);
    ptx_crash(group, "arrives", "a barrier's number is above 15, or its count no multiple of 32");
    return false;
  }
  check_alignment(group);
  uint32_t votes = 0;
  if (at->barrier.reduction) {
    /* All are true if none is false. */
    votes = votes_of(group, 2, at->barrier.negated != (at->barrier.reduction == PTX_ALL));
    warp->resumed |= group->lanes;
  }
  ptx_leave_at(group, at->barrier.reduction ? at : at + 1, group->lanes);
  const uint32_t warps = threads ? threads / PTX_LANES : warp->block->core->warp_count;
  emu_arrive_at_barrier(ptx_site(group),
                        (emu_arrival){number, warps, emu_lane_count(votes), at->barrier.passes});
  return false;
}
