/* A buffer inside a region, with a canary on each side that does not touch an unmapped page. */
#ifndef WC_DEVICE_BUFFER_H
#define WC_DEVICE_BUFFER_H

#include "device/backend.h"

enum { WC_CANARY_BYTES = 256, WC_CANARY = 0xC7 };

typedef enum { WC_IN_MIDDLE, WC_AT_START, WC_AT_END } wc_edge;

typedef struct {
  wc_edge edge;
  size_t offset;    /* in the middle: bytes past a 4,096-byte boundary */
  size_t alignment; /* the pointer is rounded down to this */
  bool exact;       /* an allocation that ends where it does and has no canaries */
} wc_placement;

typedef struct {
  uint8_t *pointer;
  size_t bytes, before, after; /* of it, and of its canaries */
} wc_buffer;

/* Maps the region, or maps it anew if it is too small, and exposes the buffer in it. */
wc_cuda_error wc_buffer_place(const wc_backend *backend, wc_region *region, size_t bytes,
                              const wc_placement *placement, const char *name, wc_buffer *buffer);

/* Does nothing to a region that is not mapped. */
wc_cuda_error wc_region_release(const wc_backend *backend, wc_region *region);

/* Given copies of the two canaries: false, with a message, if one was written. */
bool wc_canaries_hold(const wc_buffer *buffer, const uint8_t *before, const uint8_t *after,
                      const char *name, char *message, size_t room);

#endif
