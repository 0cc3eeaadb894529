/* A warp's lanes that are not running, sorted by how far they have come. */
#include "emu/front/ptx/run/machine.h"

/* Lanes in a callee are as far as their call, but after those that have yet to make it. */
static bool is_behind(const ptx_group *first, const ptx_group *second) {
  const ptx_frame *a = first->frame, *b = second->frame;
  const ptx_instruction *at_a = first->at, *at_b = second->at;
  uint32_t callee_a = 0, callee_b = 0;
  while (a != b)
    if (a->depth >= b->depth) {
      callee_a = a->function->symbol->number + 1;
      at_a = a->call;
      a = a->caller;
    } else {
      callee_b = b->function->symbol->number + 1;
      at_b = b->call;
      b = b->caller;
    }
  return at_a == at_b ? callee_a < callee_b : at_a->order < at_b->order;
}

void ptx_leave_at(const ptx_group *group, const ptx_instruction *at, uint32_t lanes) {
  ptx_warp *warp = group->frame->warp;
  const ptx_group left = {group->frame, at, lanes};
  if (!lanes)
    return;
  uint32_t place = 0;
  while (place < warp->group_count && is_behind(&warp->groups[place], &left))
    place++;
  ptx_group *there = &warp->groups[place];
  if (place < warp->group_count && there->at == at && there->frame == left.frame) {
    there->lanes |= lanes;
    return;
  }
  for (uint32_t i = warp->group_count++; i > place; i--)
    warp->groups[i] = warp->groups[i - 1];
  *there = left;
}

ptx_group ptx_take_group(ptx_warp *warp, uint32_t wanted) {
  ptx_group *first = warp->groups;
  while (!(first->lanes & wanted))
    first++;
  const ptx_group taken = {first->frame, first->at, first->lanes & wanted};
  if (!(first->lanes &= ~wanted))
    for (warp->group_count--; first < warp->groups + warp->group_count; first++)
      first[0] = first[1];
  return taken;
}

void ptx_crash(const ptx_group *group, const char *action, const char *message) {
  emu_report_here(WC_FAULT_CRASH, ptx_site(group), action, "%s", message);
  emu_fault_device(EMU_TRAPPED);
  emu_trap();
  ptx_leave_at(group, group->at, group->lanes);
}
