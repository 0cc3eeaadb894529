/* The runtime calls that allocate, copy and fill. */
#include "emu/api/allocator.h"
#include "emu/api/streams.h"
#include "emu/check/events.h"
#include "emu/common/findings.h"

#include <stdlib.h>

static cudaError_t allocate(void **pointer, size_t bytes) {
  if (!pointer)
    return emu_fail(cudaErrorInvalidValue);
  *pointer = NULL;
  return bytes ? emu_fail(emu_allocate(pointer, bytes)) : cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  emu_require_host(EMU_CALLER());
  return emu_check_unsafe_call(false) ?: allocate(pointer, bytes);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  emu_require_host(EMU_CALLER());
  stream = emu_find_stream(stream);
  if (!stream)
    return emu_fail(cudaErrorInvalidResourceHandle);
  const cudaError_t error = allocate(pointer, bytes);
  if (error || !bytes || !stream->capture)
    return error;
  return emu_capture_allocation(stream, *pointer, bytes, EMU_CALLER());
}

/* As on the device, freeing waits for all work. */
static cudaError_t before_free(const void *pointer, emu_site site) {
  emu_require_host(site);
  const cudaError_t error = pointer ? emu_check_unsafe_call(false) : cudaSuccess;
  if (pointer && !error)
    emu_wait_for_device();
  return error;
}

cudaError_t cudaFree(void *pointer) {
  const cudaError_t error = before_free(pointer, EMU_CALLER());
  if (pointer && !error)
    emu_release(pointer, EMU_CALLER());
  return error;
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  if (!pointer)
    return cudaSuccess;
  return emu_submit(
      stream,
      &(emu_task){.kind = EMU_TASK_FREE, .site = EMU_CALLER(), .free = {emu_release, pointer}});
}

enum { PINNED_MARGIN = 256 };

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  const cudaError_t error = emu_check_unsafe_call(false);
  if (error || !pointer || flags > 7)
    return error ?: emu_fail(cudaErrorInvalidValue);
  void *memory = NULL;
  if (bytes > EMU_MEMORY_BYTES ||
      posix_memalign(&memory, PINNED_MARGIN, bytes + 2 * (size_t)PINNED_MARGIN) != 0)
    return emu_fail(cudaErrorMemoryAllocation);
  *pointer = (uint8_t *)memory + PINNED_MARGIN;
  emu_on_allocate(EMU_AREA_PINNED, *pointer, bytes, PINNED_MARGIN, "pinned host memory");
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

static emu_area *pinned_area(const void *pointer) {
  emu_area *area = emu_area_at((uintptr_t)pointer);
  return area && area->kind == EMU_AREA_PINNED ? area : NULL;
}

cudaError_t cudaFreeHost(void *pointer) {
  const cudaError_t error = before_free(pointer, EMU_CALLER());
  if (error || !pointer)
    return error;
  emu_area *area = pinned_area(pointer);
  if (!area || area->base != (uintptr_t)pointer)
    return emu_fail(cudaErrorInvalidValue);
  emu_on_free(area);
  free((uint8_t *)pointer - PINNED_MARGIN);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
  if (!on_device || flags || !pinned_area(on_host))
    return emu_fail(cudaErrorInvalidValue);
  *on_device = on_host;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  if (available)
    *available = EMU_MEMORY_BYTES;
  if (total)
    *total = EMU_MEMORY_BYTES;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
  if (!attributes)
    return emu_fail(cudaErrorInvalidValue);
  const enum cudaMemoryType type = pinned_area(pointer)              ? cudaMemoryTypeHost
                                   : emu_area_at((uintptr_t)pointer) ? cudaMemoryTypeDevice
                                                                     : cudaMemoryTypeUnregistered;
  *attributes = (struct cudaPointerAttributes){
      .type = type,
      .devicePointer = type == cudaMemoryTypeUnregistered ? NULL : (void *)pointer,
      .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer};
  return cudaSuccess;
}

typedef enum { PAGEABLE, PINNED, DEVICE, OUT_OF_BOUNDS } place;

/* Reports bytes that are out of bounds, or that the device must reach and cannot. */
static place check_place(const void *pointer, size_t bytes, bool on_device, const char *verb,
                         emu_site site) {
  if (pointer && !on_device && !emu_area_at((uintptr_t)pointer))
    return PAGEABLE;
  const emu_area *area = emu_area_search((uintptr_t)pointer, bytes, verb, site);
  return !area ? OUT_OF_BOUNDS : area->kind == EMU_AREA_PINNED ? PINNED : DEVICE;
}

/* Pageable memory is read at the call, and a copy into it is finished when the call returns. Even
 * cudaMemcpy may return before a copy into device memory has arrived, unless its source is pinned.
 */
static cudaError_t copy(emu_move move, enum cudaMemcpyKind kind, cudaStream_t stream,
                        bool synchronous, emu_site site) {
  if (kind > cudaMemcpyDefault)
    return emu_fail(cudaErrorInvalidMemcpyDirection);
  if (!move.bytes)
    return cudaSuccess;
  const bool both = kind == cudaMemcpyDeviceToDevice;
  const place to =
      check_place(move.to, move.bytes, both || kind == cudaMemcpyHostToDevice, "writes", site);
  const place from =
      check_place(move.from, move.bytes, both || kind == cudaMemcpyDeviceToHost, "reads", site);
  if (to == OUT_OF_BOUNDS || from == OUT_OF_BOUNDS)
    return emu_fail(cudaErrorInvalidValue);
  cudaStream_t found = emu_find_stream(stream);
  const bool captured = found && found->capture;
  emu_task task = {.kind = EMU_TASK_COPY, .site = site, .copy = move};
  if (from == PAGEABLE && !captured) {
    if (synchronous && found)
      emu_wait_for_stream(found->queue);
    task.data = move.from;
    task.data_bytes = move.bytes;
  }
  const cudaError_t error = emu_submit(stream, &task);
  const bool on_host = to != DEVICE && from != DEVICE;
  if (!error && !captured &&
      (to == PAGEABLE || on_host || (synchronous && (to == PINNED || from == PINNED))))
    emu_wait_for_stream(found->queue);
  return error;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
  return copy((emu_move){.to = to, .from = from, .bytes = bytes}, kind, NULL, true, EMU_CALLER());
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy((emu_move){.to = to, .from = from, .bytes = bytes}, kind, stream, false,
              EMU_CALLER());
}

static cudaError_t fill(void *to, int value, size_t bytes, cudaStream_t stream, emu_site site) {
  if (!bytes)
    return cudaSuccess;
  if (check_place(to, bytes, true, "writes", site) == OUT_OF_BOUNDS)
    return emu_fail(cudaErrorInvalidValue);
  return emu_submit(stream,
                    &(emu_task){.kind = EMU_TASK_COPY,
                                .site = site,
                                .copy = {.to = to, .bytes = bytes, .fill = (uint8_t)value}});
}

/* It waits only for pinned memory. */
cudaError_t cudaMemset(void *to, int value, size_t bytes) {
  const cudaError_t error = fill(to, value, bytes, NULL, EMU_CALLER());
  return error || !pinned_area(to) ? error : cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
  return fill(to, value, bytes, stream, EMU_CALLER());
}

/* A variable that the runtime was not told of is bounded only by its segment. */
static cudaError_t check_symbol(const void *symbol, size_t offset, size_t bytes) {
  const uintptr_t address = (uintptr_t)symbol;
  const emu_area *area = emu_area_at(address);
  if (area ? area->kind != EMU_AREA_VARIABLE || area->base != address
           : !(area = emu_enclosing_area_at(address)) || !area->bytes)
    return emu_fail(cudaErrorInvalidSymbol);
  const size_t room = area->base + area->bytes - address;
  return offset > room || bytes > room - offset ? emu_fail(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  if (!pointer)
    return emu_fail(cudaErrorInvalidValue);
  const cudaError_t error = check_symbol(symbol, 0, 0);
  if (!error)
    *pointer = (void *)symbol;
  return error;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  if (!bytes)
    return emu_fail(cudaErrorInvalidValue);
  const cudaError_t error = check_symbol(symbol, 0, 0);
  if (error)
    return error;
  const emu_area *area = emu_area_at((uintptr_t)symbol);
  if (!area)
    emu_report_unsupported(EMU_CALLER(),
                           "cudaGetSymbolSize of a const, extern or template variable");
  *bytes = area->bytes;
  return cudaSuccess;
}

#define COPY_SYMBOL(target, source, stream, synchronous)                                           \
  (check_symbol(symbol, offset, bytes)                                                             \
       ?: copy((emu_move){.to = (target), .from = (source), .bytes = bytes}, kind, stream,         \
               synchronous, EMU_CALLER()))

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
  return COPY_SYMBOL((char *)symbol + offset, from, NULL, true);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind) {
  return COPY_SYMBOL(to, (const char *)symbol + offset, NULL, true);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
  return COPY_SYMBOL((char *)symbol + offset, from, stream, false);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
  return COPY_SYMBOL(to, (const char *)symbol + offset, stream, false);
}
