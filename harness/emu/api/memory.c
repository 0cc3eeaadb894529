/* The runtime calls that allocate and free at once, and that describe memory. */
#include "emu/api/device.h"
#include "emu/api/streams.h"
#include "emu/check/bounds.h"

static cudaError_t allocate(void **pointer, size_t bytes, emu_allocation_kind kind) {
  return emu_check_unsafe_call(false) ?: emu_allocate(pointer, bytes, kind);
}

/* As on a GPU, freeing waits for all work, unless the memory is from cudaMallocAsync. */
static cudaError_t free_on_device(void *pointer) {
  const cudaError_t error = emu_check_unsafe_call(false);
  if (error || !pointer)
    return error;
  const emu_allocation *allocation = emu_allocation_at(pointer);
  if (!allocation || allocation->kind != EMU_FROM_POOL || allocation->freed)
    emu_wait_for_device();
  const bool valid = emu_allocation_at(pointer) && emu_memory_type(pointer) != cudaMemoryTypeHost;
  emu_release(pointer, emu_call.site);
  return emu_require(valid);
}

static cudaError_t allocate_pitched(void **pointer, size_t *pitch, struct cudaExtent extent) {
  enum { ROW_ALIGNMENT = 512 };
  size_t bytes = 0;
  if (!pitch || extent.width > EMU_MEMORY_BYTES)
    return pitch ? cudaErrorMemoryAllocation : cudaErrorInvalidValue;
  *pitch = (extent.width + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
  if (__builtin_mul_overflow(*pitch, extent.height, &bytes) ||
      __builtin_mul_overflow(bytes, extent.depth, &bytes))
    return cudaErrorMemoryAllocation;
  return allocate(pointer, bytes, EMU_FROM_MALLOC);
}

static cudaError_t allocate_3d(struct cudaPitchedPtr *pitched, struct cudaExtent extent) {
  if (!pitched)
    return cudaErrorInvalidValue;
  *pitched = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
  return allocate_pitched(&pitched->ptr, &pitched->pitch, extent);
}

EMU_API(cudaMalloc, (void **pointer, size_t bytes), allocate(pointer, bytes, EMU_FROM_MALLOC))
EMU_API(cudaMallocPitch, (void **pointer, size_t *pitch, size_t width, size_t height),
        allocate_pitched(pointer, pitch, (struct cudaExtent){width, height, 1}))
EMU_API(cudaMalloc3D, (struct cudaPitchedPtr * pointer, struct cudaExtent extent),
        allocate_3d(pointer, extent))
EMU_API(cudaMallocManaged, (void **pointer, size_t bytes, unsigned flags),
        emu_require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost)
            ?: allocate(pointer, bytes, EMU_MANAGED))
EMU_API(cudaFree, (void *pointer), free_on_device(pointer))

/* ---- Pinned host memory ---- */

static cudaError_t allocate_on_host(void **pointer, size_t bytes, unsigned flags) {
  const cudaError_t error = emu_require(flags <= 7) ?: allocate(pointer, bytes, EMU_HOST_ALLOCATED);
  if (!error && bytes)
    emu_allocation_at(*pointer)->flags = flags;
  return error;
}

static cudaError_t free_on_host(void *pointer, emu_allocation_kind kind, cudaError_t if_unknown) {
  const cudaError_t error = emu_check_unsafe_call(false);
  emu_allocation *allocation = emu_allocation_at(pointer);
  if (error || !allocation || allocation->kind != kind)
    return error ?: if_unknown;
  emu_wait_for_device();
  emu_discard(allocation);
  return cudaSuccess;
}

static cudaError_t check_pinned(const void *pointer) {
  return emu_require(emu_memory_type(pointer) == cudaMemoryTypeHost);
}

EMU_API(cudaMallocHost, (void **pointer, size_t bytes), allocate_on_host(pointer, bytes, 0))
EMU_API(cudaHostAlloc, (void **pointer, size_t bytes, unsigned flags),
        allocate_on_host(pointer, bytes, flags))
EMU_API(cudaFreeHost, (void *pointer),
        free_on_host(pointer, EMU_HOST_ALLOCATED, emu_require(!pointer)))
EMU_API(cudaHostRegister, (void *pointer, size_t bytes, unsigned flags),
        emu_require(pointer && bytes && bytes <= EMU_MEMORY_BYTES && flags <= 15) ?: emu_check_unsafe_call(false) ?: emu_register(pointer, bytes))
EMU_API(cudaHostUnregister, (void *pointer),
        free_on_host(pointer, EMU_HOST_REGISTERED, cudaErrorHostMemoryNotRegistered))
EMU_API(cudaHostGetDevicePointer, (void **on_device, void *on_host, unsigned flags),
        emu_require(!flags) ?: check_pinned(on_host) ?: EMU_ANSWER(on_device, on_host))
EMU_API(cudaHostGetFlags, (unsigned *flags, void *pointer),
        check_pinned(pointer)
            ?: EMU_ANSWER(flags,
                          emu_area_at((uintptr_t)pointer)->allocation->flags | cudaHostAllocMapped))

/* ---- Descriptions ---- */

static cudaError_t describe_device(size_t *available, size_t *total) {
  const uint64_t used = emu_used_bytes();
  if (available)
    *available = used < EMU_MEMORY_BYTES ? EMU_MEMORY_BYTES - used : 0;
  if (total)
    *total = EMU_MEMORY_BYTES;
  return cudaSuccess;
}

static struct cudaPointerAttributes describe_pointer(const void *pointer) {
  const enum cudaMemoryType type = emu_memory_type(pointer);
  const emu_area *area = emu_area_at((uintptr_t)pointer);
  const uint32_t slot = area && area->allocation ? area->allocation->device : emu_device_slot();
  return (struct cudaPointerAttributes){
      .type = type,
      .device = type == cudaMemoryTypeUnregistered ? cudaInvalidDeviceId : emu_device_of_slot(slot),
      .devicePointer = type == cudaMemoryTypeUnregistered ? NULL : (void *)pointer,
      .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer};
}

EMU_API(cudaMemGetInfo, (size_t * available, size_t *total), describe_device(available, total))
EMU_API(cudaPointerGetAttributes, (struct cudaPointerAttributes * attributes, const void *pointer),
        EMU_ANSWER(attributes, describe_pointer(pointer)))
