#include "emu/core/stale.h"

#include "emu/check/block_log.h"
#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/core/policy.h"

#include <string.h>

/* A write leaves its cell's two read records empty, and the replaced value is kept there until a
 * read fills them. The first record's time says what is kept, and the second holds the bytes. */
enum {
  NOTHING_KEPT,
  KEPT_FIRST, /* the value from before the kernel */
  KEPT_PLAIN, /* a value that the kernel wrote with a plain store */
  KEPT_SYNC   /* a value that the kernel wrote with a sync write */
};

bool emu_is_reading_stale;

static struct {
  void *address;
  size_t bytes;
  uint64_t newest;
} swapped;

typedef struct {
  emu_cell *cells;
  size_t count, width;
} span;

static span span_of(const emu_mem_op *op) {
  const size_t offset = op->address - op->area->origin;
  emu_page *page = emu_page_for(op->area->shadow, offset, op->bytes);
  return (span){emu_cell_at(page, offset), op->bytes >> page->cell_bits,
                (size_t)1 << page->cell_bits};
}

/* The eight bytes of the second read record that follow its thread. */
static void *kept_bytes(emu_cell *cell) {
  return (uint8_t *)&cell->others[1] + sizeof(emu_thread_id);
}

void emu_keep_replaced(const emu_mem_op *op, const emu_past_access *replaced) {
  const span all = span_of(op);
  const bool first = !replaced->thread || emu_task_of(replaced->thread) != emu_actor.task;
  for (size_t i = 0; i < all.count; i++) {
    all.cells[i].others[0].time = first                           ? KEPT_FIRST
                                  : replaced->code & EMU_STRENGTH ? KEPT_SYNC
                                                                  : KEPT_PLAIN;
    all.cells[i].others[1].thread = 0;
    memcpy(kept_bytes(&all.cells[i]), (const void *)(op->address + i * all.width), all.width);
  }
}

/* Whether `write` looks like a payload whose flag the thread has just read: the flag is another
 * store of the same block, made later and seen by another load. Words that carry their own tag look
 * the same, but are read again. */
static bool follows_flag(const emu_mem_op *op, const emu_past_access *write) {
  const emu_acquisition *flag = &emu_own_order()->last;
  return emu_serial(flag->write.thread) == emu_serial(write->thread) &&
         flag->write.time > write->time && flag->write.code != write->code &&
         flag->read_code != emu_access_code(op->site, op->flags);
}

static void remember(const emu_mem_op *op, const emu_past_access *write) {
  const emu_past_access *flag = &emu_own_order()->last.write;
  emu_running.thread->read_stale = true;
  emu_running.block->stale_reads[emu_rank(emu_actor.thread)] =
      (emu_stale_read){.address = op->address,
                       .site = op->site,
                       .writer = write->thread,
                       .write_site = emu_code_site(write->thread, write->code),
                       .flag_writer = flag->thread,
                       .flag_site = emu_code_site(flag->thread, flag->code)};
}

bool emu_begin_stale_read(const emu_mem_op *op) {
  const span all = span_of(op);
  const emu_past_access write = all.cells->write;
  for (size_t i = 0; i < all.count; i++) {
    const emu_cell *cell = &all.cells[i];
    if (cell->others[0].thread || cell->others[0].time == NOTHING_KEPT ||
        cell->write.time != write.time)
      return false;
  }
  if (emu_task_of(write.thread) != emu_actor.task)
    return false;
  const emu_time kept = all.cells->others[0].time;
  const bool remote = emu_serial(write.thread) != emu_serial(emu_actor.thread);
  /* A fence that comes after the flag would have been too late, had this thread been quicker. */
  const bool flagged = remote && follows_flag(op, &write);
  const bool lags =
      remote && !emu_is_fenced(&write, flagged ? emu_own_order()->clock.acquired : UINT32_MAX);
  /* Each thread is tested in turn, until one waits or reads the new value. */
  const bool tests = kept != KEPT_SYNC && emu_wants_stale_read(op, &write);
  if (!tests && !(lags && (flagged || emu_is_linked(&write) || emu_chance(emu_policy.stale_odds))))
    return false;

  swapped.address = (void *)op->address;
  swapped.bytes = op->bytes;
  memcpy(&swapped.newest, swapped.address, swapped.bytes);
  for (size_t i = 0; i < all.count; i++) {
    memcpy((uint8_t *)swapped.address + i * all.width, kept_bytes(&all.cells[i]), all.width);
  }
  const bool differs = memcmp(&swapped.newest, swapped.address, swapped.bytes) != 0;
  for (size_t i = 0; !(tests && differs) && i < all.count; i++)
    all.cells[i].others[0].time = NOTHING_KEPT;
  if (kept != KEPT_FIRST) /* the older value may be a sync write too */
    emu_on_stale_read(op, &write, all.cells->link);
  emu_is_reading_stale = true;
  emu_note_progress();
  if (differs && flagged && lags && kept == KEPT_FIRST)
    remember(op, &write);
  if (differs && tests)
    emu_suspect_stale_read(op, &write);
  return true;
}

void emu_end_stale_read(void) {
  memcpy(swapped.address, &swapped.newest, swapped.bytes);
  emu_is_reading_stale = false;
}

void emu_report_stale(const emu_thread *thread) {
  const emu_stale_read *read = &emu_running.block->stale_reads[emu_rank(thread->id)];
  const emu_area *area = emu_area_at(read->address);
  wc_finding finding =
      emu_finding_of(WC_FAULT_MISSING_FENCE,
                     "a flag was visible before the value in %s that it announces, for "
                     "the writer has no fence of wide enough scope in between",
                     area ? area->name : "global memory");
  emu_add_site(&finding, thread->id, read->site, "reads the old value");
  emu_add_site(&finding, read->writer, read->write_site, "writes the value");
  emu_add_site(&finding, read->flag_writer, read->flag_site, "writes the flag");
  emu_report(&finding);
}
