/* Plain loads and stores. Usually all of a group's addresses lie in one area and are clearly in
 * order, and then the checkers take them in one call. Any other lane goes the long way, alone. */
#include "emu/front/ptx/run/access.h"

#include "emu/front/ptx/run/suspects.h"

static uint64_t read_element(const ptx_access *access, const uint8_t *from) {
  const uint32_t bytes = access->element_bytes;
  const uint64_t word = ptx_read_word(from, bytes);
  const uint64_t sign = (uint64_t)access->is_signed << (8 * bytes - 1);
  return ((word ^ sign) - sign) & access->register_mask;
}

void ptx_set_results(const ptx_group *group, uint32_t lane, const uint8_t *from) {
  const ptx_access *access = &group->at->access;
  uint8_t poison[sizeof(uint64_t)];
  memset(poison, emu_running.poison, sizeof poison);
  for (uint32_t i = 0; i < group->at->destinations; i++)
    ptx_destination(group, i)[lane] =
        read_element(access, from ? from + (size_t)i * access->element_bytes : poison);
}

void ptx_get_data(const ptx_group *group, uint32_t lane, uint32_t first_source, uint8_t *to) {
  const uint32_t bytes = group->at->access.element_bytes;
  for (uint32_t i = 0; i < group->at->access.elements; i++, to += bytes)
    ptx_write_word(to, ptx_source(group, first_source + i)[lane], bytes);
}

void ptx_load_parameter(const ptx_group *group) {
  const ptx_access *access = &group->at->access;
  const uint8_t *from = (const uint8_t *)emu_actor.task->data + access->offset;
  for (uint32_t i = 0; i < access->elements; i++, from += access->element_bytes)
    ptx_fill(ptx_destination(group, i), group->lanes, read_element(access, from));
}

/* Finds the area that holds every lane's access, if one does and nothing else is amiss. */
static bool find_common_area(const ptx_group *group, emu_warp_op *op, ptx_words addresses) {
  const ptx_access *access = &group->at->access;
  const ptx_block *block = group->frame->warp->block;
  const uint64_t *base = ptx_source(group, 0), offset = (uint64_t)access->offset;
  const uint64_t first = ptx_address_of(group, emu_lowest(group->lanes));
  const ptx_space space = ptx_space_of(block, first);
  emu_area *area = *emu_cached_area(first);
  if (!area || !emu_area_holds(area, first, op->bytes) || area->kind >= EMU_AREA_READ_ONLY ||
      (access->space != PTX_GENERIC && access->space != space) ||
      (space == PTX_CONSTANT && op->writes))
    return false;
  const uint64_t window = access->space == PTX_SHARED ? block->shared_window : 0;
  const uint64_t width = access->space == PTX_SHARED ? UINT32_MAX : UINT64_MAX;
  const uint64_t start = area->base, last = start + area->bytes - op->bytes;
  uint64_t outside = 0, bits = 0;
  EMU_FOR_LANES(lane, group->lanes, {
    const uint64_t address = addresses[lane] = window + ((base[lane] + offset) & width);
    bits |= address;
    outside |= (address - start) | (last - address);
  });
  op->area = area;
  return !(outside >> 63) && !(bits & (op->bytes - 1));
}

/* Returns the lanes whose access is checked, and has only to be made. */
static uint32_t check_together(const ptx_group *group, bool writes, ptx_words addresses) {
  const ptx_access *access = &group->at->access;
  emu_warp_op op = {.addresses = addresses,
                    .lanes = group->lanes,
                    .bytes = ptx_access_bytes(access),
                    .writes = writes,
                    .read_only = access->read_only,
                    .site = ptx_site(group)};
  return access->space < PTX_LOCAL && access->used_bytes == ptx_low_bits(op.bytes) &&
                 find_common_area(group, &op, addresses)
             ? emu_on_warp_access(&op)
             : 0;
}

EMU_HOT void gather(const ptx_group *group, uint32_t lanes, const uint64_t *addresses,
                    uint32_t bytes) {
  const ptx_access *access = &group->at->access;
  const uint64_t sign = (uint64_t)access->is_signed << (8 * bytes - 1);
  const uint64_t mask = access->register_mask;
  for (uint32_t i = 0; i < access->elements; i++) {
    uint64_t *to = ptx_destination(group, i);
    EMU_FOR_LANES(lane, lanes, {
      const uint64_t word =
          ptx_read_word((const uint8_t *)addresses[lane] + (size_t)i * bytes, bytes);
      to[lane] = ((word ^ sign) - sign) & mask;
    });
  }
}

EMU_HOT void scatter(const ptx_group *group, uint32_t lanes, const uint64_t *addresses,
                     uint32_t bytes) {
  for (uint32_t i = 0; i < group->at->access.elements; i++) {
    const uint64_t *from = ptx_source(group, 1 + i);
    EMU_FOR_LANES(
        lane, lanes,
        ptx_write_word((uint8_t *)addresses[lane] + (size_t)i * bytes, from[lane], bytes));
  }
}

#define BY_WIDTH(move, group, lanes, addresses)                                                    \
  ((group)->at->access.element_bytes == 4   ? move(group, lanes, addresses, 4)                     \
   : (group)->at->access.element_bytes == 8 ? move(group, lanes, addresses, 8)                     \
   : (group)->at->access.element_bytes == 2 ? move(group, lanes, addresses, 2)                     \
                                            : move(group, lanes, addresses, 1))

void ptx_load(const ptx_group *group) {
  ptx_words addresses;
  const uint64_t first = ptx_address_of(group, emu_lowest(group->lanes));
  const uint32_t together = check_together(group, false, addresses);
  BY_WIDTH(gather, group, together, addresses);
  EMU_EACH_LANE (lane, group->lanes & ~together) {
    emu_mem_op op;
    const uint8_t *from =
        ptx_locate(group, lane, group->at->access.read_only ? EMU_READ_ONLY : 0, &op);
    if (from && op.area && op.area->kind != EMU_AREA_READ_ONLY)
      ptx_check_load(group, lane, &op, (uintptr_t)from);
    ptx_set_results(group, lane, from);
  }
  if (group->at->access.maybe_speculated)
    ptx_suspect_speculation(group, first);
}

static bool changes_memory(const ptx_group *group, uint32_t lanes, const uint64_t *addresses) {
  const uint32_t bytes = group->at->access.element_bytes;
  uint64_t changed = 0;
  for (uint32_t i = 0; i < group->at->access.elements; i++) {
    const uint64_t *from = ptx_source(group, 1 + i);
    EMU_EACH_LANE (lane, lanes) {
      changed |=
          from[lane] ^ ptx_read_word((const uint8_t *)addresses[lane] + (size_t)i * bytes, bytes);
    }
  }
  return changed << (64 - 8 * bytes);
}

void ptx_store(const ptx_group *group) {
  ptx_words addresses;
  const uint32_t together = check_together(group, true, addresses);
  if (EMU_RARE(emu_progress.watching) && changes_memory(group, together, addresses))
    emu_note_progress();
  BY_WIDTH(scatter, group, together, addresses);
  EMU_EACH_LANE (lane, group->lanes & ~together) {
    emu_mem_op op;
    uint8_t *to = ptx_locate(group, lane, EMU_WRITES, &op);
    if (!to)
      continue;
    if (op.area)
      emu_on_access(&op);
    ptx_get_data(group, lane, 1, to);
    emu_finish_access();
  }
}
