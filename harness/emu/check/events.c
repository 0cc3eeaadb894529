#include "emu/check/events.h"

#include <string.h>

static emu_area *with_checkers(emu_area *area) {
  area->own_shadow.is_global = area->kind != EMU_AREA_SHARED && area->kind != EMU_AREA_READ_ONLY;
  if (area->own_shadow.is_global)
    emu_shadow_init(area->shadow, area->room);
  return area;
}

emu_area *emu_on_allocate(emu_area_kind kind, const volatile void *start, size_t bytes,
                          size_t margin, const char *name) {
  return with_checkers(emu_bounds_add(kind, (uintptr_t)start, bytes, margin, name, false));
}

emu_area *emu_on_load_segment(emu_area_kind kind, uintptr_t start, size_t bytes, const char *name) {
  return with_checkers(emu_bounds_add(kind, start, bytes, 0, name, true));
}

void emu_on_reuse(emu_area *area, const void *start, size_t bytes, const char *name) {
  area->base = (uintptr_t)start;
  area->bytes = start ? bytes : 0;
  if (name)
    *stpncpy(area->name, name, sizeof area->name - 1) = '\0';
  emu_shadow_forget(area->shadow);
  emu_stream_order_forget(area);
}

void emu_on_free(emu_area *area) {
  emu_shadow_free(&area->own_shadow);
  emu_unwritten_remove(area);
  emu_bounds_remove(area);
}

void emu_on_epoch_end(void) {
  emu_forget_shadows();
  emu_order_forget();
  emu_forget_serials();
}

/* When times or serial numbers run short, the past is forgotten. That can only hide a race. */
void emu_on_launch(bool alone, bool follows_all) {
  if (alone && (emu_serial(emu_newest_thread()) > EMU_SERIALS / 4 || emu_order_is_running_out()))
    emu_on_epoch_end();
  if (follows_all)
    emu_order_drop_clocks();
  if (alone)
    emu_forget_waiting();
  emu_note_progress();
}

emu_block_order *emu_on_block_begin(uint32_t serial, uint32_t thread_count) {
  emu_note_progress();
  return emu_order_begin_block(serial, thread_count);
}

void emu_on_copy(const emu_task *task, const emu_mem_op *op) {
  emu_check_stream_order(op->area, task, op->flags & EMU_WRITES, op->site);
}

/* Its first mebibyte is enough to meet whatever else uses the buffer. */
void emu_on_concurrent_copy(const emu_mem_op *op) {
  enum { RECORDED_BYTES = 1 << 20 };
  emu_mem_op start = *op;
  start.bytes = op->bytes < RECORDED_BYTES ? op->bytes : RECORDED_BYTES;
  emu_block_order *block = emu_order_begin_block(emu_serial(emu_actor.thread), 1);
  emu_order_enter_block(block, 0);
  emu_check_races(&start);
  emu_order_end_block(block);
}

void emu_on_move_done(const emu_move *move) {
  emu_area *area = emu_area_at((uintptr_t)move->to);
  if (area)
    emu_mark_unwritten(area, (uintptr_t)move->to, move->bytes, move->poison);
}

emu_past_access emu_on_sync_write(const emu_mem_op *op, bool reads) {
  emu_on_any_access(op);
  return emu_check_sync_write(op, reads);
}

/* The lanes that need no closer look from the checker of unwritten memory. */
static uint32_t written_lanes(const emu_warp_op *op) {
  uint32_t lanes = op->lanes;
  if (!op->area->unwritten ||
      (op->coalesced == UINT32_MAX &&
       emu_check_unwritten_quickly(op->area, op->addresses[0], EMU_STRIPE_LANES * (size_t)op->bytes,
                                   op->writes) &&
       emu_check_unwritten_quickly(op->area, op->addresses[EMU_STRIPE_LANES],
                                   EMU_STRIPE_LANES * (size_t)op->bytes, op->writes)))
    return lanes;
  EMU_EACH_LANE (lane, op->lanes) {
    const bool fine =
        op->bytes == 4
            ? emu_check_unwritten_quickly(op->area, op->addresses[lane], 4, op->writes)
            : emu_check_unwritten_quickly(op->area, op->addresses[lane], op->bytes, op->writes);
    lanes &= ~((uint32_t)!fine << lane);
  }
  return lanes;
}

/* The half-warp from that lane on, if its addresses are consecutive; else no lanes. */
static uint32_t coalesced_half(const emu_warp_op *op, uint32_t first) {
  const uint32_t half = EMU_FIRST_STRIPE << first;
  const uint64_t *addresses = op->addresses + first, bytes = op->bytes;
  if (half & ~op->lanes ||
      addresses[EMU_STRIPE_LANES - 1] - addresses[0] != (EMU_STRIPE_LANES - 1) * bytes)
    return 0;
  uint64_t uneven = 0;
  for (uint32_t lane = 0; lane < EMU_STRIPE_LANES - 2; lane++)
    uneven |= addresses[lane + 1] - addresses[lane] - bytes;
  return uneven ? 0 : half;
}

uint32_t emu_on_warp_access(emu_warp_op *op) {
  const bool global = op->area->kind != EMU_AREA_SHARED;
  if (global && !emu_stream_order_is_checked(op->area, op->writes))
    return 0;
  if (op->writes && global)
    emu_order_global_writes(op->lanes);
  op->coalesced = coalesced_half(op, 0) | coalesced_half(op, EMU_STRIPE_LANES);
  return written_lanes(op) & emu_check_warp_races_quickly(op);
}

void emu_on_async_begin(const emu_mem_op *op) {
  emu_on_any_access(op);
  emu_races_begin_copy(op);
}

void emu_on_async_wait(const emu_mem_op *op) {
  if (op->flags & EMU_WRITES && op->area->kind != EMU_AREA_SHARED)
    emu_order_global_write();
  emu_races_end_copy(op, emu_actor.thread, true);
}

void emu_on_store_done(void) {
  const emu_mem_op *store = emu_changing_store();
  emu_races_after_store(store);
  if (store)
    emu_note_progress();
}
