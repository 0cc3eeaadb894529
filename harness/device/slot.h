/* What one thread needs to run cases one after another. All of it is reused from case to case. */
#ifndef WC_DEVICE_SLOT_H
#define WC_DEVICE_SLOT_H

#include "device/arena.h"

enum {
  WC_MAX_CALL_ARRAYS = 12,
  WC_MAX_BUFFERS = WC_MAX_CALL_ARRAYS + 1, /* and the scratch */
  WC_MAX_HELPERS = 16
};

typedef struct wc_slot {
  const wc_backend *backend;
  wc_stream stream;
  wc_region regions[WC_MAX_BUFFERS];
  wc_region staging;                       /* where the device makes part of an input again */
  wc_arena images;                         /* pinned copies of one call's buffers */
  wc_arena memory;                         /* one case's host memory */
  struct wc_slot *helpers[WC_MAX_HELPERS]; /* for concurrent calls and for chunks */
} wc_slot;

wc_cuda_error wc_slot_open(wc_slot *slot, const wc_backend *backend);

/* Gives the helper slot of that index, which is opened on first use. */
wc_cuda_error wc_slot_helper(wc_slot *slot, size_t index, wc_slot **helper);

/* Releases a case's host memory, and device regions that only a large case needs. */
wc_cuda_error wc_slot_reset(wc_slot *slot);

#endif
