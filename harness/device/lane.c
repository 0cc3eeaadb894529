#include "device/lane.h"

#include "base/memory.h"
#include "device/buffer.h"

#include <stdlib.h>

enum { KEPT_REGION_BYTES = 80 << 20, PINNED_PIECE_BYTES = 4 << 20 };

wc_cuda_error wc_lane_open(wc_lane *lane, const wc_backend *backend) {
  *lane = (wc_lane){.backend = backend, .images = {.pinned_by = backend, .pin_limit = SIZE_MAX}};
  return backend->stream_create(&lane->stream);
}

wc_cuda_error wc_lane_helper(wc_lane *lane, size_t index, wc_lane **helper) {
  if (!lane->helpers[index]) {
    wc_lane *made = wc_zalloc(1, sizeof *made);
    const wc_cuda_error error = wc_lane_open(made, lane->backend);
    if (error) {
      free(made);
      return error;
    }
    /* Chunks are downloaded into it. */
    made->memory = (wc_arena){.pinned_by = lane->backend, .pin_limit = PINNED_PIECE_BYTES};
    lane->helpers[index] = made;
  }
  *helper = lane->helpers[index];
  return WC_CUDA_SUCCESS;
}

wc_cuda_error wc_lane_reset(wc_lane *lane) {
  wc_cuda_error error = WC_CUDA_SUCCESS;
  wc_arena_reset(&lane->memory);
  for (size_t i = 0; !error && i < WC_MAX_BUFFERS; i++)
    if (lane->regions[i].bytes > KEPT_REGION_BYTES)
      error = wc_region_release(lane->backend, &lane->regions[i]);
  for (size_t i = 0; !error && i < WC_MAX_HELPERS; i++)
    error = lane->helpers[i] ? wc_lane_reset(lane->helpers[i]) : WC_CUDA_SUCCESS;
  return error;
}
