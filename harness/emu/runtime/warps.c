/* Warp intrinsics. The last lane to arrive works out every lane's result. */
#include "emu/runtime/findings.h"
#include "emu/runtime/order.h"
#include "emu/runtime/policy.h"
#include "emu/runtime/sync.h"
#include "emu/runtime/threads.h"

#define EACH_LANE(lane, lanes)                                                                     \
  for (uint32_t rest_##lane = (lanes), lane; rest_##lane && ((lane) = wc_lowest(rest_##lane), 1);  \
       rest_##lane &= rest_##lane - 1)

/* Reading a lane that takes no part is common, and harmless while the result goes unused. */
static uint64_t undefined_value(const wc_thread *reader) {
  if (wc_emu.config.strict) {
    wc_finding finding =
        wc_finding_of(WC_FAULT_WRONG_MASK, "a shuffle reads lane %u, which takes no part in it",
                      reader->argument);
    wc_add_site(&finding, reader->who, reader->pc, "shuffles with mask 0x%08x", reader->mask);
    wc_report(&finding);
  }
  return UINT64_C(0x0101010101010101) * (wc_emu.shared_poison ^ 0x5aU);
}

static void shuffle(wc_thread *threads, uint32_t lanes) {
  uint64_t values[WC_LANES];
  EACH_LANE(lane, lanes) { values[lane] = threads[lane].value; }
  EACH_LANE(lane, lanes) {
    const uint32_t source = threads[lane].argument % WC_LANES;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each of `lanes` is set above */
    threads[lane].value = lanes >> source & 1 ? values[source] : undefined_value(&threads[lane]);
  }
}

static void share(wc_thread *threads, uint32_t lanes, uint64_t value) {
  EACH_LANE(lane, lanes) { threads[lane].value = value; }
}

static uint32_t holding(const wc_thread *threads, uint32_t lanes, uint64_t value) {
  uint32_t found = 0;
  EACH_LANE(lane, lanes) { found |= (uint32_t)(threads[lane].value == value) << lane; }
  return found;
}

static void match(wc_thread *threads, uint32_t lanes) {
  while (lanes) {
    const uint32_t peers = holding(threads, lanes, threads[wc_lowest(lanes)].value);
    share(threads, peers, peers);
    lanes &= ~peers;
  }
}

static void reduce(wc_thread *threads, uint32_t lanes) {
  const wc_thread *first = &threads[wc_lowest(lanes)];
  const wc_emu_atomic_form form = {.operation = (uint8_t)first->argument,
                                   .number = (uint8_t)(first->argument >> 8),
                                   .bytes = sizeof(uint32_t)};
  uint64_t result = first->value;
  EACH_LANE(lane, lanes & (lanes - 1)) { result = wc_combine(form, result, threads[lane].value); }
  share(threads, lanes, result);
}

/* A named lane may be in another intrinsic first, so a different mask is no fault yet. */
static bool complete(wc_warp *warp, const wc_thread *member) {
  const uint32_t lanes = member->mask & warp->live;
  wc_thread *threads = warp->lanes;
  if (lanes & ~warp->collecting)
    return false;
  EACH_LANE(lane, lanes) {
    if ((threads[lane].mask & warp->live) != lanes ||
        threads[lane].collective != member->collective)
      return false;
  }
  if (member->collective == WC_EMU_SHUFFLE)
    shuffle(threads, lanes);
  else if (member->collective == WC_EMU_BALLOT)
    share(threads, lanes, holding(threads, lanes, 1));
  else if (member->collective == WC_EMU_MATCH)
    match(threads, lanes);
  else if (member->collective == WC_EMU_REDUCE)
    reduce(threads, lanes);
  /* Only __syncwarp promises to order memory, but on the device all of them do. */
  if (member->collective == WC_EMU_SYNCWARP || !wc_emu.config.strict)
    wc_note_warp_sync(warp, lanes);
  warp->collecting &= ~lanes;
  warp->ready |= lanes;
  return true;
}

void wc_recheck_collectives(wc_warp *warp) {
  EACH_LANE(lane, warp->collecting) {
    if (warp->collecting >> lane & 1)
      complete(warp, &warp->lanes[lane]);
  }
}

WC_HOT wc_thread *arrive(const void *pc, uint32_t argument) {
  if (WC_RARE(!wc_emu.thread))
    wc_report_unsupported(pc, "warp intrinsics in host code");
  wc_step(pc, 0);
  wc_thread *self = wc_emu.thread;
  self->pc = pc;
  self->argument = argument;
  wc_emu.block->warp->ready &= ~wc_lane_bit(self);
  return self;
}

uint64_t wc_emu_collect(wc_emu_collective kind, uint32_t mask, uint64_t value, uint32_t argument) {
  wc_thread *self = arrive(WC_CALLER(), argument);
  wc_warp *warp = wc_emu.block->warp;
  if (WC_RARE(!(mask & wc_lane_bit(self))))
    wc_report_here(WC_FAULT_WRONG_MASK, self->pc, "calls a warp intrinsic",
                   "lane %u calls a warp intrinsic with mask 0x%08x, which leaves it out",
                   self->who % WC_LANES, mask);
  self->collective = (uint8_t)kind;
  self->mask = mask;
  self->value = value;
  warp->collecting |= wc_lane_bit(self);
  if (!(mask & warp->live & ~warp->collecting))
    complete(warp, self);
  return wc_suspend();
}

/* Lanes that are further on in the source wait, as the device lets the others catch up. */
void wc_converge(wc_warp *warp, bool all) {
  enum { PATIENCE = 4096 };
  all |= ++warp->patience > PATIENCE;
  do {
    uint32_t line = UINT32_MAX, group = 0;
    EACH_LANE(lane, warp->converging) {
      line = warp->lanes[lane].argument < line ? warp->lanes[lane].argument : line;
    }
    EACH_LANE(lane, warp->converging) {
      group |= (uint32_t)(warp->lanes[lane].argument == line) << lane;
    }
    share(warp->lanes, group, group);
    warp->converging &= ~group;
    warp->ready |= group;
  } while (all && warp->converging);
  if (!warp->converging)
    warp->patience = 0;
}

uint32_t wc_emu_active_mask(int line) {
  const wc_thread *self = arrive(WC_CALLER(), (uint32_t)line);
  wc_emu.block->warp->converging |= wc_lane_bit(self);
  wc_suspend();
  return (uint32_t)self->value;
}
