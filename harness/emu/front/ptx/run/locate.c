/* Where one lane's access points, and what is wrong with it if it may not be made. */
#include "emu/front/ptx/run/access.h"

#include <stdio.h>

static void refuse_undefined(const ptx_group *group, uint64_t address) {
  const ptx_module *module = group->frame->warp->block->module;
  const uint64_t number = (address - PTX_SYMBOL_WINDOW) >> PTX_SYMBOL_BITS;
  if (number >= module->symbols.count || module->symbols.at[number]->space == PTX_CODE)
    return;
  char what[224];
  snprintf(what, sizeof what, "the device variable %.160s, which no PTX defines",
           module->symbols.at[number]->variable.name);
  emu_report_unsupported(ptx_site(group), what);
}

/* False, after a report, if the instruction cannot reach that space. */
static bool check_space(const ptx_group *group, const emu_mem_op *op, ptx_space named,
                        ptx_space found) {
  static const char *const names[] = {[PTX_GLOBAL] = "global",
                                      [PTX_CONSTANT] = "constant",
                                      [PTX_SHARED] = "shared",
                                      [PTX_LOCAL] = "local",
                                      [PTX_PARAMETER] = "local"};
  const char *verb = emu_verb(op->flags);
  if (named >= PTX_SHARED && (named == PTX_SHARED ? found != PTX_SHARED : found < PTX_LOCAL))
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, op->site, verb, "%s %zu byte%s far outside %s memory",
                    verb, op->bytes, op->bytes == 1 ? "" : "s", names[named]);
  else if (group->at->op == PTX_OP_ATOMIC && found >= PTX_LOCAL)
    emu_report_here(WC_FAULT_BAD_POINTER, op->site, verb,
                    "an atomic on a thread's local memory, which the device does not allow");
  else if (named == PTX_GLOBAL && (found == PTX_SHARED || found == PTX_LOCAL))
    emu_report_here(WC_FAULT_BAD_POINTER, op->site, verb,
                    "an instruction for global memory is given %s memory", names[found]);
  else if (found == PTX_CONSTANT && op->flags & EMU_WRITES)
    emu_report_here(WC_FAULT_BAD_POINTER, op->site, verb, "a write to constant data");
  else
    return true;
  return false;
}

static uint8_t *find_bytes(const ptx_group *group, uint32_t lane, emu_mem_op *op, ptx_space space) {
  if (space >= PTX_LOCAL)
    return ptx_local_bytes(group, lane, op->address - PTX_LOCAL_WINDOW, op->bytes,
                           op->flags & EMU_WRITES);
  if (EMU_RARE(op->address >= PTX_SYMBOL_WINDOW))
    refuse_undefined(group, op->address);
  return emu_locate(op) ? (uint8_t *)op->address : NULL;
}

/* A kernel goes on past a bad access, unless it keeps making them. */
static uint8_t *count_bad_access(const ptx_group *group) {
  enum { MOST = 4096 };
  if (++group->frame->warp->block->bad_accesses > MOST)
    emu_trap();
  return NULL;
}

uint8_t *ptx_locate(const ptx_group *group, uint32_t lane, uint32_t flags, emu_mem_op *op) {
  const ptx_access *access = &group->at->access;
  const uint64_t address = ptx_address_of(group, lane);
  const ptx_space space = ptx_space_of(group->frame->warp->block, address);
  const uint32_t bytes = ptx_access_bytes(access), first = emu_lowest(access->used_bytes);
  /* A widened load may reach past its variable with the bytes that nothing uses. */
  *op = (emu_mem_op){.address = address + first,
                     .bytes = 32 - (uint32_t)__builtin_clz(access->used_bytes) - first,
                     .site = ptx_site(group),
                     .flags = flags};
  ptx_focus(group, lane);
  uint8_t *found =
      check_space(group, op, access->space, space) ? find_bytes(group, lane, op, space) : NULL;
  if (found && !(address & (bytes - 1)))
    return found - first;
  if (found)
    emu_report_misaligned(op->area ? op->area->name : "a local variable", address, bytes, op->site);
  return count_bad_access(group);
}

uint8_t *ptx_locate_range(const ptx_group *group, uint32_t lane, ptx_space named,
                          uint32_t alignment, emu_mem_op *op) {
  const ptx_space space = ptx_space_of(group->frame->warp->block, op->address);
  op->site = ptx_site(group);
  ptx_focus(group, lane);
  if (!check_space(group, op, named, space))
    return count_bad_access(group);
  if (space >= PTX_LOCAL)
    emu_report_here(WC_FAULT_BAD_POINTER, op->site, emu_verb(op->flags),
                    "an instruction for global or shared memory is given local memory");
  else if (find_bytes(group, lane, op, space)) {
    if (!(op->address & (alignment - 1)))
      return (uint8_t *)op->address;
    emu_report_misaligned(op->area->name, op->address, alignment, op->site);
  }
  return count_bad_access(group);
}

bool ptx_peek(const ptx_group *group, uint32_t lane, uint64_t address, void *to, size_t bytes) {
  emu_mem_op op = {.address = address, .bytes = bytes, .site = ptx_site(group)};
  const uint8_t *from =
      find_bytes(group, lane, &op, ptx_space_of(group->frame->warp->block, address));
  if (from)
    memcpy(to, from, bytes);
  return from != NULL;
}
