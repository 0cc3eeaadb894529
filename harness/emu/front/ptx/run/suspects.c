/* The optimiser adds loads that the source never makes. It widens one to a vector, or moves one
 * ahead of the `if` that guards it and then discards the value with a select. Such a load may race,
 * or read what nothing wrote, and yet the program is right. So a finding about a load counts only
 * once the value reaches a store, an address, a branch or a collective.
 *
 * A loaded value that is in doubt is a *suspect*. A warp has up to 64, and each word of a register
 * has a *mark*: the set of suspects that it was computed from. While a warp has a suspect that some
 * lane has not used, marks follow the values through each instruction.
 *
 * If the load comes second, the checkers find the race at once, and only then is a suspect made. If
 * the racing store may still come, the value must be followed from the start. That is done for the
 * loads that a compiler can prove safe to add, those at a fixed place in a variable. Such a load is
 * erased from the race checker's record when its value turns out to be unused. */
#include "emu/front/ptx/run/suspects.h"

#include "emu/core/blocks.h"

#include <stdlib.h>
#include <string.h>

enum { SUSPECTS = 64 };

typedef struct {
  emu_site site;
  emu_time time;
  uint32_t destination;
  uint32_t lanes, unused; /* that have the value, and that have not used it yet */
  uint32_t held;          /* the lanes that have a finding */
  wc_finding *findings[PTX_LANES];
  /* Of a speculated load: its address, and masks of its bytes and of this element's. */
  uintptr_t address;
  uint32_t load_bytes, own_bytes;
} suspect;

struct ptx_suspects {
  uint64_t taken, open; /* an open one has a lane that has not used it */
  struct ptx_suspects *next_idle;
  suspect at[SUSPECTS];
};

struct ptx_marks {
  uint32_t *lanes; /* for each row, the lanes whose mark is not empty; the others' are stale */
  ptx_words rows[];
};

#define EACH_SUSPECT(index, set)                                                                   \
  for (uint64_t rest = (set), index; rest && ((index) = (uint64_t)__builtin_ctzll(rest), 1);       \
       rest &= rest - 1)

static struct ptx_suspects *idle;
/* The load that the checkers are looking at. */
static struct {
  const ptx_group *group;
  uint32_t lane, element;
  bool probing, found;
} loading;

/* From the first to the last of a mask of bytes. */
static emu_mem_op part_of_load(emu_area *area, uintptr_t address, uint32_t bytes, emu_site site) {
  const uint32_t first = emu_lowest(bytes);
  return (emu_mem_op){.area = area,
                      .address = address + first,
                      .bytes = 32 - (uint32_t)__builtin_clz(bytes) - first,
                      .site = site};
}

static void drop_findings(suspect *s, uint32_t lanes) {
  EMU_EACH_LANE (lane, s->held & lanes) {
    free(s->findings[lane]);
  }
  s->held &= ~lanes;
}

static void hold(suspect *s, uint32_t lane, const wc_finding *finding) {
  if (s->held >> lane & 1)
    return;
  s->held |= 1U << lane;
  s->findings[lane] = memcpy(emu_zalloc(1, sizeof *finding), finding, sizeof *finding);
}

static void close_lanes(ptx_warp *warp, uint64_t index, uint32_t lanes) {
  suspect *s = &warp->suspects->at[index];
  drop_findings(s, lanes);
  if (!(s->unused &= ~lanes))
    warp->suspects->open &= ~(UINT64_C(1) << index);
  warp->observed = warp->block->profiled || warp->suspects->open;
}

static void acquit(ptx_warp *warp, uint64_t index, uint32_t lanes) {
  const suspect *s = &warp->suspects->at[index];
  lanes &= s->unused;
  if (lanes && s->own_bytes) {
    emu_mem_op read = part_of_load(NULL, s->address, s->own_bytes, s->site);
    read.area = emu_area_at(read.address);
    if (read.area && emu_area_holds(read.area, read.address, read.bytes))
      emu_on_unused_read(&read, warp->core->lanes[0].id, lanes, s->time);
  }
  close_lanes(warp, index, lanes);
}

void ptx_acquit(ptx_warp *warp, uint32_t lanes) {
  EACH_SUSPECT (index, warp->suspects->open) {
    acquit(warp, index, lanes);
  }
}

/* Takes all but the `kept` suspects out of the marks of a frame and its callees, and returns those
 * that are left in them. */
static uint64_t prune_marks(const ptx_frame *frame, uint64_t kept) {
  uint64_t left = 0;
  for (uint32_t row = 0; frame->marks && row < frame->function->row_count; row++)
    EMU_EACH_LANE (lane, frame->marks->lanes[row]) {
      left |= frame->marks->rows[row][lane] &= kept;
      if (!frame->marks->rows[row][lane])
        frame->marks->lanes[row] &= ~(1U << lane);
    }
  for (const ptx_frame *callee = frame->first_callee; callee; callee = callee->next)
    left |= prune_marks(callee, kept);
  return left;
}

/* Frees the suspects that are used, or that no register holds any more. */
static void sweep(const ptx_frame *frame) {
  struct ptx_suspects *all = frame->warp->suspects;
  while (frame->caller)
    frame = frame->caller;
  all->taken = prune_marks(frame, all->open);
  EACH_SUSPECT (index, all->open & ~all->taken) {
    acquit(frame->warp, index, UINT32_MAX);
  }
}

/* The suspect for a destination of the group's instruction. NULL if there is no room for it. */
static suspect *suspect_for(const ptx_group *group, uint32_t destination) {
  ptx_warp *warp = group->frame->warp;
  if (!warp->suspects) {
    warp->suspects = idle ? idle : emu_zalloc(1, sizeof *warp->suspects);
    idle = warp->suspects->next_idle;
  }
  struct ptx_suspects *all = warp->suspects;
  EACH_SUSPECT (index, all->taken) {
    suspect *s = &all->at[index];
    if (s->site == ptx_site(group) && s->time == emu_order.now && s->destination == destination)
      return s;
  }
  if (!~all->taken)
    sweep(group->frame);
  if (!~all->taken)
    return NULL;
  suspect *s = &all->at[__builtin_ctzll(~all->taken)];
  all->taken |= UINT64_C(1) << (s - all->at);
  s->site = ptx_site(group);
  s->time = emu_order.now;
  s->destination = destination;
  s->lanes = s->unused = s->own_bytes = 0;
  return s;
}

static struct ptx_marks *marks_of(ptx_frame *frame) {
  const size_t rows = frame->function->row_count;
  if (!frame->marks) {
    frame->marks = malloc(sizeof *frame->marks + rows * (sizeof(ptx_words) + sizeof(uint32_t)));
    if (!frame->marks)
      emu_give_up("the host memory that this case needs", NULL);
    frame->marks->lanes = memset(frame->marks->rows + rows, 0, rows * sizeof(uint32_t));
  }
  return frame->marks;
}

static void mark(const ptx_group *group, uint32_t destination, suspect *s, uint32_t lanes) {
  ptx_warp *warp = group->frame->warp;
  struct ptx_marks *marks = marks_of(group->frame);
  const uint32_t row = group->at->rows[destination] / 2;
  const uint64_t bit = UINT64_C(1) << (s - warp->suspects->at);
  if (!lanes)
    return;
  ptx_fill(marks->rows[row], lanes, bit);
  marks->lanes[row] |= lanes;
  s->lanes |= lanes;
  s->unused |= lanes;
  warp->suspects->open |= bit;
  warp->observed = true;
}

void ptx_suspect_result(const ptx_group *group, uint32_t lane, uint32_t destination,
                        const wc_finding *finding) {
  suspect *s = suspect_for(group, destination);
  if (!s) /* it shares the last one, whose use then counts for both */
    s = &group->frame->warp->suspects->at[SUSPECTS - 1];
  mark(group, destination, s, 1U << lane);
  hold(s, lane, finding);
}

static uint32_t element_bytes(const ptx_access *access, uint32_t element) {
  return access->used_bytes & (uint32_t)ptx_low_bits(access->element_bytes)
                                  << element * access->element_bytes;
}

void ptx_suspect_speculation(const ptx_group *group, uintptr_t address) {
  const ptx_access *access = &group->at->access;
  for (uint32_t i = 0; i < access->elements; i++) {
    suspect *s = element_bytes(access, i) ? suspect_for(group, i) : NULL;
    if (!s)
      continue;
    s->address = address;
    s->load_bytes = access->used_bytes;
    s->own_bytes = element_bytes(access, i);
    /* A lane that used the value of an earlier time round the loop has made this very read. */
    mark(group, i, s, group->lanes & (s->unused | ~s->lanes));
  }
}

void ptx_check_load(const ptx_group *group, uint32_t lane, const emu_mem_op *op,
                    uintptr_t address) {
  const ptx_access *access = &group->at->access;
  loading.group = group;
  loading.lane = lane;
  /* A vector is checked as a whole, and element by element only if that finds something. */
  loading.probing = access->elements > 1 && access->used_bytes == ptx_low_bits((unsigned)op->bytes);
  loading.found = !loading.probing;
  if (loading.probing)
    emu_on_access(op);
  loading.probing = false;
  for (loading.element = 0; loading.found && loading.element < access->elements;
       loading.element++) {
    const uint32_t bytes = element_bytes(access, loading.element);
    if (!bytes)
      continue;
    emu_mem_op part = part_of_load(op->area, address, bytes, op->site);
    part.flags = op->flags;
    emu_on_access(&part);
  }
  loading.group = NULL;
}

void ptx_check_load_into(const ptx_group *group, uint32_t lane, uint32_t destination,
                         const emu_mem_op *op) {
  loading.group = group;
  loading.lane = lane;
  loading.element = destination;
  emu_on_access(op);
  loading.group = NULL;
}

/* The bytes of a load at `address` that the store writes. */
static uint32_t overlap(const emu_mem_op *store, uintptr_t address) {
  uint32_t bytes = 0;
  for (uint32_t i = 0; i < 32; i++)
    bytes |= (uint32_t)(address + i - store->address < store->bytes) << i;
  return bytes;
}

static bool hold_for_earlier_load(const emu_past_access *read, const emu_mem_op *store,
                                  const wc_finding *finding) {
  const emu_block *core = emu_resident_block(read->thread);
  const ptx_block *block = core ? core->context : NULL;
  const ptx_warp *warp = block ? &block->warps[emu_rank(read->thread) / EMU_LANES] : NULL;
  const emu_site site = emu_code_site(read->thread, read->code);
  const uint32_t lane = read->thread % PTX_LANES;
  uint32_t racing = 0, unused = 0;
  EACH_SUSPECT (index, warp && warp->suspects ? warp->suspects->open : 0) {
    suspect *s = &warp->suspects->at[index];
    const uint32_t written = overlap(store, s->address);
    if (s->site != site || s->time != read->time || !(s->unused >> lane & 1) ||
        !(s->own_bytes & written))
      continue;
    racing = s->load_bytes & written;
    unused |= s->own_bytes;
    hold(s, lane, finding);
  }
  return racing && !(racing & ~unused);
}

bool ptx_hold_finding(const emu_past_access *read, const emu_mem_op *op,
                      const wc_finding *finding) {
  if (read)
    return hold_for_earlier_load(read, op, finding);
  loading.found = true;
  if (loading.group && !loading.probing)
    ptx_suspect_result(loading.group, loading.lane, loading.element, finding);
  return loading.group != NULL;
}

static uint32_t marked_lanes(const struct ptx_marks *marks, ptx_row row) {
  return ptx_is_register(row) ? marks->lanes[row / 2] : 0;
}

static void use(const ptx_group *group, ptx_row row, uint32_t lanes) {
  ptx_warp *warp = group->frame->warp;
  const struct ptx_marks *marks = group->frame->marks;
  uint64_t any = 0;
  lanes &= marked_lanes(marks, row);
  EMU_EACH_LANE (lane, lanes) {
    any |= marks->rows[row / 2][lane];
  }
  EACH_SUSPECT (index, any & warp->suspects->open) {
    const suspect *s = &warp->suspects->at[index];
    uint32_t users = 0;
    EMU_EACH_LANE (lane, lanes & s->unused) {
      users |= (uint32_t)(marks->rows[row / 2][lane] >> index & 1) << lane;
    }
    EMU_EACH_LANE (lane, users & s->held) {
      emu_report(s->findings[lane]);
    }
    close_lanes(warp, index, users);
  }
}

/* The lanes whose result depends on that source. */
static uint32_t dependent_lanes(const ptx_group *group, uint32_t source) {
  const ptx_instruction *at = group->at;
  if (at->dependence == PTX_USES_ALL || source > 1)
    return UINT32_MAX;
  if (at->dependence == PTX_SELECTS)
    return ptx_true_lanes(ptx_source(group, 2)) ^ -source;
  return ~ptx_lanes_holding(ptx_source(group, !source), at->dependence == PTX_TRUE_DECIDES) |
         marked_lanes(group->frame->marks, at->rows[at->destinations + !source]);
}

void ptx_follow_suspects(const ptx_group *group, uint32_t active) {
  const ptx_instruction *at = group->at;
  struct ptx_marks *marks = group->frame->marks;
  if (!marks)
    return;
  if (marked_lanes(marks, at->guard))
    use(group, at->guard, group->lanes);
  const bool computes =
      at->op <= PTX_OP_FUSED || at->op == PTX_OP_CONVERT_ADDRESS || at->op == PTX_OP_IS_SPACE;
  ptx_words merged;
  uint32_t marked = 0;
  for (uint32_t i = 0; i < at->sources; i++) {
    const ptx_row row = at->rows[at->destinations + i];
    uint32_t lanes = active & marked_lanes(marks, row);
    if (lanes && !computes)
      use(group, row, lanes);
    if (!lanes || !computes || !(lanes &= dependent_lanes(group, i)))
      continue;
    ptx_add_to_row(merged, marks->rows[row / 2], lanes & ~marked, 0);
    EMU_EACH_LANE (lane, lanes & marked) {
      merged[lane] |= marks->rows[row / 2][lane];
    }
    marked |= lanes;
  }
  for (uint32_t i = 0; i < at->destinations; i++) {
    const uint32_t row = at->rows[i] / 2;
    marks->lanes[row] = (marks->lanes[row] & ~active) | marked;
    if (marked)
      ptx_add_to_row(marks->rows[row], merged, marked, 0);
  }
}

void ptx_release_marks(ptx_frame *frame) { free(frame->marks); }

void ptx_release_suspects(ptx_warp *warp) {
  struct ptx_suspects *all = warp->suspects;
  if (!all)
    return;
  EACH_SUSPECT (index, all->open) {
    drop_findings(&all->at[index], UINT32_MAX);
  }
  all->taken = all->open = 0;
  all->next_idle = idle;
  idle = all;
}
