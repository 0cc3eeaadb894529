#include "device/arena.h"

#include "base/memory.h"

#include <stdlib.h>

enum { ALIGNMENT = 256, BLOCK_BYTES = 8 << 20 };

void *wc_arena_take(wc_arena *arena, size_t bytes) {
  if (bytes > SIZE_MAX / 2)
    return NULL;
  const bool pinned = arena->pinned_by && bytes <= arena->pin_limit;
  bytes = (bytes / ALIGNMENT + 1) * ALIGNMENT;
  for (wc_arena_block *block = arena->blocks; block && block < arena->blocks + arena->count;
       block++)
    if (block->size - block->used >= bytes && block->pinned == pinned) {
      block->used += bytes;
      return block->base + block->used - bytes;
    }
  const size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
  void *base = NULL;
  if (pinned ? arena->pinned_by->host_allocate(&base, size)
             : posix_memalign(&base, ALIGNMENT, size))
    return NULL;
  arena->blocks = wc_resize(arena->blocks, arena->count + 1, sizeof *arena->blocks);
  arena->blocks[arena->count++] = (wc_arena_block){base, size, bytes, pinned};
  return base;
}

void wc_arena_reset(wc_arena *arena) {
  size_t kept = 0;
  for (size_t i = 0; i < arena->count; i++) {
    wc_arena_block block = arena->blocks[i];
    block.used = 0;
    /* Pinned blocks stay: freeing one waits for the whole device, other slots included. */
    if (block.pinned || block.size == BLOCK_BYTES)
      arena->blocks[kept++] = block;
    else
      free(block.base);
  }
  arena->count = kept;
}
