/* Shadow memory: the latest accesses to each byte of device memory. A page's cells are as wide as
 * the narrowest access to it, so an array of 16-byte vectors needs one cell for each vector.
 *
 * Most pages see only coalesced accesses, in which 16 neighbouring lanes use 16 neighbouring
 * elements. Such a page is *striped*: one cell stands for those elements and names the first lane,
 * and the other lanes follow from it. Any other access first gives the page ordinary cells. */
#ifndef EMU_CHECK_SHADOW_H
#define EMU_CHECK_SHADOW_H

#include "emu/common/identity.h"

enum { EMU_PAGE_BITS = 9, EMU_PAGE_BYTES = 1 << EMU_PAGE_BITS, EMU_WIDEST_CELL_BITS = 4 };
enum { EMU_STRIPE_BITS = 4, EMU_STRIPE_LANES = 1 << EMU_STRIPE_BITS, EMU_STRIPED = 31 };
#define EMU_FIRST_STRIPE ((1U << EMU_STRIPE_LANES) - 1) /* as a set of lanes */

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
  uint32_t index;
  uint8_t span_bits; /* a cell stands for 2^span_bits bytes */
  uint8_t cell_bits; /* the same; or EMU_STRIPED, which is too wide for any one access */
  bool has_sync_write;
  emu_cell cells[];
} emu_page;

typedef struct emu_shadow {
  emu_page **pages;
  emu_page *used;
  struct emu_shadow *next_used;
  bool listed;
  bool is_global;
} emu_shadow;

void emu_shadow_init(emu_shadow *shadow, size_t bytes);
void emu_shadow_forget(emu_shadow *shadow);
/* The struct itself must stay, since the list of shadows in use may still hold it. */
void emu_shadow_free(emu_shadow *shadow);
void emu_forget_shadows(void);
/* Shadows take up to 40 times the memory that kernels touch. Past 2 GiB, this forgets the plain
 * accesses to global memory, which can hide a race but invents none. True if it did. */
bool emu_limit_shadows(void);

emu_page *emu_page_refine(emu_shadow *shadow, size_t index, uint32_t cell_bits);
emu_page *emu_add_striped_page(emu_shadow *shadow, size_t index, uint32_t span_bits);

/* The cell of the stripe that starts at the offset, or NULL if there is none. */
EMU_HOT emu_cell *emu_stripe_at(emu_shadow *shadow, size_t offset, uint32_t span_bits) {
  emu_page *page = shadow->pages[offset >> EMU_PAGE_BITS];
  if (offset % (1U << span_bits))
    return NULL;
  if (!page)
    page = emu_add_striped_page(shadow, offset >> EMU_PAGE_BITS, span_bits);
  return page->cell_bits == EMU_STRIPED && page->span_bits == span_bits
             ? &page->cells[offset % EMU_PAGE_BYTES >> span_bits]
             : NULL;
}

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
