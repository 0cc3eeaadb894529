#include "emu/check/races.h"

#include "emu/check/store_watch.h"
#include "emu/common/findings.h"

/* The watched store races with this access if it turns out to change memory. */
static emu_past_access conflict;

static wc_finding describe_race(const emu_mem_op *op, const emu_past_access *earlier) {
  const char *name = op->area->name;
  const ptrdiff_t offset = emu_offset_of(op);
  if (emu_task_of(earlier->thread) != emu_actor.task)
    return emu_finding_of(WC_FAULT_WRONG_STREAM,
                          "work on two streams uses byte %td of %s, and nothing orders the two",
                          offset, name);
  if (earlier->code & EMU_STRENGTH && op->flags & EMU_STRENGTH)
    return emu_finding_of(WC_FAULT_RACE,
                          "two blocks use byte %td of %s, one with an atomic of block scope",
                          offset, name);
  if (earlier->code & EMU_WRITES && emu_is_linked(earlier))
    return emu_finding_of(WC_FAULT_MISSING_FENCE,
                          "byte %td of %s is handed over by a flag or an atomic, but the writer "
                          "has no fence of wide enough scope in between",
                          offset, name);
  return emu_finding_of(WC_FAULT_RACE, "two threads use byte %td of %s, and nothing orders them",
                        offset, name);
}

static void report_race(const emu_mem_op *op, const emu_past_access *earlier) {
  wc_finding finding = describe_race(op, earlier);
  emu_add_site(&finding, emu_actor.thread, op->site, "%s %zu byte%s", emu_verb(op->flags),
               op->bytes, op->bytes == 1 ? "" : "s");
  emu_add_site(&finding, earlier->thread, emu_code_site(earlier->thread, earlier->code),
               "%s it earlier", emu_verb((uint32_t)earlier->code));
  if (!emu_is_held(op, earlier, &finding))
    emu_report(&finding);
}

void emu_races_after_store(const emu_mem_op *store) {
  if (store && conflict.thread)
    report_race(store, &conflict);
  conflict.thread = 0;
}

/* Lock-free code uses plain loads on words that other threads update. In shared memory, a plain
 * load of a counter or of a volatile word means a missing barrier instead. */
static bool is_benign_read(const emu_mem_op *op, const emu_past_access *earlier) {
  const bool reads_now = !(op->flags & EMU_WRITES);
  const uint32_t read = reads_now ? op->flags : (uint32_t)earlier->code;
  const uint32_t write = reads_now ? (uint32_t)earlier->code : op->flags;
  if (read & (EMU_WRITES | EMU_STRENGTH) || !(write & EMU_STRENGTH))
    return false;
  if (op->area->kind == EMU_AREA_SHARED)
    return (write & EMU_STRENGTH) == EMU_ATOMIC;
  return (write & EMU_STRENGTH) != EMU_VOLATILE || !reads_now || !emu_is_linked(earlier);
}

/* Judges an earlier access that does not happen before `op`. True if `op` is a store that is
 * harmless provided that it leaves memory as it was. */
static bool judge_unordered(const emu_mem_op *op, const emu_past_access *earlier) {
  const bool writes = op->flags & EMU_WRITES;
  if (op->flags & EMU_STRENGTH && earlier->code & EMU_STRENGTH &&
      emu_serial(earlier->thread) == emu_serial(emu_actor.thread))
    return false;
  const bool lenient = !emu_config.strict && emu_actor.task->kind == EMU_TASK_KERNEL &&
                       emu_task_of(earlier->thread)->kind == EMU_TASK_KERNEL;
  if (lenient && (is_benign_read(op, earlier) || (earlier->code & EMU_AGREED && !writes)))
    return false;
  if (lenient && writes && (op->flags & EMU_STRENGTH) < EMU_ATOMIC && emu_watch_store(op)) {
    if (!conflict.thread)
      conflict = *earlier;
    return true;
  }
  report_race(op, earlier);
  return false;
}

/* Two volatile or atomic accesses of device scope never race. */
EMU_HOT bool check_pair(const emu_mem_op *op, const emu_past_access *earlier) {
  const uint32_t code = (uint32_t)earlier->code, flags = op->flags;
  if (flags & EMU_STRENGTH && code & EMU_STRENGTH && !((flags | code) & EMU_BLOCK_SCOPE))
    return false;
  return EMU_RARE(!emu_is_ordered(earlier)) && judge_unordered(op, earlier);
}

EMU_HOT void check_cell(emu_cell *cell, const emu_mem_op *op, emu_past_access access) {
  const bool agreed = check_pair(op, &cell->write);
  if (!(op->flags & EMU_WRITES)) {
    emu_acquire_from(&cell->write, access.code);
    emu_record_read(cell, access);
    return;
  }
  check_pair(op, &cell->others[0]);
  check_pair(op, &cell->others[1]);
  access.code |= agreed ? EMU_AGREED : 0;
  emu_record_write(cell, access);
}

void emu_check_races(const emu_mem_op *op) {
  const emu_past_access access = {emu_actor.thread, emu_order.now,
                                  emu_access_code(op->site, op->flags)};
  size_t offset = op->address - op->area->origin;
  for (const size_t end = offset + op->bytes; offset < end;) {
    const size_t page_end = (offset | (EMU_PAGE_BYTES - 1)) + 1;
    const size_t bytes = (end < page_end ? end : page_end) - offset;
    emu_page *page = emu_page_for(op->area->shadow, offset, bytes);
    emu_cell *cell = emu_cell_at(page, offset);
    for (size_t count = bytes >> page->cell_bits; count; count--)
      check_cell(cell++, op, access);
    offset += bytes;
  }
}

EMU_HOT uint32_t check_lanes(const emu_warp_op *op, bool writes) {
  emu_shadow *shadow = op->area->shadow;
  const uintptr_t origin = op->area->origin;
  const uint32_t bytes = op->bytes, first = emu_actor.thread & ~(EMU_LANES - 1U);
  emu_past_access access = {0, emu_order.now, emu_access_code(op->site, writes ? EMU_WRITES : 0)};
  uint32_t done = op->lanes;
  EMU_EACH_LANE (lane, op->lanes) {
    const size_t offset = op->addresses[lane] - origin;
    access.thread = first + lane;
    if (!emu_record_if_clearly_ordered(emu_page_for(shadow, offset, bytes), offset, bytes, access,
                                       writes))
      done &= ~(1U << lane);
  }
  return done;
}

uint32_t emu_check_warp_races_quickly(const emu_warp_op *op) {
  return op->writes ? check_lanes(op, true) : check_lanes(op, false);
}

void emu_forget_reads(const emu_mem_op *read, emu_thread_id first, uint32_t lanes, emu_time time) {
  const int32_t code = emu_access_code(read->site, 0);
  for (size_t i = 0; i < read->bytes; i++) {
    const size_t offset = read->address + i - read->area->origin;
    emu_page *page = read->area->shadow->pages[offset >> EMU_PAGE_BITS];
    for (size_t k = 0; page && k < 2; k++) {
      emu_past_access *other = &emu_cell_at(page, offset)->others[k];
      const uint32_t lane = other->thread - first;
      if (lane < EMU_LANES && lanes >> lane & 1 && other->code == code && other->time == time)
        *other = (emu_past_access){0};
    }
  }
}
