/* Memory for one epoch: the time until the host has again waited for all the work it queued. */
#ifndef WC_EMU_ARENA_H
#define WC_EMU_ARENA_H

#include <stddef.h>

/* Zeroed, and aligned to 16 bytes. */
void *wc_arena_take(size_t bytes) __attribute__((returns_nonnull));
void wc_arena_clear(void);

#endif
