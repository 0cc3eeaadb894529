#include "model/host_arrays.h"

#include <sys/mman.h>

/* A wrong stride reaches far, so each guard is larger than the array between them. */
enum { GRAIN = 1 << 20, LARGEST_KEPT = 64 << 20 };

typedef struct {
  uint8_t *base;
  size_t room; /* the mapping holds a guard, the room and a guard */
} mapping;

static _Thread_local mapping mappings[WC_MAX_PARAMETERS];

static size_t guard_of(const mapping *m) { return 4 * m->room; }
static size_t length_of(const mapping *m) { return m->room + 2 * guard_of(m); }

static bool remap(mapping *m, size_t bytes) {
  if (m->base)
    munmap(m->base, length_of(m));
  m->room = (bytes / GRAIN + 1) * GRAIN;
  m->base = mmap(NULL, length_of(m), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (m->base != MAP_FAILED &&
      mprotect(m->base + guard_of(m), m->room, PROT_READ | PROT_WRITE) == 0)
    return true;
  if (m->base != MAP_FAILED)
    munmap(m->base, length_of(m));
  *m = (mapping){0};
  return false;
}

void *wc_host_array(size_t parameter, size_t bytes, bool at_start) {
  mapping *m = &mappings[parameter];
  const bool fits = m->base && bytes <= m->room && (m->room <= LARGEST_KEPT || bytes > m->room / 2);
  if (!fits && !remap(m, bytes))
    return NULL;
  return m->base + guard_of(m) + (at_start ? 0 : m->room - bytes);
}

size_t wc_host_array_near(const void *address) {
  size_t i = 0;
  while (i < WC_MAX_PARAMETERS &&
         (uintptr_t)address - (uintptr_t)mappings[i].base >= length_of(&mappings[i]))
    i++;
  return i;
}
