/* The access history of device memory. A page's cells are as wide as its narrowest access. */
#ifndef WC_EMU_SHADOW_H
#define WC_EMU_SHADOW_H

#include "emu/runtime/machine.h"

enum { WC_PAGE_BITS = 9, WC_PAGE_BYTES = 1 << WC_PAGE_BITS, WC_WIDEST_CELL_BITS = 4 };

/* The low bits of an access's code: one of the first four, and flags. */
enum {
  WC_PLAIN,
  WC_VOLATILE,
  WC_ATOMIC,
  WC_ATOMIC_SUM, /* one that accumulates */
  WC_STRENGTH = 3,
  WC_BLOCK_SCOPE = 4,
  WC_WRITES = 8,
  WC_AGREED = 16, /* a write that several threads made, all of the same value */
  WC_CODE_BITS = 5
};

typedef struct {
  wc_who who;
  wc_time time;
  int32_t code; /* above the flags, the distance of its pc from its task's */
} wc_access;

/* `others` are two of the reads since the write, or the plain write that atomics then built on.
 * Between a volatile write and the first read, they hold the value that it replaced. */
typedef struct {
  wc_access write, others[2];
} wc_cell;

typedef struct wc_page {
  struct wc_page *next;
  uint32_t index, cell_bits;
  wc_cell cells[];
} wc_page;

typedef struct wc_history {
  wc_page **pages;
  wc_page *used;
  struct wc_history *next_used;
  bool listed;
} wc_history;

void wc_history_init(wc_history *history, size_t bytes);
void wc_history_forget(wc_history *history);
/* The struct itself must stay, for the list of used histories may still hold it. */
void wc_history_free(wc_history *history);
void wc_forget_histories(void);

wc_page *wc_page_refine(wc_history *history, size_t index, uint32_t cell_bits);

/* The page of these bytes, which are within one, with cells that they fill exactly. */
WC_HOT wc_page *wc_page_for(wc_history *history, size_t offset, size_t bytes) {
  const uint32_t cell_bits = wc_lowest((uint32_t)(offset | bytes) | 1U << WC_WIDEST_CELL_BITS);
  wc_page *page = history->pages[offset >> WC_PAGE_BITS];
  if (WC_RARE(!page || page->cell_bits > cell_bits))
    return wc_page_refine(history, offset >> WC_PAGE_BITS, cell_bits);
  return page;
}

WC_HOT wc_cell *wc_cell_at(wc_page *page, size_t offset) {
  return &page->cells[offset % WC_PAGE_BYTES >> page->cell_bits];
}

#endif
