#include "device/buffer.h"

#include <stdio.h>

enum { MARGIN = 4096 };

wc_cuda_error wc_region_release(const wc_backend *backend, wc_region *region) {
  const wc_cuda_error error = region->base ? backend->unmap(region) : WC_CUDA_SUCCESS;
  *region = (wc_region){0};
  return error;
}

static size_t canary_bytes(size_t room) { return room < WC_CANARY_BYTES ? room : WC_CANARY_BYTES; }

wc_cuda_error wc_buffer_place(const wc_backend *backend, wc_region *region, size_t bytes,
                              const wc_placement *placement, const char *name, wc_buffer *buffer) {
  if (bytes > SIZE_MAX / 4)
    return WC_CUDA_OUT_OF_MEMORY;
  const size_t offset = placement->offset - placement->offset % placement->alignment;
  const size_t needed = offset + bytes + (placement->exact ? 0 : 3 * MARGIN);
  if (!region->base || (placement->exact ? region->bytes != needed : region->bytes < needed)) {
    wc_cuda_error error = wc_region_release(backend, region);
    if (!error)
      error = backend->map(region, needed);
    if (error) {
      *region = (wc_region){0};
      return error;
    }
  }
  const uintptr_t base = (uintptr_t)region->base;
  uintptr_t at = base + offset;
  if (!placement->exact && placement->edge == WC_IN_MIDDLE)
    at = (base + WC_CANARY_BYTES + MARGIN - 1) / MARGIN * MARGIN + offset;
  else if (!placement->exact && placement->edge == WC_AT_START)
    at = (base + placement->alignment - 1) / placement->alignment * placement->alignment;
  else if (!placement->exact)
    at = (base + region->bytes - bytes) / placement->alignment * placement->alignment;
  *buffer = (wc_buffer){.pointer = region->base + (at - base), .bytes = bytes};
  if (!placement->exact) {
    buffer->before = canary_bytes(at - base);
    buffer->after = canary_bytes(base + region->bytes - at - bytes);
  }
  backend->expose(region, buffer->pointer, bytes, name);
  return WC_CUDA_SUCCESS;
}

static bool is_intact(const uint8_t *canary, size_t bytes) {
  return bytes == 0 || (*canary == WC_CANARY && !__builtin_memcmp(canary, canary + 1, bytes - 1));
}

bool wc_canaries_hold(const wc_buffer *buffer, const uint8_t *before, const uint8_t *after,
                      const char *name, char *message, size_t room) {
  size_t distance = 0;
  if (!is_intact(after, buffer->after)) {
    while (after[distance] == WC_CANARY)
      distance++;
    snprintf(message, room, "wrote %zu bytes past the end of %s, which has %zu bytes", distance,
             name, buffer->bytes);
    return false;
  }
  if (!is_intact(before, buffer->before)) {
    while (before[buffer->before - 1 - distance] == WC_CANARY)
      distance++;
    snprintf(message, room, "wrote %zu bytes before the start of %s", distance + 1, name);
    return false;
  }
  return true;
}
