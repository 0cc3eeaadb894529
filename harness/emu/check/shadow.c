#include "emu/check/shadow.h"

#include "emu/common/sink.h"

#include <stdlib.h>
#include <string.h>

/* Idle pages past this many bytes are freed, so that a large case does not keep its memory. */
enum { IDLE_LIMIT = 96 << 20 };

static const size_t USED_LIMIT = (size_t)2 << 30;

static emu_page *idle[EMU_WIDEST_CELL_BITS + EMU_STRIPE_BITS + 1];
static size_t idle_bytes, used_bytes;
static size_t kept_bytes; /* what emu_limit_shadows last had to leave */
static emu_shadow *used_shadows;

static size_t cell_count(uint32_t span_bits) { return (size_t)EMU_PAGE_BYTES >> span_bits; }
static size_t cells_bytes(uint32_t span_bits) { return cell_count(span_bits) * sizeof(emu_cell); }

/* Its cells are undefined. A page that it replaces stays on the used list. */
static emu_page *add_page(emu_shadow *shadow, size_t index, uint32_t span_bits) {
  emu_page *page = idle[span_bits];
  if (page) {
    idle[span_bits] = page->next;
    idle_bytes -= cells_bytes(span_bits);
  } else
    page = emu_zalloc(1, sizeof *page + cells_bytes(span_bits));
  used_bytes += cells_bytes(span_bits);
  *page = (emu_page){shadow->used, (uint32_t)index, (uint8_t)span_bits, (uint8_t)span_bits, false};
  if (!shadow->listed) {
    shadow->listed = true;
    shadow->next_used = used_shadows;
    used_shadows = shadow;
  }
  return shadow->used = shadow->pages[index] = page;
}

static void release_page(emu_shadow *shadow, emu_page *page) {
  if (shadow->pages[page->index] == page)
    shadow->pages[page->index] = NULL;
  used_bytes -= cells_bytes(page->span_bits);
  if (idle_bytes > IDLE_LIMIT)
    free(page);
  else {
    page->next = idle[page->span_bits];
    idle[page->span_bits] = page;
    idle_bytes += cells_bytes(page->span_bits);
  }
}

static emu_page *add_empty_page(emu_shadow *shadow, size_t index, uint32_t span_bits) {
  emu_page *page = add_page(shadow, index, span_bits);
  memset(page->cells, 0, cells_bytes(span_bits));
  return page;
}

emu_page *emu_add_striped_page(emu_shadow *shadow, size_t index, uint32_t span_bits) {
  emu_page *page = add_empty_page(shadow, index, span_bits);
  page->cell_bits = EMU_STRIPED;
  return page;
}

static void move_to_lane(emu_past_access *access, uint32_t lane) {
  access->thread += access->thread ? lane : 0;
}

emu_page *emu_page_refine(emu_shadow *shadow, size_t index, uint32_t cell_bits) {
  const emu_page *wide = shadow->pages[index];
  if (!wide)
    return add_empty_page(shadow, index, cell_bits);
  const uint32_t element_bits =
      wide->span_bits - (wide->cell_bits == EMU_STRIPED ? (uint32_t)EMU_STRIPE_BITS : 0);
  cell_bits = cell_bits < element_bits ? cell_bits : element_bits;
  emu_page *page = add_page(shadow, index, cell_bits);
  page->has_sync_write = wide->has_sync_write;
  for (uint32_t offset = 0; offset < EMU_PAGE_BYTES; offset += 1U << cell_bits) {
    emu_cell *cell = emu_cell_at(page, offset);
    *cell = wide->cells[offset >> wide->span_bits];
    const uint32_t lane = offset % (1U << wide->span_bits) >> element_bits;
    move_to_lane(&cell->write, lane);
    move_to_lane(&cell->others[0], lane);
    move_to_lane(&cell->others[1], lane);
    if (!cell->others[0].thread) /* a replaced value fits only its own cell */
      cell->others[0].time = 0;
  }
  return page;
}

void emu_shadow_init(emu_shadow *shadow, size_t bytes) {
  shadow->pages = emu_zalloc(bytes / EMU_PAGE_BYTES + 1, sizeof(emu_page *));
}

void emu_shadow_forget(emu_shadow *shadow) {
  while (shadow->used) {
    emu_page *page = shadow->used;
    shadow->used = page->next;
    release_page(shadow, page);
  }
}

void emu_shadow_free(emu_shadow *shadow) {
  emu_shadow_forget(shadow);
  free((void *)shadow->pages);
  shadow->pages = NULL;
}

void emu_forget_shadows(void) {
  for (; used_shadows; used_shadows = used_shadows->next_used) {
    emu_shadow_forget(used_shadows);
    used_shadows->listed = false;
  }
  kept_bytes = 0;
}

/* A sync write stays, since it may order accesses to shared memory, which are not forgotten. */
static void forget_plain_pages(emu_shadow *shadow) {
  for (emu_page **link = &shadow->used, *page; (page = *link);)
    if (page->has_sync_write)
      link = &page->next;
    else {
      *link = page->next;
      release_page(shadow, page);
    }
}

bool emu_limit_shadows(void) {
  if (used_bytes < kept_bytes + USED_LIMIT)
    return false;
  for (emu_shadow *shadow = used_shadows; shadow; shadow = shadow->next_used)
    if (shadow->is_global)
      forget_plain_pages(shadow);
  kept_bytes = used_bytes;
  return true;
}
