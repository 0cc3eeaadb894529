#include "emu/check/shadow.h"

#include "emu/common/sink.h"

#include <stdlib.h>
#include <string.h>

/* Idle pages past this many bytes are freed, so that a large case does not keep its memory. */
enum { IDLE_LIMIT = 96 << 20 };

static emu_page *idle[EMU_WIDEST_CELL_BITS + 1];
static size_t idle_bytes;
static emu_shadow *used_shadows;

static size_t cell_count(uint32_t cell_bits) { return (size_t)EMU_PAGE_BYTES >> cell_bits; }
static size_t cells_bytes(uint32_t cell_bits) { return cell_count(cell_bits) * sizeof(emu_cell); }

static emu_page *take_page(uint32_t cell_bits) {
  emu_page *page = idle[cell_bits];
  if (!page)
    return emu_zalloc(1, sizeof *page + cells_bytes(cell_bits));
  idle[cell_bits] = page->next;
  idle_bytes -= cells_bytes(cell_bits);
  return page;
}

/* A page that this replaces stays on the used list. */
emu_page *emu_page_refine(emu_shadow *shadow, size_t index, uint32_t cell_bits) {
  const emu_page *wide = shadow->pages[index];
  emu_page *page = take_page(cell_bits);
  page->next = shadow->used;
  page->index = (uint32_t)index;
  page->cell_bits = cell_bits;
  if (!wide)
    memset(page->cells, 0, cells_bytes(cell_bits));
  else
    for (size_t i = 0; i < cell_count(cell_bits); i++) {
      page->cells[i] = wide->cells[i >> (wide->cell_bits - cell_bits)];
      if (!page->cells[i].others[0].thread) /* a replaced value fits only its own cell */
        page->cells[i].others[0].time = 0;
    }
  if (!shadow->listed) {
    shadow->listed = true;
    shadow->next_used = used_shadows;
    used_shadows = shadow;
  }
  return shadow->used = shadow->pages[index] = page;
}

void emu_shadow_init(emu_shadow *shadow, size_t bytes) {
  shadow->pages = emu_zalloc(bytes / EMU_PAGE_BYTES + 1, sizeof(emu_page *));
}

void emu_shadow_forget(emu_shadow *shadow) {
  while (shadow->used) {
    emu_page *page = shadow->used;
    shadow->used = page->next;
    shadow->pages[page->index] = NULL;
    if (idle_bytes > IDLE_LIMIT)
      free(page);
    else {
      page->next = idle[page->cell_bits];
      idle[page->cell_bits] = page;
      idle_bytes += cells_bytes(page->cell_bits);
    }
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
}
