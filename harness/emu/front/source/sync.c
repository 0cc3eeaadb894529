/* The barriers, warp intrinsics and clock of the emulator's CUDA headers. */
#include "emu/front/source/call_paths.h"
#include "emu/front/source/include/emu_abi.h"

EMU_HOT void step_in_kernel(emu_site site, const char *on_host) {
  if (EMU_RARE(!emu_in_kernel()))
    emu_report_unsupported(site, on_host);
  emu_source_step(site, 0);
}

static void check_same_barrier(emu_site site, int line, const emu_barrier *barrier) {
  const emu_fiber *first = barrier->first->context;
  if (first->barrier_line != line)
    emu_report_divergence(site, barrier->first, barrier->threads - 1);
  else
    emu_compare_call_paths(barrier->first, barrier->threads - 1);
}

uint64_t wc_emu_barrier(int line, int predicate) {
  const emu_site site = EMU_CALLER();
  step_in_kernel(site, "barriers in host code");
  const emu_block *block = emu_running.block;
  emu_fiber *fiber = emu_running.thread->context;
  fiber->barrier_line = line;
  fiber->barrier_call = *(const emu_frame *)__builtin_frame_address(0);
  if (block->barriers_in_use)
    check_same_barrier(site, line, &block->barriers[0]);
  emu_arrive_at_barrier(site, (emu_arrival){.warps = block->warp_count, .votes = predicate != 0});
  return emu_suspend();
}

static emu_reduction reduction_of(uint32_t argument) {
  const bool is_signed = argument >> 8 == WC_EMU_SIGNED;
  switch ((wc_emu_operation)(argument & 255)) {
  case WC_EMU_AND:
    return EMU_REDUCE_AND;
  case WC_EMU_OR:
    return EMU_REDUCE_OR;
  case WC_EMU_XOR:
    return EMU_REDUCE_XOR;
  case WC_EMU_MIN:
    return is_signed ? EMU_REDUCE_SIGNED_MIN : EMU_REDUCE_MIN;
  case WC_EMU_MAX:
    return is_signed ? EMU_REDUCE_SIGNED_MAX : EMU_REDUCE_MAX;
  default:
    return EMU_REDUCE_ADD;
  }
}

uint64_t wc_emu_collect(wc_emu_collective kind, uint32_t mask, uint64_t value, uint32_t argument) {
  static const emu_collective kinds[] = {[WC_EMU_SYNCWARP] = EMU_SYNCWARP,
                                         [WC_EMU_BALLOT] = EMU_BALLOT,
                                         [WC_EMU_SHUFFLE] = EMU_SHUFFLE,
                                         [WC_EMU_MATCH] = EMU_MATCH,
                                         [WC_EMU_REDUCE] = EMU_REDUCE};
  const emu_site site = EMU_CALLER();
  step_in_kernel(site, "warp intrinsics in host code");
  emu_collect(site, kinds[kind], mask, value,
              kind == WC_EMU_REDUCE ? reduction_of(argument) : argument);
  return emu_suspend();
}

uint32_t wc_emu_active_mask(int line) {
  const emu_site site = EMU_CALLER();
  step_in_kernel(site, "warp intrinsics in host code");
  emu_ask_active_mask(site, (uint32_t)line);
  return (uint32_t)emu_suspend();
}

void wc_emu_sleep(void) {
  if (!emu_in_kernel())
    return;
  emu_source_step(EMU_CALLER(), 0);
  emu_spin(EMU_CALLER());
  emu_suspend();
}

uint64_t wc_emu_clock(void) {
  if (emu_in_kernel())
    emu_source_step(EMU_CALLER(), 0);
  return emu_read_clock();
}
