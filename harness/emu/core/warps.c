#include "emu/core/warps.h"

#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/common/strictness.h"
#include "emu/core/absent_lanes.h"

static void shuffle(emu_thread *threads, uint32_t lanes) {
  uint64_t values[EMU_LANES];
  EMU_EACH_LANE (lane, lanes) {
    values[lane] = threads[lane].value;
  }
  EMU_EACH_LANE (lane, lanes) {
    const uint32_t source = threads[lane].argument % EMU_LANES;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each of `lanes` is set above */
    threads[lane].value =
        lanes >> source & 1
            ? values[source]
            : emu_read_absent_lane(&threads[lane], emu_wants_strict_finding(threads[lane].site));
  }
}

static void broadcast(emu_thread *threads, uint32_t lanes, uint64_t value) {
  EMU_EACH_LANE (lane, lanes) {
    threads[lane].value = value;
  }
}

static uint32_t holding(const emu_thread *threads, uint32_t lanes, uint64_t value) {
  uint32_t found = 0;
  EMU_EACH_LANE (lane, lanes) {
    found |= (uint32_t)(threads[lane].value == value) << lane;
  }
  return found;
}

static void match(emu_thread *threads, uint32_t lanes) {
  while (lanes) {
    const uint32_t peers = holding(threads, lanes, threads[emu_lowest(lanes)].value);
    broadcast(threads, peers, peers);
    lanes &= ~peers;
  }
}

static uint32_t combine(emu_reduction reduction, uint32_t a, uint32_t b) {
  switch (reduction) {
  case EMU_REDUCE_AND:
    return a & b;
  case EMU_REDUCE_OR:
    return a | b;
  case EMU_REDUCE_XOR:
    return a ^ b;
  case EMU_REDUCE_MIN:
    return b < a ? b : a;
  case EMU_REDUCE_MAX:
    return b > a ? b : a;
  case EMU_REDUCE_SIGNED_MIN:
    return (int32_t)b < (int32_t)a ? b : a;
  case EMU_REDUCE_SIGNED_MAX:
    return (int32_t)b > (int32_t)a ? b : a;
  default:
    return a + b;
  }
}

static void reduce(emu_thread *threads, uint32_t lanes) {
  const emu_thread *first = &threads[emu_lowest(lanes)];
  uint32_t result = (uint32_t)first->value;
  EMU_EACH_LANE (lane, lanes & (lanes - 1)) {
    result = combine((emu_reduction)first->argument, result, (uint32_t)threads[lane].value);
  }
  broadcast(threads, lanes, result);
}

/* Only __syncwarp promises to order memory, but on the device all of them do. */
void emu_order_collective(const emu_warp *warp, emu_collective kind, uint32_t mask) {
  emu_on_warp_sync(warp->index, mask & warp->launched, !(warp->launched & ~mask),
                   kind == EMU_SYNCWARP);
}

/* A lane of the mask may be in another collective first, so a different mask is no fault yet. */
static void try_to_complete(emu_warp *warp, const emu_thread *member) {
  const uint32_t lanes = member->mask & warp->live;
  emu_thread *threads = warp->lanes;
  if (lanes & ~warp->collecting)
    return;
  EMU_EACH_LANE (lane, lanes) {
    if ((threads[lane].mask & warp->live) != lanes ||
        threads[lane].collective != member->collective)
      return;
  }
  if (member->collective == EMU_SHUFFLE)
    shuffle(threads, lanes);
  else if (member->collective == EMU_BALLOT)
    broadcast(threads, lanes, holding(threads, lanes, 1));
  else if (member->collective == EMU_MATCH)
    match(threads, lanes);
  else if (member->collective == EMU_REDUCE)
    reduce(threads, lanes);
  emu_order_collective(warp, member->collective, member->mask);
  warp->collecting &= ~lanes;
  warp->ready |= lanes;
}

void emu_recheck_collectives(emu_warp *warp) {
  EMU_EACH_LANE (lane, warp->collecting) {
    if (warp->collecting >> lane & 1)
      try_to_complete(warp, &warp->lanes[lane]);
  }
}

void emu_collect(emu_site site, emu_collective kind, uint32_t mask, uint64_t value,
                 uint32_t argument) {
  emu_thread *self = emu_running.thread;
  emu_warp *warp = emu_running.block->warp;
  const uint32_t lane = emu_lane_bit(self);
  if (EMU_RARE(!(mask & lane)))
    emu_report_here(WC_FAULT_WRONG_MASK, site, "calls a warp intrinsic",
                    "lane %u calls a warp intrinsic with mask 0x%08x, which leaves it out",
                    self->id % EMU_LANES, mask);
  self->site = site;
  self->collective = (uint8_t)kind;
  self->mask = mask & lane ? mask : lane;
  self->value = value;
  self->argument = argument;
  warp->ready &= ~lane;
  warp->collecting |= lane;
  if (!(self->mask & warp->live & ~warp->collecting))
    try_to_complete(warp, self);
}

/* Lanes that are further on in the code wait, as the device lets the others catch up. */
void emu_converge(emu_warp *warp, bool all) {
  enum { PATIENCE = 4096 };
  all |= ++warp->patience > PATIENCE;
  do {
    uint32_t least = UINT32_MAX, group = 0;
    EMU_EACH_LANE (lane, warp->converging) {
      least = warp->lanes[lane].argument < least ? warp->lanes[lane].argument : least;
    }
    EMU_EACH_LANE (lane, warp->converging) {
      group |= (uint32_t)(warp->lanes[lane].argument == least) << lane;
    }
    broadcast(warp->lanes, group, group);
    warp->converging &= ~group;
    warp->ready |= group;
  } while (all && warp->converging);
  if (!warp->converging)
    warp->patience = 0;
}

void emu_ask_active_mask(emu_site site, uint32_t position) {
  emu_warp *warp = emu_running.block->warp;
  EMU_EACH_LANE (lane, emu_running.lanes) {
    warp->lanes[lane].site = site;
    warp->lanes[lane].argument = position;
  }
  warp->ready &= ~emu_running.lanes;
  warp->converging |= emu_running.lanes;
}
