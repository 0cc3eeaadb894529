/* Shadow memory: the latest accesses to each byte of device memory. A page's cells are as wide as
 * the narrowest access to it, so an array of 16-byte vectors needs one cell for each vector. */
#ifndef EMU_CHECK_SHADOW_H
#define EMU_CHECK_SHADOW_H

#include "emu/common/identity.h"

enum { EMU_PAGE_BITS = 9, EMU_PAGE_BYTES = 1 << EMU_PAGE_BITS, EMU_WIDEST_CELL_BITS = 4 };

/* An access's flags: one of the first four, which is its strength, and any of the rest. */
enum {
  EMU_PLAIN,
  EMU_VOLATILE,
  EMU_ATOMIC,
  EMU_ATOMIC_SUM, /* an atomic that accumulates, so that doing it twice differs from once */
  EMU_STRENGTH = 3,
  EMU_BLOCK_SCOPE = 4,
  EMU_WRITES = 8,
  EMU_AGREED = 16,            /* a write that several threads made, all of the same value */
  EMU_READ_ONLY = EMU_AGREED, /* the same bit in a read: it goes through the read-only cache */
  EMU_FLAG_BITS = 5
};

/* Logical time. It advances at every barrier, warp sync, fence and volatile or atomic write. */
typedef uint32_t emu_time;
#define EMU_IN_FLIGHT UINT32_MAX /* the time of an asynchronous copy that has not ended */

typedef struct emu_past_access {
  emu_thread_id thread;
  emu_time time;
  int32_t code; /* the flags, and above them the distance of its site from its task's site base */
} emu_past_access;

/* `others` are two of the reads since the write (cells.h says which), or the plain write that
 * atomics then built on. Between a volatile write and the first read, core/stale.c keeps the
 * replaced value in them. */
typedef struct {
  emu_past_access write, others[2];
  uint32_t link; /* a sync write's node in the sync graph; else the list of further reads */
} emu_cell;

static inline bool emu_is_read_only(int32_t code) {
  return (code & (EMU_WRITES | EMU_READ_ONLY)) == EMU_READ_ONLY;
}

typedef struct emu_page {
  struct emu_page *next;
  uint32_t index, cell_bits;
  emu_cell cells[];
} emu_page;

typedef struct emu_shadow {
  emu_page **pages;
  emu_page *used;
  struct emu_shadow *next_used;
  bool listed;
} emu_shadow;

void emu_shadow_init(emu_shadow *shadow, size_t bytes);
void emu_shadow_forget(emu_shadow *shadow);
/* The struct itself must stay, since the list of shadows in use may still hold it. */
void emu_shadow_free(emu_shadow *shadow);
void emu_forget_shadows(void);

emu_page *emu_page_refine(emu_shadow *shadow, size_t index, uint32_t cell_bits);

/* The page of these bytes, which lie within one page, with cells that they fill exactly. */
EMU_HOT emu_page *emu_page_for(emu_shadow *shadow, size_t offset, size_t bytes) {
  const uint32_t cell_bits = emu_lowest((uint32_t)(offset | bytes) | 1U << EMU_WIDEST_CELL_BITS);
  emu_page *page = shadow->pages[offset >> EMU_PAGE_BITS];
  if (EMU_RARE(!page || page->cell_bits > cell_bits))
    return emu_page_refine(shadow, offset >> EMU_PAGE_BITS, cell_bits);
  return page;
}

EMU_HOT emu_cell *emu_cell_at(emu_page *page, size_t offset) {
  return &page->cells[offset % EMU_PAGE_BYTES >> page->cell_bits];
}

/* The code of an access by the running task. */
EMU_HOT int32_t emu_access_code(emu_site site, uint32_t flags) {
  return (int32_t)((uint32_t)(site - emu_actor.site_base) << EMU_FLAG_BITS | flags);
}

static inline emu_site emu_code_site(emu_thread_id thread, int32_t code) {
  return emu_site_base(emu_task_of(thread)) + (emu_site)(intptr_t)(code >> EMU_FLAG_BITS);
}

#endif
