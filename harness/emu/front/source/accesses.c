#include "emu/front/source/accesses.h"

#include "emu/front/source/include/emu_abi.h"

/* False for memory that needs no further checks, and that so never counts as a step. */
EMU_HOT bool needs_checks(emu_mem_op *op) {
  if (emu_is_local(op->address))
    return false;
  if (EMU_RARE(!emu_in_kernel())) {
    emu_host_access(op);
    return false;
  }
  if (!emu_locate(op))
    emu_leave_kernel();
  return op->area->kind != EMU_AREA_READ_ONLY;
}

EMU_HOT bool load_quickly(void *to, const emu_mem_op *op, size_t bytes) {
  if (op->bytes != bytes || !emu_access_quickly(op->address, bytes, EMU_READ_ONLY, op->site))
    return false;
  memcpy(to, (const void *)op->address, bytes);
  return true;
}

void wc_emu_load_read_only(void *to, const volatile void *from, size_t bytes, size_t alignment) {
  emu_mem_op op = {
      .address = (uintptr_t)from, .bytes = bytes, .site = EMU_CALLER(), .flags = EMU_READ_ONLY};
  if (emu_in_kernel() && op.address % alignment)
    emu_source_misaligned(op.address, alignment, op.site);
  if (load_quickly(to, &op, sizeof(uint32_t)) || load_quickly(to, &op, sizeof(uint64_t)))
    return;
  if (needs_checks(&op)) {
    emu_source_step(op.site, op.address);
    emu_on_access(&op);
  }
  memcpy(to, (const void *)op.address, bytes);
}

void emu_source_access(uintptr_t address, size_t bytes, bool writes, emu_site site) {
  emu_mem_op op = {
      .address = address, .bytes = bytes, .site = site, .flags = writes ? EMU_WRITES : 0};
  if (!bytes || !needs_checks(&op))
    return;
  if (writes || !EMU_RARE(emu_is_watching_store) || !emu_store_may_be_ahead())
    emu_source_step(site, address);
  emu_on_access(&op);
}

bool emu_source_before_sync(emu_mem_op *op, bool reads) {
  if (emu_in_kernel() && op->address % op->bytes)
    emu_source_misaligned(op->address, op->bytes, op->site);
  if (!needs_checks(op))
    return false;
  emu_source_step(op->site, op->address);
  if (emu_before_sync_access(op, reads))
    emu_suspend();
  return true;
}

void emu_source_volatile(uintptr_t address, size_t bytes, bool writes, emu_site site) {
  emu_mem_op op = {.address = address,
                   .bytes = bytes,
                   .site = site,
                   .flags = EMU_VOLATILE | (writes ? EMU_WRITES : 0)};
  if (address % bytes) /* a struct, whose alignment the compiler checks */
    emu_source_access(address, bytes, writes, site);
  else if (emu_source_before_sync(&op, !writes))
    emu_sync_access(&op, !writes, true);
}

void emu_source_misaligned(uintptr_t address, size_t alignment, emu_site site) {
  const emu_area *area = emu_area_at(address);
  if (area || emu_is_local(address) || emu_enclosing_area_at(address))
    emu_report_misaligned(area ? area->name : "a variable", address, alignment, site);
  else
    emu_report_stray(address, alignment, "accesses", site);
  emu_leave_kernel();
}

void wc_emu_need_global(const volatile void *pointer, const char *function) {
  const uintptr_t address = (uintptr_t)pointer;
  const emu_area *area = *emu_cached_area(address);
  if (EMU_RARE(!area || !emu_area_holds(area, address, 1)))
    area = emu_area_at(address);
  if (area && area->kind == EMU_AREA_SHARED)
    emu_report_here(WC_FAULT_BAD_POINTER, EMU_CALLER(), "passes it",
                    "%s takes only global memory, but is given shared memory", function);
}
