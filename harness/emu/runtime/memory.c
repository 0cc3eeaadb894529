/* The runtime calls that allocate, copy and fill. */
#include "emu/runtime/copies.h"
#include "emu/runtime/findings.h"
#include "emu/runtime/streams.h"

#include <stdlib.h>

static cudaError_t allocate(void **pointer, size_t bytes) {
  if (!pointer)
    return wc_fail(cudaErrorInvalidValue);
  *pointer = NULL;
  return bytes ? wc_fail((cudaError_t)wc_emu.config.hooks.allocate(pointer, bytes)) : cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  wc_require_host(WC_CALLER());
  return wc_check_unsafe_call(false) ?: allocate(pointer, bytes);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  wc_require_host(WC_CALLER());
  stream = wc_find_stream(stream);
  if (!stream)
    return wc_fail(cudaErrorInvalidResourceHandle);
  const cudaError_t error = allocate(pointer, bytes);
  if (error || !bytes || !stream->capture)
    return error;
  return wc_capture_allocation(stream, *pointer, bytes, WC_CALLER());
}

/* As on the device, freeing waits for all work. */
static cudaError_t before_free(const void *pointer, const void *pc) {
  wc_require_host(pc);
  const cudaError_t error = pointer ? wc_check_unsafe_call(false) : cudaSuccess;
  if (pointer && !error)
    wc_wait_for_device();
  return error;
}

cudaError_t cudaFree(void *pointer) {
  const cudaError_t error = before_free(pointer, WC_CALLER());
  if (pointer && !error)
    wc_release(pointer, WC_CALLER());
  return error;
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  if (!pointer)
    return cudaSuccess;
  return wc_submit(stream, &(wc_task){.kind = WC_TASK_FREE, .pc = WC_CALLER(), .freed = pointer});
}

enum { PINNED_MARGIN = 256 };

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  const cudaError_t error = wc_check_unsafe_call(false);
  if (error || !pointer || flags > 7)
    return error ?: wc_fail(cudaErrorInvalidValue);
  void *memory = NULL;
  if (bytes > WC_MEMORY_BYTES ||
      posix_memalign(&memory, PINNED_MARGIN, bytes + 2 * (size_t)PINNED_MARGIN) != 0)
    return wc_fail(cudaErrorMemoryAllocation);
  *pointer = (uint8_t *)memory + PINNED_MARGIN;
  wc_area_add(WC_AREA_PINNED, *pointer, bytes, PINNED_MARGIN, "pinned host memory");
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

static wc_emu_area *pinned_area(const void *pointer) {
  wc_emu_area *area = wc_area_at((uintptr_t)pointer);
  return area && area->kind == WC_AREA_PINNED ? area : NULL;
}

cudaError_t cudaFreeHost(void *pointer) {
  const cudaError_t error = before_free(pointer, WC_CALLER());
  if (error || !pointer)
    return error;
  wc_emu_area *area = pinned_area(pointer);
  if (!area || area->base != (uintptr_t)pointer)
    return wc_fail(cudaErrorInvalidValue);
  wc_area_remove(area);
  free((uint8_t *)pointer - PINNED_MARGIN);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
  if (!on_device || flags || !pinned_area(on_host))
    return wc_fail(cudaErrorInvalidValue);
  *on_device = on_host;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  if (available)
    *available = WC_MEMORY_BYTES;
  if (total)
    *total = WC_MEMORY_BYTES;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
  if (!attributes)
    return wc_fail(cudaErrorInvalidValue);
  const enum cudaMemoryType type = pinned_area(pointer)             ? cudaMemoryTypeHost
                                   : wc_area_at((uintptr_t)pointer) ? cudaMemoryTypeDevice
                                                                    : cudaMemoryTypeUnregistered;
  *attributes = (struct cudaPointerAttributes){
      .type = type,
      .devicePointer = type == cudaMemoryTypeUnregistered ? NULL : (void *)pointer,
      .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer};
  return cudaSuccess;
}

typedef enum { PAGEABLE, PINNED, DEVICE } place;

/* Reports bytes that are out of bounds, or that the device must reach and cannot. */
static place check_place(const void *pointer, size_t bytes, bool on_device, const char *verb,
                         const void *pc) {
  if (pointer && !on_device && !wc_area_at((uintptr_t)pointer))
    return PAGEABLE;
  return wc_area_search((uintptr_t)pointer, bytes, verb, pc)->kind == WC_AREA_PINNED ? PINNED
                                                                                     : DEVICE;
}

/* Pageable memory is read at the call, and a copy into it is finished when the call returns. Even
 * cudaMemcpy may return before a copy into device memory has arrived, unless its source is pinned.
 */
static cudaError_t copy(wc_move move, enum cudaMemcpyKind kind, cudaStream_t stream,
                        bool synchronous, const void *pc) {
  if (kind > cudaMemcpyDefault)
    return wc_fail(cudaErrorInvalidMemcpyDirection);
  if (!move.bytes)
    return cudaSuccess;
  const bool both = kind == cudaMemcpyDeviceToDevice;
  const place to =
      check_place(move.to, move.bytes, both || kind == cudaMemcpyHostToDevice, "writes", pc);
  const place from =
      check_place(move.from, move.bytes, both || kind == cudaMemcpyDeviceToHost, "reads", pc);
  cudaStream_t found = wc_find_stream(stream);
  const bool captured = found && found->capture;
  wc_task task = {.kind = WC_TASK_COPY, .pc = pc, .copy = move};
  if (from == PAGEABLE && !captured) {
    if (synchronous && found)
      wc_wait_for_stream(found);
    task.data = move.from;
    task.data_bytes = move.bytes;
  }
  const cudaError_t error = wc_submit(stream, &task);
  const bool on_host = to != DEVICE && from != DEVICE;
  if (!error && !captured &&
      (to == PAGEABLE || on_host || (synchronous && (to == PINNED || from == PINNED))))
    wc_wait_for_stream(found);
  return error;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
  return copy((wc_move){.to = to, .from = from, .bytes = bytes}, kind, NULL, true, WC_CALLER());
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy((wc_move){.to = to, .from = from, .bytes = bytes}, kind, stream, false, WC_CALLER());
}

static cudaError_t fill(void *to, int value, size_t bytes, cudaStream_t stream, const void *pc) {
  if (!bytes)
    return cudaSuccess;
  check_place(to, bytes, true, "writes", pc);
  return wc_submit(stream, &(wc_task){.kind = WC_TASK_COPY,
                                      .pc = pc,
                                      .copy = {.to = to, .bytes = bytes, .fill = (uint8_t)value}});
}

/* It waits only for pinned memory. */
cudaError_t cudaMemset(void *to, int value, size_t bytes) {
  const cudaError_t error = fill(to, value, bytes, NULL, WC_CALLER());
  return error || !pinned_area(to) ? error : cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
  return fill(to, value, bytes, stream, WC_CALLER());
}

/* A variable that the runtime was not told of is bounded only by its segment. */
static cudaError_t check_symbol(const void *symbol, size_t offset, size_t bytes) {
  const uintptr_t address = (uintptr_t)symbol;
  const wc_emu_area *area = wc_area_at(address);
  if (area ? area->kind != WC_AREA_VARIABLE || area->base != address
           : !(area = wc_segment_at(address)) || !area->bytes)
    return wc_fail(cudaErrorInvalidSymbol);
  const size_t room = area->base + area->bytes - address;
  return offset > room || bytes > room - offset ? wc_fail(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  if (!pointer)
    return wc_fail(cudaErrorInvalidValue);
  const cudaError_t error = check_symbol(symbol, 0, 0);
  if (!error)
    *pointer = (void *)symbol;
  return error;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  if (!bytes)
    return wc_fail(cudaErrorInvalidValue);
  const cudaError_t error = check_symbol(symbol, 0, 0);
  if (error)
    return error;
  const wc_emu_area *area = wc_area_at((uintptr_t)symbol);
  if (!area)
    wc_report_unsupported(WC_CALLER(), "cudaGetSymbolSize of a const, extern or template variable");
  *bytes = area->bytes;
  return cudaSuccess;
}

#define COPY_SYMBOL(target, source, stream, synchronous)                                           \
  (check_symbol(symbol, offset, bytes)                                                             \
       ?: copy((wc_move){.to = (target), .from = (source), .bytes = bytes}, kind, stream,          \
               synchronous, WC_CALLER()))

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
