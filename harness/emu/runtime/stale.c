#include "emu/runtime/stale.h"

#include "emu/runtime/findings.h"
#include "emu/runtime/policy.h"

/* The time of a cell's first other access, while that is nobody's. */
enum { NOTHING_KEPT, KEPT_FIRST, KEPT_LATER };

static struct {
  void *address;
  size_t bytes;
  uint64_t newest;
} swapped;

typedef struct {
  wc_cell *cells;
  size_t count, width;
} span;

static span span_of(const wc_touch *touch) {
  const size_t offset = touch->address - touch->area->origin;
  wc_page *page = wc_page_for(touch->area->history, offset, touch->bytes);
  return (span){wc_cell_at(page, offset), touch->bytes >> page->cell_bits,
                (size_t)1 << page->cell_bits};
}

/* The eight bytes of an unused access that follow its `who`. */
static void *kept_bytes(wc_cell *cell) { return (uint8_t *)&cell->others[1] + sizeof(wc_who); }

void wc_keep_replaced(const wc_touch *touch, bool first) {
  const span all = span_of(touch);
  for (size_t i = 0; i < all.count; i++) {
    all.cells[i].others[0].time = first ? KEPT_FIRST : KEPT_LATER;
    all.cells[i].others[1].who = 0;
    memcpy(kept_bytes(&all.cells[i]), (const void *)(touch->address + i * all.width), all.width);
  }
}

/* The payload's side of a flag: a different store of the same block, made later and seen by a
 * different load. Words that carry their own tag look the same, but are read again. */
static bool follows_flag(const wc_touch *touch, const wc_access *write) {
  const wc_signal *flag = &wc_emu.thread->fiber->heard;
  return wc_serial(flag->who) == wc_serial(write->who) && flag->time > write->time &&
         flag->write_code != write->code && flag->read_code != wc_code(touch->pc, touch->flags);
}

bool wc_begin_stale_read(const wc_touch *touch) {
  const span all = span_of(touch);
  const wc_access write = all.cells->write;
  for (size_t i = 0; i < all.count; i++) {
    const wc_cell *cell = &all.cells[i];
    if (cell->others[0].who || cell->others[0].time == NOTHING_KEPT ||
        cell->write.time != write.time)
      return false;
  }
  if (wc_serial(write.who) == wc_emu.block->serial || wc_task_of(write.who) != wc_emu.task)
    return false;
  /* A fence that comes after the flag would have been too late, had this thread been quicker. */
  const bool flagged = follows_flag(touch, &write);
  if (wc_is_fenced(&write, flagged ? wc_emu.thread->acquired : UINT32_MAX))
    return false;
  if (!flagged && !wc_is_linked(&write) && !wc_chance(wc_policy.stale_odds))
    return false;

  swapped.address = (void *)touch->address;
  swapped.bytes = touch->bytes;
  memcpy(&swapped.newest, swapped.address, swapped.bytes);
  wc_fiber *fiber = wc_emu.thread->fiber;
  const bool first = all.cells->others[0].time == KEPT_FIRST;
  for (size_t i = 0; i < all.count; i++) {
    memcpy((uint8_t *)swapped.address + i * all.width, kept_bytes(&all.cells[i]), all.width);
    all.cells[i].others[0].time = NOTHING_KEPT;
  }
  /* The older value may be a signal too. Its time is gone, and the newer one's bounds it. */
  if (!first)
    wc_emu.thread->acquired = wc_later(wc_emu.thread->acquired, write.time);
  wc_emu.unsettled = true;
  wc_note_progress();
  if (flagged && first && memcmp(&swapped.newest, swapped.address, swapped.bytes) != 0) {
    fiber->stale.address = touch->address;
    fiber->stale.pc = touch->pc;
    fiber->stale.writer = write.who;
    fiber->stale.write_pc = wc_code_pc(write.who, write.code);
    fiber->stale.flag_writer = fiber->heard.who;
    fiber->stale.flag_pc = wc_code_pc(fiber->heard.who, fiber->heard.write_code);
  }
  return true;
}

void wc_end_stale_read(void) {
  if (swapped.address)
    memcpy(swapped.address, &swapped.newest, swapped.bytes);
  swapped.address = NULL;
}

void wc_report_stale(const wc_thread *thread) {
  const wc_fiber *fiber = thread->fiber;
  const wc_emu_area *area = wc_area_at(fiber->stale.address);
  wc_finding finding =
      wc_finding_of(WC_FAULT_MISSING_FENCE,
                    "a flag was visible before the value in %s that it announces, for "
                    "the writer has no fence of wide enough scope in between",
                    area ? area->name : "global memory");
  wc_add_site(&finding, thread->who, fiber->stale.pc, "reads the old value");
  wc_add_site(&finding, fiber->stale.writer, fiber->stale.write_pc, "writes the value");
  wc_add_site(&finding, fiber->stale.flag_writer, fiber->stale.flag_pc, "writes the flag");
  wc_report(&finding);
}
