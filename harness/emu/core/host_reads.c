#include "emu/core/host_reads.h"

#include "emu/check/bounds.h"
#include "emu/common/findings.h"

#include <string.h>

enum { MOST_NOTES = 256, SITE_SLOTS = 64, FIRST_READS = 8 };

typedef struct {
  emu_mem_op op;
  uint64_t value;
  uint32_t newest;
} note;

static note notes[MOST_NOTES];
static uint32_t note_count;
static uint64_t reads_by_site[SITE_SLOTS];

static uint64_t value_of(const emu_mem_op *op) {
  uint64_t value = 0;
  memcpy(&value, (const void *)op->address, op->bytes < sizeof value ? op->bytes : sizeof value);
  return value;
}

/* Of a loop's reads it takes the first few, and then ever fewer. */
void emu_note_host_read(const emu_mem_op *op, uint32_t newest) {
  const uint64_t count = ++reads_by_site[emu_mix(op->site) % SITE_SLOTS];
  if (note_count < MOST_NOTES && (count <= FIRST_READS || !(count & (count - 1))))
    notes[note_count++] = (note){*op, value_of(op), newest};
}

static void report(const emu_mem_op *op, const emu_task *kernel) {
  wc_finding finding =
      emu_finding_of(WC_FAULT_WRONG_STREAM,
                     "host code reads byte %td of %s without waiting for the kernel that writes it",
                     emu_offset_of(op), op->area->name);
  emu_add_site(&finding, 0, op->site, "reads it");
  emu_add_site(&finding, 0, kernel->site, "launches the kernel");
  emu_report(&finding);
}

void emu_check_host_reads(const emu_task *writer) {
  for (uint32_t i = note_count; i-- > 0;) {
    const emu_mem_op *op = &notes[i].op;
    const bool exists =
        op->area->kind == EMU_AREA_PINNED && emu_area_holds(op->area, op->address, op->bytes);
    if (exists && value_of(op) == notes[i].value)
      continue;
    if (exists && writer && writer->kind == EMU_TASK_KERNEL && writer->id <= notes[i].newest)
      report(op, writer);
    notes[i] = notes[--note_count];
  }
}

void emu_forget_host_reads(void) {
  note_count = 0;
  memset(reads_by_site, 0, sizeof reads_by_site);
}
