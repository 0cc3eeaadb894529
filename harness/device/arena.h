/* Memory that is handed out piece by piece and taken back all at once. */
#ifndef WC_DEVICE_ARENA_H
#define WC_DEVICE_ARENA_H

#include "device/backend.h"

typedef struct {
  uint8_t *base;
  size_t size, used;
  bool pinned;
} wc_arena_block;

typedef struct {
  const wc_backend *pinned_by; /* NULL: ordinary memory */
  size_t pin_limit;            /* a larger piece is ordinary memory all the same */
  size_t count;
  wc_arena_block *blocks;
} wc_arena;

/* 256-byte aligned and not cleared. NULL if there is no memory. */
void *wc_arena_take(wc_arena *arena, size_t bytes);
void wc_arena_reset(wc_arena *arena);

#endif
