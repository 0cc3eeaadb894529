#include "emu/runtime/shadow.h"

#include "emu/runtime/findings.h"

#include <stdlib.h>
#include <string.h>

/* Idle pages past this many bytes go back to the system, so one large case costs the rest nothing.
 */
enum { IDLE_LIMIT = 96 << 20 };

static wc_page *idle[WC_WIDEST_CELL_BITS + 1];
static size_t idle_bytes;
static wc_history *used_histories;

static size_t cell_count(uint32_t cell_bits) { return (size_t)WC_PAGE_BYTES >> cell_bits; }
static size_t cells_bytes(uint32_t cell_bits) { return cell_count(cell_bits) * sizeof(wc_cell); }

static wc_page *take_page(uint32_t cell_bits) {
  wc_page *page = idle[cell_bits];
  if (!page)
    return wc_emu_zalloc(1, sizeof *page + cells_bytes(cell_bits));
  idle[cell_bits] = page->next;
  idle_bytes -= cells_bytes(cell_bits);
  return page;
}

/* A page that this replaces stays on the used list. */
wc_page *wc_page_refine(wc_history *history, size_t index, uint32_t cell_bits) {
  const wc_page *wide = history->pages[index];
  wc_page *page = take_page(cell_bits);
  page->next = history->used;
  page->index = (uint32_t)index;
  page->cell_bits = cell_bits;
  if (!wide)
    memset(page->cells, 0, cells_bytes(cell_bits));
  else
    for (size_t i = 0; i < cell_count(cell_bits); i++) {
      page->cells[i] = wide->cells[i >> (wide->cell_bits - cell_bits)];
      if (!page->cells[i].others[0].who) /* a replaced value fits only its own cell */
        page->cells[i].others[0].time = 0;
    }
  if (!history->listed) {
    history->listed = true;
    history->next_used = used_histories;
    used_histories = history;
  }
  return history->used = history->pages[index] = page;
}

void wc_history_init(wc_history *history, size_t bytes) {
  history->pages = wc_emu_zalloc(bytes / WC_PAGE_BYTES + 1, sizeof(wc_page *));
}

void wc_history_forget(wc_history *history) {
  while (history->used) {
    wc_page *page = history->used;
    history->used = page->next;
    history->pages[page->index] = NULL;
    if (idle_bytes > IDLE_LIMIT)
      free(page);
    else {
      page->next = idle[page->cell_bits];
      idle[page->cell_bits] = page;
      idle_bytes += cells_bytes(page->cell_bits);
    }
  }
}

void wc_history_free(wc_history *history) {
  wc_history_forget(history);
  free((void *)history->pages);
  history->pages = NULL;
}

void wc_forget_histories(void) {
  for (; used_histories; used_histories = used_histories->next_used) {
    wc_history_forget(used_histories);
    used_histories->listed = false;
  }
}
