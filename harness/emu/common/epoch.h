/* An epoch lasts until the host has waited for all the work that it queued. All later work comes
 * after all of that, so whatever was recorded about the epoch can then be dropped. */
#ifndef EMU_COMMON_EPOCH_H
#define EMU_COMMON_EPOCH_H

#include "emu/common/basics.h"

EMU_INTERNAL uint64_t emu_epoch;

/* How much of the following memory is in use. */
EMU_INTERNAL size_t emu_epoch_bytes;

/* Zeroed memory that lasts for the epoch, aligned to 16 bytes. */
void *emu_epoch_alloc(size_t bytes) __attribute__((returns_nonnull));
void emu_next_epoch(void);

#endif
