/* The accesses by which threads synchronise: volatile, relaxed, acquire and release loads and
 * stores, and atomics. Each counts as one access, however wide its vector is. */
#include "emu/front/ptx/run/access.h"

enum { WIDEST = 16 };

static uint32_t flags_of(const ptx_instruction *at) {
  const ptx_access *access = &at->access;
  const uint32_t writes = at->op == PTX_OP_STRONG_LOAD ? 0 : EMU_WRITES;
  if (access->semantics == PTX_VOLATILE)
    return EMU_VOLATILE | writes;
  const bool sums = at->op == PTX_OP_ATOMIC &&
                    (access->operation == PTX_ATOM_ADD || access->operation == PTX_ATOM_INC ||
                     access->operation == PTX_ATOM_DEC || access->operation == PTX_ATOM_XOR);
  return (sums ? EMU_ATOMIC_SUM : EMU_ATOMIC) | writes |
         (ptx_core_scope(access->scope) == EMU_SCOPE_BLOCK ? EMU_BLOCK_SCOPE : 0);
}

static emu_area *area_at(uintptr_t address) {
  emu_area *cached = *emu_cached_area(address);
  return cached && cached->kind < EMU_AREA_READ_ONLY && emu_area_holds(cached, address, 1)
             ? cached
             : emu_area_at(address);
}

/* A bad address is left for the access itself to report. */
ptx_delay ptx_before_sync_access(const ptx_group *group) {
  emu_mem_op op = {.bytes = ptx_access_bytes(&group->at->access),
                   .site = ptx_site(group),
                   .flags = flags_of(group->at)};
  bool in_vain = false, global = false, shared = false;
  EMU_EACH_LANE (lane, group->lanes) {
    op.address = ptx_address_of(group, lane);
    if (!op.area || !emu_area_holds(op.area, op.address, op.bytes))
      op.area = area_at(op.address);
    if (!op.area || !emu_area_holds(op.area, op.address, op.bytes) || op.address & (op.bytes - 1))
      continue;
    *(op.area->kind == EMU_AREA_SHARED ? &shared : &global) = true;
    ptx_focus(group, lane);
    in_vain |= group->at->op != PTX_OP_STRONG_STORE && emu_polls_in_vain(&op);
  }
  if (in_vain) {
    emu_spin(op.site);
    return PTX_SPINNING;
  }
  return (global || shared) && emu_may_preempt(op.site, global, op.flags & EMU_WRITES)
             ? PTX_PREEMPTED
             : PTX_GO_ON;
}

/* Works out what an atomic leaves in memory. False for a compare-and-swap that fails. */
static bool update(const ptx_group *group, uint32_t lane, const emu_mem_op *op, const uint8_t *old,
                   uint8_t *result) {
  const ptx_access *access = &group->at->access;
  ptx_get_data(group, lane, 1, result);
  if (access->compares) {
    if (memcmp(result, old, op->bytes) != 0)
      return false;
    ptx_get_data(group, lane, 1U + access->elements, result);
  }
  const ptx_atom_combine combine = access->combine[op->area->kind == EMU_AREA_SHARED];
  for (size_t at = 0; combine && at < op->bytes; at += access->element_bytes) {
    const size_t bytes = access->element_bytes;
    ptx_write_word(result + at,
                   combine(ptx_read_word(old + at, bytes), ptx_read_word(result + at, bytes)),
                   bytes);
  }
  return true;
}

/* Nearly all are of one 32-bit word, for which this needs no call. */
EMU_HOT bool differ(const uint8_t *a, const uint8_t *b, size_t bytes) {
  return (bytes == 4 ? memcmp(a, b, 4) : memcmp(a, b, bytes)) != 0;
}

static void write_lane(const ptx_group *group, uint32_t lane, emu_mem_op *op, uint8_t *memory) {
  const bool reads = group->at->op == PTX_OP_ATOMIC;
  uint8_t old[WIDEST], result[WIDEST];
  memcpy(old, memory, op->bytes);
  const bool stores = update(group, lane, op, old, result);
  const bool changes = stores && differ(old, result, op->bytes);
  /* Code polls with a failed compare-and-swap, by adding zero, or by taking a lock that is held.
   * An atomic that finds its own value there is still a write, unless it goes round in a loop. */
  if (!stores || (reads && !changes && emu_running.thread->poll.again))
    op->flags &= ~(uint32_t)EMU_WRITES;
  emu_sync_access(op, reads, !reads);
  if (changes) {
    memcpy(memory, result, op->bytes);
    emu_note_progress();
  }
  ptx_set_results(group, lane, old);
}

void ptx_sync_access(const ptx_group *group) {
  const bool loads = group->at->op == PTX_OP_STRONG_LOAD;
  const uint32_t flags = flags_of(group->at);
  for (uint32_t rest = group->lanes; rest;) {
    const uint32_t lane = emu_choose(rest, emu_policy.lanes);
    rest &= ~(1U << lane);
    emu_mem_op op;
    uint8_t *memory = ptx_locate(group, lane, flags, &op);
    op.order = ptx_core_order(group->at->access.semantics);
    const bool checked = memory && op.area && op.area->kind != EMU_AREA_READ_ONLY;
    if (loads || !memory) {
      if (checked)
        emu_sync_access(&op, true, true);
      ptx_set_results(group, lane, memory);
    } else if (checked)
      write_lane(group, lane, &op, memory);
    else
      ptx_get_data(group, lane, 1, memory);
    emu_finish_access();
  }
}
