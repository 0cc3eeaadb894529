#include "device/slot.h"

#include "base/memory.h"
#include "device/buffer.h"

#include <stdlib.h>

enum { KEPT_REGION_BYTES = 80 << 20, PINNED_PIECE_BYTES = 4 << 20 };

wc_cuda_error wc_slot_open(wc_slot *slot, const wc_backend *backend) {
  *slot = (wc_slot){.backend = backend, .images = {.pinned_by = backend, .pin_limit = SIZE_MAX}};
  return backend->stream_create(&slot->stream);
}

wc_cuda_error wc_slot_helper(wc_slot *slot, size_t index, wc_slot **helper) {
  if (!slot->helpers[index]) {
    wc_slot *made = wc_zalloc(1, sizeof *made);
    const wc_cuda_error error = wc_slot_open(made, slot->backend);
    if (error) {
      free(made);
      return error;
    }
    /* Chunks are downloaded into it. */
    made->memory = (wc_arena){.pinned_by = slot->backend, .pin_limit = PINNED_PIECE_BYTES};
    slot->helpers[index] = made;
  }
  *helper = slot->helpers[index];
  return WC_CUDA_SUCCESS;
}

wc_cuda_error wc_slot_reset(wc_slot *slot) {
  wc_cuda_error error = WC_CUDA_SUCCESS;
  wc_arena_reset(&slot->memory);
  for (size_t i = 0; !error && i < WC_MAX_BUFFERS; i++)
    if (slot->regions[i].bytes > KEPT_REGION_BYTES)
      error = wc_region_release(slot->backend, &slot->regions[i]);
  for (size_t i = 0; !error && i < WC_MAX_HELPERS; i++)
    error = slot->helpers[i] ? wc_slot_reset(slot->helpers[i]) : WC_CUDA_SUCCESS;
  return error;
}
