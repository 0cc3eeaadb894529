#include "emu/core/access.h"

#include "emu/common/findings.h"
#include "emu/core/blocks.h"
#include "emu/core/grid_sync.h"
#include "emu/core/threads.h"

bool emu_locate(emu_mem_op *op) {
  const uint32_t writes = op->flags & EMU_WRITES;
  op->area = emu_area_for(op->address, op->bytes, emu_verb(writes), op->site);
  if (op->area && op->area->kind == EMU_AREA_READ_ONLY && writes) {
    emu_report_here(WC_FAULT_BAD_POINTER, op->site, "writes", "a write to constant data");
    return false;
  }
  return op->area != NULL;
}

bool emu_polls_in_vain(const emu_mem_op *op) {
  enum { LONGEST_LOOP = 8 };
  __auto_type poll = &emu_running.thread->poll;
  const emu_time written = emu_first_cell(op)->write.time;
  const bool again = poll->address == op->address && poll->site == op->site;
  const bool futile = again && poll->written == written;
  poll->again = again;
  /* The load to compare with is the 1st, 2nd, 4th and then every 8th since the last repeat. */
  poll->age = again || poll->age == 2 * LONGEST_LOOP - 1 ? LONGEST_LOOP : poll->age + 1;
  if (!(poll->age & (poll->age - 1))) {
    poll->address = op->address;
    poll->site = op->site;
    poll->written = written;
  }
  return futile;
}

bool emu_before_sync_access(const emu_mem_op *op, bool reads) {
  if (!reads || !emu_polls_in_vain(op))
    return emu_may_preempt(op->site, op->area->kind != EMU_AREA_SHARED, op->flags & EMU_WRITES);
  emu_spin(op->site);
  return true;
}

void emu_sync_access(const emu_mem_op *op, bool reads, bool may_lag) {
  const bool global = op->area->kind != EMU_AREA_SHARED;
  if (EMU_RARE(emu_is_grid_sync(op))) {
    emu_grid_sync_access(op);
    if (op->flags & EMU_WRITES)
      emu_wake_spinners();
    return;
  }
  may_lag &= (global || emu_config.strict) && op->bytes <= sizeof(uint64_t);
  if (reads)
    emu_note_reread(op->address);
  if (!(op->flags & EMU_WRITES)) {
    emu_on_any_access(op);
    if (!may_lag || !emu_begin_stale_read(op))
      emu_check_races(op);
    return;
  }
  const emu_past_access replaced = emu_on_sync_write(op, reads);
  if (global)
    emu_wake_spinners();
  if (!reads && may_lag)
    emu_keep_replaced(op, &replaced);
}
