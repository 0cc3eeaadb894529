#include "emu/check/cells.h"

#include "emu/common/sink.h"

enum { RING = 1 << 18, LONGEST_LIST = 64 };

typedef struct {
  emu_past_access read;
  uint32_t older;
} entry;

static entry *ring;
static uint32_t newest; /* entries are numbered from 1, and 0 ends a list */

/* A copy in flight is left out, since its end could not find it there. */
void emu_list_read(emu_cell *cell, const emu_past_access *read) {
  if (cell->write.code & EMU_STRENGTH || read->code & EMU_WRITES || read->time == EMU_IN_FLIGHT)
    return;
  if (!ring)
    ring = emu_zalloc(RING, sizeof *ring);
  newest = newest + 1 ? newest + 1 : 1;
  ring[newest % RING] = (entry){*read, cell->link};
  cell->link = newest;
}

emu_read_cursor emu_listed_reads(const emu_cell *cell) {
  return (emu_read_cursor){cell->write.code & EMU_STRENGTH ? 0 : cell->link, LONGEST_LIST};
}

emu_past_access *emu_next_listed_read(emu_read_cursor *cursor) {
  if (!cursor->next || newest - cursor->next >= RING || !cursor->left--)
    return NULL;
  entry *found = &ring[cursor->next % RING];
  cursor->next = found->older;
  return &found->read;
}
