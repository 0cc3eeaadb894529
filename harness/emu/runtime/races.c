#include "emu/runtime/races.h"

#include "emu/runtime/findings.h"

/* A hook runs before its store, so what the store does is judged at the thread's next step. */
static struct {
  wc_touch touch;
  wc_access rival; /* it races with this if it changes memory */
  bool pending, fresh;
  uint8_t before[64];
} store;

static const char *verb(uint32_t code) {
  static const char *const verbs[2][4] = {
      {"reads", "reads (volatile)", "reads atomically", "reads atomically"},
      {"writes", "writes (volatile)", "updates atomically", "updates atomically"}};
  return verbs[(code & WC_WRITES) != 0][code & WC_STRENGTH];
}

static _Noreturn void report_pair(const wc_touch *touch, const wc_access *earlier) {
  const uint32_t code = (uint32_t)earlier->code;
  const char *name = touch->area->name;
  const ptrdiff_t offset = (ptrdiff_t)(touch->address - touch->area->base);
  wc_finding finding;
  if (wc_task_of(earlier->who) != wc_emu.task)
    finding = wc_finding_of(WC_FAULT_WRONG_STREAM,
                            "work on two streams uses byte %td of %s, and nothing orders the two",
                            offset, name);
  else if (code & WC_STRENGTH && touch->flags & WC_STRENGTH)
    finding = wc_finding_of(WC_FAULT_RACE,
                            "two blocks use byte %td of %s, one with an atomic of block scope",
                            offset, name);
  else if (code & WC_WRITES && wc_is_linked(earlier))
    finding = wc_finding_of(WC_FAULT_MISSING_FENCE,
                            "byte %td of %s is handed over by a flag or an atomic, but the writer "
                            "has no fence of wide enough scope in between",
                            offset, name);
  else
    finding = wc_finding_of(
        WC_FAULT_RACE, "two threads use byte %td of %s, and nothing orders them", offset, name);
  wc_add_site(&finding, wc_emu.thread->who, touch->pc, "%s %zu byte%s", verb(touch->flags),
              touch->bytes, touch->bytes == 1 ? "" : "s");
  wc_add_site(&finding, earlier->who, wc_code_pc(earlier->who, earlier->code), "%s it earlier",
              verb(code));
  wc_report(&finding);
}

static bool announce_store(const wc_touch *touch) {
  if (store.pending)
    return true;
  if (touch->bytes > sizeof store.before)
    return false;
  store.touch = *touch;
  store.rival.who = 0;
  store.pending = store.fresh = wc_emu.unsettled = true;
  memcpy(store.before, (const void *)touch->address, touch->bytes);
  return true;
}

void wc_watch_store(const wc_touch *touch) {
  if (!announce_store(touch))
    wc_note_progress();
}

bool wc_store_has_happened(void) {
  const bool fresh = store.pending && store.fresh;
  store.fresh = false;
  return !fresh;
}

void wc_settle_store(void) {
  if (!store.pending)
    return;
  store.pending = false;
  if (memcmp(store.before, (const void *)store.touch.address, store.touch.bytes) == 0)
    return;
  if (store.rival.who)
    report_pair(&store.touch, &store.rival);
  wc_note_progress();
}

/* Lock-free code peeks with plain loads at what others update. In shared memory, a plain load of a
 * counter or of a volatile is a missing barrier instead. */
static bool is_peek(const wc_touch *touch, const wc_access *earlier) {
  const bool reads_now = !(touch->flags & WC_WRITES);
  const uint32_t read = reads_now ? touch->flags : (uint32_t)earlier->code;
  const uint32_t write = reads_now ? (uint32_t)earlier->code : touch->flags;
  if (read & (WC_WRITES | WC_STRENGTH) || !(write & WC_STRENGTH))
    return false;
  if (touch->area->kind == WC_AREA_SHARED)
    return (write & WC_STRENGTH) == WC_ATOMIC;
  return (write & WC_STRENGTH) != WC_VOLATILE || !reads_now || !wc_is_linked(earlier);
}

/* Judges an earlier access that is not ordered before `touch`, and returns if the pair is harmless
 * or if that depends on the value about to be stored. True if the two must then agree. */
static bool judge_pair(const wc_touch *touch, const wc_access *earlier) {
  if (touch->flags & WC_STRENGTH && earlier->code & WC_STRENGTH &&
      wc_serial(earlier->who) == wc_emu.block->serial)
    return false;
  if (wc_emu.config.strict || wc_emu.task->kind != WC_TASK_KERNEL ||
      wc_task_of(earlier->who)->kind != WC_TASK_KERNEL)
    report_pair(touch, earlier);
  if (is_peek(touch, earlier) || (earlier->code & WC_AGREED && !(touch->flags & WC_WRITES)))
    return false;
  /* A store that leaves memory as it was harms nobody. */
  if (!(touch->flags & WC_WRITES) || (touch->flags & WC_STRENGTH) >= WC_ATOMIC ||
      !announce_store(touch))
    report_pair(touch, earlier);
  if (!store.rival.who)
    store.rival = *earlier;
  return true;
}

/* Two volatile or atomic accesses of device scope never race. */
WC_HOT bool check_pair(const wc_touch *touch, const wc_access *earlier) {
  const uint32_t code = (uint32_t)earlier->code, flags = touch->flags;
  if (flags & WC_STRENGTH && code & WC_STRENGTH && !((flags | code) & WC_BLOCK_SCOPE))
    return false;
  return WC_RARE(!wc_ordered(earlier)) && judge_pair(touch, earlier);
}

WC_HOT void record_cell(wc_cell *cell, const wc_touch *touch, wc_access access) {
  const bool agreed = check_pair(touch, &cell->write);
  if (!(touch->flags & WC_WRITES)) {
    wc_hear(&cell->write, access.code);
    wc_add_read(cell, access);
    return;
  }
  check_pair(touch, &cell->others[0]);
  check_pair(touch, &cell->others[1]);
  access.code |= agreed ? WC_AGREED : 0;
  wc_add_write(cell, access);
}

void wc_record(const wc_touch *touch) {
  const wc_access access = {wc_emu.thread->who, wc_emu.now, wc_code(touch->pc, touch->flags)};
  size_t offset = touch->address - touch->area->origin;
  for (const size_t end = offset + touch->bytes; offset < end;) {
    const size_t page_end = (offset | (WC_PAGE_BYTES - 1)) + 1;
    const size_t bytes = (end < page_end ? end : page_end) - offset;
    wc_page *page = wc_page_for(touch->area->history, offset, bytes);
    wc_cell *cell = wc_cell_at(page, offset);
    for (size_t count = bytes >> page->cell_bits; count; count--)
      record_cell(cell++, touch, access);
    offset += bytes;
  }
}

void wc_report_unset(const wc_touch *touch) {
  wc_report_here(WC_FAULT_UNINITIALIZED_READ, touch->pc, verb(touch->flags),
                 "a read of byte %td of %s, which nothing has written",
                 (ptrdiff_t)(touch->address - touch->area->base), touch->area->name);
}
