#include "emu/runtime/areas.h"

#include "emu/runtime/findings.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

wc_emu_area *wc_area_cache[WC_AREA_CACHE];

static struct {
  wc_emu_area **at; /* by address, and disjoint */
  size_t count, room;
} sorted;
/* Variables lie inside segments, so these are looked at second. The first that fits counts. */
static wc_emu_area *segments;
static wc_emu_area *idle;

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

static wc_emu_area *new_area(wc_area_kind kind, uintptr_t start, size_t bytes, size_t margin,
                             const char *name) {
  wc_emu_area *area = idle ? idle : wc_emu_zalloc(1, sizeof *area);
  idle = area->next;
  *area = (wc_emu_area){.base = start,
                        .bytes = bytes,
                        .origin = start & ~(uintptr_t)15,
                        .history = &area->own_history,
                        .kind = kind,
                        .first = start - margin,
                        .end = start + bytes + margin,
                        .room = bytes + start % 16,
                        .own_history = area->own_history};
  snprintf(area->name, sizeof area->name, "%s", name);
  if (kind != WC_AREA_SHARED && kind != WC_AREA_READ_ONLY)
    wc_history_init(area->history, area->room);
  return area;
}

wc_emu_area *wc_area_add(wc_area_kind kind, const volatile void *start, size_t bytes, size_t margin,
                         const char *name) {
  wc_emu_area *area = new_area(kind, (uintptr_t)start, bytes, margin, name);
  if (sorted.count == sorted.room) {
    sorted.room = 2 * sorted.room + 64;
    wc_emu_area **larger = wc_emu_zalloc(sorted.room, sizeof(wc_emu_area *));
    if (sorted.count)
      memcpy(larger, sorted.at, sorted.count * sizeof(wc_emu_area *));
    free(sorted.at);
    sorted.at = larger;
  }
  const size_t at = position(area->first);
  memmove(&sorted.at[at + 1], &sorted.at[at], (sorted.count++ - at) * sizeof(wc_emu_area *));
  return sorted.at[at] = area;
}

void wc_area_remove(wc_emu_area *area) {
  const size_t after = position(area->first);
  memmove(&sorted.at[after - 1], &sorted.at[after],
          (sorted.count-- - after) * sizeof(wc_emu_area *));
  wc_history_free(&area->own_history);
  free(area->unset);
  area->bytes = 0;
  area->next = idle;
  idle = area;
}

typedef struct {
  uintptr_t bias;
  bool unnamed_statics;
} module_search;

static void add_segments(const struct dl_phdr_info *module, uint32_t type, bool unnamed_statics) {
  for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
       part++) {
    if (part->p_type != type)
      continue;
    const bool writable = type == PT_LOAD && part->p_flags & PF_W;
    wc_emu_area *area =
        new_area(writable ? WC_AREA_STATICS : WC_AREA_READ_ONLY, module->dlpi_addr + part->p_vaddr,
                 part->p_memsz, 0, writable ? "a static variable" : "constant data");
    if (writable && !unnamed_statics)
      area->bytes = 0;
    area->next = segments;
    segments = area;
  }
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *argument) {
  const module_search *search = argument;
  (void)size;
  if (module->dlpi_addr != search->bias)
    return 0;
  add_segments(module, PT_LOAD, search->unnamed_statics);
  add_segments(module, PT_GNU_RELRO, false);
  return 1;
}

bool wc_add_module(void *module) {
  struct link_map *map = NULL;
  if (!module || dlinfo(module, RTLD_DI_LINKMAP, (void *)&map) != 0)
    return false;
  module_search search = {map->l_addr, dlsym(module, "wc_emu_unnamed_statics") != NULL};
  return wc_segment_at((uintptr_t)map->l_ld) || dl_iterate_phdr(visit_module, &search);
}

void wc_emu_declare(const volatile void *variable, size_t bytes, const char *name) {
  if (!wc_area_at((uintptr_t)variable))
    wc_area_add(WC_AREA_VARIABLE, variable, bytes, 0, name);
}

wc_emu_area *wc_area_at(uintptr_t address) {
  const size_t after = position(address);
  return after && address < sorted.at[after - 1]->end ? sorted.at[after - 1] : NULL;
}

wc_emu_area *wc_segment_at(uintptr_t address) {
  wc_emu_area *area = segments;
  while (area && (address < area->first || address >= area->end))
    area = area->next;
  return area;
}

wc_emu_area *wc_area_search(uintptr_t address, size_t bytes, const char *verb, const void *pc) {
  wc_emu_area *area = wc_area_at(address);
  if (!area)
    area = wc_segment_at(address);
  if (!area || !wc_area_holds(area, address, bytes))
    wc_report_stray(address, bytes, verb, pc);
  if (area->kind != WC_AREA_STATICS) /* it would hide the variables inside it */
    *wc_area_slot(address) = area;
  return area;
}

/* Variables and the device heap have no margin of their own, so a near miss is theirs. */
static const wc_emu_area *nearest_area(uintptr_t address) {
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

void wc_report_stray(uintptr_t address, size_t bytes, const char *verb, const void *pc) {
  const wc_emu_area *area = nearest_area(address);
  char action[64];
  snprintf(action, sizeof action, "%s %zu byte%s", verb, bytes, bytes == 1 ? "" : "s");
  if (area && area->bytes == 0 && !area->base)
    wc_report_here(WC_FAULT_OUT_OF_BOUNDS, pc, action,
                   "%s of device memory that is freed or belongs to another call", action);
  if (area)
    wc_report_here(WC_FAULT_OUT_OF_BOUNDS, pc, action,
                   "%s at offset %td of %s, which has %zu bytes", action,
                   (ptrdiff_t)(address - area->base), area->name, area->bytes);
  if (address < 65536)
    wc_report_here(WC_FAULT_BAD_POINTER, pc, action, "%s through a null pointer", action);
  if (is_mapped(address))
    wc_report_here(WC_FAULT_BAD_POINTER, pc, action,
                   "%s of the host's or another thread's memory, which the device cannot reach",
                   action);
  wc_report_here(WC_FAULT_OUT_OF_BOUNDS, pc, action, "%s far outside any buffer", action);
}

void wc_report_misaligned(uintptr_t address, size_t alignment, const void *pc) {
  const wc_emu_area *area = wc_area_at(address);
  if (!area && address - wc_emu.stack >= WC_STACK_BYTES && !wc_segment_at(address))
    wc_report_stray(address, alignment, "accesses", pc);
  wc_report_here(WC_FAULT_MISALIGNED, pc, "makes a misaligned access",
                 "an access to %s needs %zu-byte alignment and is off by %zu",
                 area ? area->name : "a variable", alignment, (size_t)(address % alignment));
}

wc_emu_area *wc_check_host_access(uintptr_t address, const char *verb, const void *pc) {
  wc_emu_area *area = wc_area_at(address);
  if (area && area->kind < WC_AREA_PINNED)
    wc_report_here(WC_FAULT_BAD_POINTER, pc, verb, "host code %s %s, which is device memory", verb,
                   area->name);
  return area;
}
