#include "emu/check/bounds.h"

#include "emu/common/findings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

emu_area *emu_area_cache[EMU_AREA_CACHE];

static struct {
  emu_area **at; /* by address, and disjoint */
  size_t count, room;
} sorted;
static emu_area *enclosing_areas; /* newest first; the first that fits counts */
static emu_area *idle;

/* A granule's flag is set for good once an area has touched it. Far granules share a flag. */
enum { GRANULE_BITS = 16, GRANULES = 1 << 20 };
static _Atomic bool granules[GRANULES];

bool emu_may_be_in_area(uintptr_t address) {
  return granules[(address >> GRANULE_BITS) % GRANULES];
}

/* How many areas start at or before the address. */
static size_t position(uintptr_t address) {
  size_t low = 0, high = sorted.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (sorted.at[middle]->first <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void insert(emu_area *area) {
  for (uintptr_t at = area->first >> GRANULE_BITS; at <= area->end >> GRANULE_BITS; at++)
    if (!granules[at % GRANULES])
      granules[at % GRANULES] = true;
  if (sorted.count == sorted.room) {
    sorted.room = 2 * sorted.room + 64;
    emu_area **larger = emu_zalloc(sorted.room, sizeof(emu_area *));
    if (sorted.count)
      memcpy(larger, sorted.at, sorted.count * sizeof(emu_area *));
    free(sorted.at);
    sorted.at = larger;
  }
  const size_t at = position(area->first);
  memmove(&sorted.at[at + 1], &sorted.at[at], (sorted.count++ - at) * sizeof(emu_area *));
  sorted.at[at] = area;
}

emu_area *emu_bounds_add(emu_area_kind kind, uintptr_t start, size_t bytes, size_t margin,
                         const char *name, bool enclosing) {
  emu_area *area = idle ? idle : emu_zalloc(1, sizeof *area);
  idle = area->next;
  *area = (emu_area){.base = start,
                     .bytes = bytes,
                     .origin = start & ~(uintptr_t)15,
                     .shadow = &area->own_shadow,
                     .kind = kind,
                     .first = start - margin,
                     .end = start + bytes + margin,
                     .room = bytes + start % 16,
                     .own_shadow = area->own_shadow};
  snprintf(area->name, sizeof area->name, "%s", name);
  if (enclosing) {
    area->next = enclosing_areas;
    enclosing_areas = area;
  } else
    insert(area);
  return area;
}

void emu_bounds_remove(emu_area *area) {
  const size_t after = position(area->first);
  memmove(&sorted.at[after - 1], &sorted.at[after], (sorted.count-- - after) * sizeof(emu_area *));
  area->bytes = 0;
  area->next = idle;
  idle = area;
}

emu_area *emu_area_at(uintptr_t address) {
  const size_t after = position(address);
  return after && address < sorted.at[after - 1]->end ? sorted.at[after - 1] : NULL;
}

emu_area *emu_enclosing_area_at(uintptr_t address) {
  emu_area *area = enclosing_areas;
  while (area && (address < area->first || address >= area->end))
    area = area->next;
  return area;
}

emu_area *emu_area_search(uintptr_t address, size_t bytes, const char *verb, emu_site site) {
  emu_area *area = emu_area_at(address);
  if (!area)
    area = emu_enclosing_area_at(address);
  if (!area || !emu_area_holds(area, address, bytes)) {
    emu_report_stray(address, bytes, verb, site);
    return NULL;
  }
  if (area->kind != EMU_AREA_STATICS) /* in the cache, it would hide the variables inside it */
    *emu_cached_area(address) = area;
  return area;
}

/* Variables have no margin of their own, so a near miss is blamed on them too. */
static const emu_area *nearest_area(uintptr_t address) {
  enum { NEAR = 64 };
  const size_t after = position(address);
  if (after && address < sorted.at[after - 1]->end + NEAR)
    return sorted.at[after - 1];
  return after < sorted.count && sorted.at[after]->first - address <= NEAR ? sorted.at[after]
                                                                           : NULL;
}

static bool is_mapped(uintptr_t address) {
  unsigned char resident;
  return mincore((void *)(address & -(uintptr_t)sysconf(_SC_PAGESIZE)), 1, &resident) == 0;
}

void emu_report_stray(uintptr_t address, size_t bytes, const char *verb, emu_site site) {
  const emu_area *area = nearest_area(address);
  char action[64];
  snprintf(action, sizeof action, "%s %zu byte%s", verb, bytes, bytes == 1 ? "" : "s");
  if (area && area->bytes == 0 && !area->base)
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, site, action,
                    "%s of device memory that is freed or belongs to another call", action);
  else if (area)
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, site, action,
                    "%s at offset %td of %s, which has %zu bytes", action,
                    (ptrdiff_t)(address - area->base), area->name, area->bytes);
  else if (address < 65536)
    emu_report_here(WC_FAULT_BAD_POINTER, site, action, "%s through a null pointer", action);
  else if (is_mapped(address))
    emu_report_here(WC_FAULT_BAD_POINTER, site, action,
                    "%s of the host's or another thread's memory, which the device cannot reach",
                    action);
  else
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, site, action, "%s far outside any buffer", action);
}

void emu_report_misaligned(const char *name, uintptr_t address, size_t alignment, emu_site site) {
  emu_report_here(WC_FAULT_MISALIGNED, site, "makes a misaligned access",
                  "an access to %s needs %zu-byte alignment and is off by %zu", name, alignment,
                  (size_t)(address % alignment));
}

static bool is_device_memory(emu_area_kind kind) {
  return kind == EMU_AREA_BUFFER || kind == EMU_AREA_VARIABLE || kind == EMU_AREA_HEAP ||
         kind == EMU_AREA_SHARED;
}

emu_area *emu_check_host_access(uintptr_t address, const char *verb, emu_site site) {
  emu_area *area = emu_area_at(address);
  if (area && is_device_memory(area->kind))
    emu_report_here(WC_FAULT_BAD_POINTER, site, verb, "host code %s %s, which is device memory",
                    verb, area->name);
  return area;
}
