/* The bounds checker: the map of all areas, and what it means to miss them. */
#ifndef EMU_CHECK_BOUNDS_H
#define EMU_CHECK_BOUNDS_H

#include "emu/check/area.h"

enum { EMU_AREA_CACHE = 1024 };
EMU_INTERNAL emu_area *emu_area_cache[EMU_AREA_CACHE];

/* Adds an area of `bytes` at `start`, which is also blamed for `margin` bytes on either side. An
 * `enclosing` one, such as a library's data segment, may have other areas inside it. */
emu_area *emu_bounds_add(emu_area_kind kind, uintptr_t start, size_t bytes, size_t margin,
                         const char *name, bool enclosing);
void emu_bounds_remove(emu_area *area);

/* The area that is blamed for the address, or NULL. */
emu_area *emu_area_at(uintptr_t address);
emu_area *emu_enclosing_area_at(uintptr_t address);
/* The area that allows the access. If there is none, it reports that and gives NULL. */
emu_area *emu_area_search(uintptr_t address, size_t bytes, const char *verb, emu_site site);

void emu_report_stray(uintptr_t address, size_t bytes, const char *verb, emu_site site);
void emu_report_misaligned(const char *name, uintptr_t address, size_t alignment, emu_site site);
/* Reports host code that touches device memory. Returns the address's area, if it has one. */
emu_area *emu_check_host_access(uintptr_t address, const char *verb, emu_site site);

EMU_HOT emu_area **emu_cached_area(uintptr_t address) {
  return &emu_area_cache[(address >> 12 ^ address >> 20) % EMU_AREA_CACHE];
}

/* The same as emu_area_search, through the cache. */
EMU_HOT emu_area *emu_area_for(uintptr_t address, size_t bytes, const char *verb, emu_site site) {
  emu_area *area = *emu_cached_area(address);
  if (EMU_RARE(!area || !emu_area_holds(area, address, bytes)))
    return emu_area_search(address, bytes, verb, site);
  return area;
}

/* False for most addresses that were never in an area. It needs no lock. */
bool emu_may_be_in_area(uintptr_t address);

#endif
