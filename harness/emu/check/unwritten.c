#include "emu/check/unwritten.h"

#include "emu/common/findings.h"
#include "emu/common/strictness.h"

#include <stdlib.h>
#include <string.h>

void emu_unwritten_remove(emu_area *area) { free(area->unwritten); }

void emu_mark_unwritten(emu_area *area, uintptr_t address, size_t bytes, bool poisoned) {
  if (poisoned && !area->unwritten && area->kind == EMU_AREA_BUFFER &&
      (emu_config.strict || emu_config.waived))
    area->unwritten = emu_zalloc(area->room, 1);
  if (area->unwritten)
    memset(area->unwritten + (address - area->origin), poisoned, bytes);
}

/* A block's shared memory starts with an empty shadow, which so tells what has been written. */
static bool is_unwritten(const emu_mem_op *op) {
  const emu_area *area = op->area;
  const size_t offset = op->address - area->origin;
  if (area->kind == EMU_AREA_SHARED)
    return !emu_first_cell(op)->write.thread;
  return area->unwritten && memchr(area->unwritten + offset, 1, op->bytes);
}

static void report_unwritten(const emu_mem_op *op) {
  const uint64_t key = emu_finding_key(WC_FAULT_UNINITIALIZED_READ, op->site, 0);
  if (emu_count_repeat(key))
    return;
  wc_finding finding = emu_finding_of(WC_FAULT_UNINITIALIZED_READ,
                                      "a read of byte %td of %s, which nothing has written",
                                      emu_offset_of(op), op->area->name);
  emu_add_site(&finding, emu_actor.thread, op->site, "%s", emu_verb(op->flags));
  emu_mark_strict_only(&finding, op->site);
  finding.key = key;
  if (!emu_is_held(op, NULL, &finding))
    emu_report(&finding);
}

void emu_check_unwritten(const emu_mem_op *op) {
  if (op->flags & EMU_WRITES)
    emu_mark_unwritten(op->area, op->address, op->bytes, false);
  else if (is_unwritten(op) && emu_wants_strict_finding(op->site))
    report_unwritten(op);
}
