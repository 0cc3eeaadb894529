/* The hooks of -fsanitize=thread for loads and stores. Most accesses are plain, aligned and
 * obviously in order; those are dealt with here, without a call. */
#include "emu/runtime/access.h"

/* The commonest ways in which wc_ordered() holds. */
WC_HOT bool clearly_ordered(const wc_access *access, wc_who self) {
  const wc_who difference = access->who ^ self;
  return access->who <= wc_emu.settled || !difference ||
         (difference < WC_BLOCK_THREADS && access->time < wc_emu.block->synced) ||
         (difference < WC_LANES && access->time < wc_emu.block->warp->synced);
}

/* Does what wc_access_plain() would. If it gives up, what it did can safely be done again. */
WC_HOT bool access_quickly(uintptr_t address, size_t bytes, bool writes, const void *pc) {
  const wc_emu_area *area = *wc_area_slot(address);
  if (wc_emu.fuel <= 0 || wc_emu.unsettled || wc_emu.config.strict || address % bytes || !area ||
      !wc_area_holds(area, address, bytes))
    return false;
  if (area->kind != WC_AREA_SHARED && area->checked[writes] != wc_emu.task->id)
    return area->kind == WC_AREA_READ_ONLY && !writes; /* which no task ever checks */
  const size_t offset = address - area->origin;
  wc_page *page = area->history->pages[offset >> WC_PAGE_BITS];
  if (!page || !(bytes >> page->cell_bits))
    return false;
  const wc_access access = {wc_emu.thread->who, wc_emu.now, wc_code(pc, writes ? WC_WRITES : 0)};
  wc_cell *cell = wc_cell_at(page, offset);
  for (size_t count = bytes >> page->cell_bits; count; count--, cell++) {
    if (!clearly_ordered(&cell->write, access.who))
      return false;
    if (writes) {
      if (!clearly_ordered(&cell->others[0], access.who) ||
          !clearly_ordered(&cell->others[1], access.who))
        return false;
      wc_add_write(cell, access);
    } else if (cell->write.code & WC_STRENGTH)
      return false;
    else
      wc_add_read(cell, access);
  }
  if (writes && area->kind != WC_AREA_SHARED)
    wc_emu.thread->unfenced = true;
  wc_emu.fuel--;
  return true;
}

#define HOOK(name, parameters)                                                                     \
  WC_EXPORT void __tsan_##name parameters;                                                         \
  void __tsan_##name parameters

#define PLAIN_HOOK(name, bytes, writes)                                                            \
  HOOK(name, (uintptr_t address)) {                                                                \
    if (!wc_is_local(address) && !access_quickly(address, bytes, writes, WC_CALLER()))             \
      wc_access_plain(address, bytes, writes, WC_CALLER());                                        \
  }
#define VOLATILE_HOOK(name, bytes, writes)                                                         \
  HOOK(name, (uintptr_t address)) { wc_access_volatile(address, bytes, writes, WC_CALLER()); }
#define HOOKS(prefix, bytes)                                                                       \
  PLAIN_HOOK(prefix##read##bytes, bytes, false)                                                    \
  PLAIN_HOOK(prefix##write##bytes, bytes, true)                                                    \
  VOLATILE_HOOK(prefix##volatile_read##bytes, bytes, false)                                        \
  VOLATILE_HOOK(prefix##volatile_write##bytes, bytes, true)
#define WIDE_HOOKS(bytes) HOOKS(, bytes) HOOKS(unaligned_, bytes)

HOOKS(, 1)
WIDE_HOOKS(2)
WIDE_HOOKS(4)
WIDE_HOOKS(8)
WIDE_HOOKS(16)
PLAIN_HOOK(vptr_read, sizeof(void *), false)
PLAIN_HOOK(vptr_update, sizeof(void *), true)

HOOK(read_range, (uintptr_t address, size_t bytes)) {
  wc_access_plain(address, bytes, false, WC_CALLER());
}
HOOK(write_range, (uintptr_t address, size_t bytes)) {
  wc_access_plain(address, bytes, true, WC_CALLER());
}
HOOK(init, (void)) {}
