#include "emu/common/epoch.h"

#include "emu/common/sink.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 256 * 1024 };

typedef struct chunk {
  struct chunk *older;
  size_t used, room;
  _Alignas(16) uint8_t bytes[];
} chunk;

uint64_t emu_epoch = 1;
size_t emu_epoch_bytes;
static chunk *newest;

void *emu_epoch_alloc(size_t bytes) {
  bytes = (bytes + 15) & ~(size_t)15;
  if (!newest || newest->room - newest->used < bytes) {
    const size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    chunk *fresh = emu_zalloc(1, sizeof *fresh + room);
    *fresh = (chunk){.older = newest, .room = room};
    newest = fresh;
  }
  newest->used += bytes;
  emu_epoch_bytes += bytes;
  return memset(newest->bytes + newest->used - bytes, 0, bytes);
}

void emu_next_epoch(void) {
  emu_epoch++;
  emu_epoch_bytes = 0;
  while (newest && newest->older) {
    chunk *older = newest->older;
    free(newest);
    newest = older;
  }
  if (newest)
    newest->used = 0;
}
