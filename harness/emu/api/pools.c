/* The runtime calls that allocate and free in stream order, and their pools. A pool keeps no memory
 * in reserve, so that each allocation has bounds of its own. */
#include "emu/api/device.h"
#include "emu/api/streams.h"
#include "emu/common/sink.h"

#include <string.h>

struct CUmemPoolHandle_st {
  bool destroyed, granted[EMU_DEVICES];
  uint32_t device;
  size_t max_bytes; /* 0 for no limit */
  uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1];
};

#define NEW_POOL(slot)                                                                             \
  {                                                                                                \
    .device = (slot), .attributes = {                                                              \
      [cudaMemPoolReuseFollowEventDependencies] = 1,                                               \
      [cudaMemPoolReuseAllowOpportunistic] = 1,                                                    \
      [cudaMemPoolReuseAllowInternalDependencies] = 1                                              \
    }                                                                                              \
  }

static struct CUmemPoolHandle_st default_pools[EMU_DEVICES] = {NEW_POOL(0), NEW_POOL(1)};
static cudaMemPool_t current_pools[EMU_DEVICES] = {&default_pools[0], &default_pools[1]};

static cudaError_t check(cudaMemPool_t pool) { return emu_require(pool && !pool->destroyed); }

static void raise_high_marks(cudaMemPool_t pool, uint64_t used) {
  if (pool->attributes[cudaMemPoolAttrUsedMemHigh] < used)
    pool->attributes[cudaMemPoolAttrUsedMemHigh] = used;
  if (pool->attributes[cudaMemPoolAttrReservedMemHigh] < used)
    pool->attributes[cudaMemPoolAttrReservedMemHigh] = used;
}

static cudaError_t allocate(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  cudaError_t error = check(pool) ?: emu_use_stream(&stream);
  if (!error && !stream->capture)
    error = emu_check_unsafe_call(false);
  if (!error && pool->max_bytes && bytes > pool->max_bytes - emu_pool_usage(pool))
    error = cudaErrorMemoryAllocation;
  error = error ?: emu_allocate(pointer, bytes, EMU_FROM_POOL);
  if (error || !bytes)
    return error;
  emu_allocation *allocation = emu_allocation_at(*pointer);
  emu_move_to_pool(allocation, pool->device, pool->granted);
  if (stream->capture)
    return emu_capture_allocation(stream, allocation);
  allocation->pool = pool;
  raise_high_marks(pool, emu_pool_usage(pool));
  return cudaSuccess;
}

static cudaError_t free_later(void *pointer, cudaStream_t handle) {
  cudaStream_t stream = handle;
  const cudaError_t error = emu_use_stream(&stream);
  if (error || !pointer)
    return error;
  emu_allocation *allocation = stream->capture ? NULL : emu_allocation_at(pointer);
  if (allocation && !allocation->freed) {
    allocation->freed = true;
    if (allocation->in_graph)
      return cudaSuccess;
  }
  return emu_submit(
      handle,
      &(emu_task){.kind = EMU_TASK_FREE, .site = emu_call.site, .free = {emu_release, pointer}});
}

static cudaMemPool_t pool_of(cudaStream_t handle) {
  cudaStream_t stream = emu_find_stream(handle);
  return current_pools[stream ? stream->queue->device : 0];
}

EMU_STREAM_API(cudaMallocAsync, _ptsz, (void **pointer, size_t bytes, cudaStream_t stream),
               allocate(pointer, bytes, pool_of(stream), stream))
EMU_STREAM_API(cudaMallocFromPoolAsync, _ptsz,
               (void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream),
               allocate(pointer, bytes, pool, stream))
EMU_STREAM_API(cudaFreeAsync, _ptsz, (void *pointer, cudaStream_t stream),
               free_later(pointer, stream))

static cudaError_t create(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) {
  if (!pool || !properties || !properties->allocType || !properties->location.type)
    return cudaErrorInvalidValue;
  if (properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type != cudaMemLocationTypeDevice)
    emu_refuse("pools of host or managed memory");
  if (emu_check_device(properties->location.id))
    return cudaErrorInvalidValue;
  *pool = emu_zalloc(1, sizeof **pool);
  **pool = (struct CUmemPoolHandle_st)NEW_POOL(emu_slot_of(properties->location.id));
  (*pool)->max_bytes = properties->maxSize;
  return cudaSuccess;
}

/* The struct stays, so that a stale handle is an error and no crash. */
static cudaError_t destroy(cudaMemPool_t pool) {
  if (check(pool) || pool == &default_pools[pool->device])
    return cudaErrorInvalidValue;
  pool->destroyed = true;
  if (current_pools[pool->device] == pool)
    current_pools[pool->device] = &default_pools[pool->device];
  return cudaSuccess;
}

static cudaError_t make_current(cudaMemPool_t pool, int device) {
  if (pool->device != emu_slot_of(device))
    return cudaErrorInvalidValue;
  current_pools[pool->device] = pool;
  return cudaSuccess;
}

/* The layout of cudaMemAccessDesc. */
typedef struct {
  struct cudaMemLocation location;
  unsigned flags;
} access_description;

static cudaError_t set_access(cudaMemPool_t pool, const access_description *list, size_t count) {
  enum { NONE = 0, READ_AND_WRITE = 3 };
  if (check(pool) || (count && !list))
    return cudaErrorInvalidValue;
  for (const access_description *at = list; at < list + count; at++) {
    if (at->location.type != cudaMemLocationTypeDevice ||
        (at->flags != NONE && at->flags != READ_AND_WRITE))
      emu_refuse("access to a pool that is read-only, or the host's");
    if (emu_check_device(at->location.id))
      return cudaErrorInvalidDevice;
    if (at->flags == NONE) /* queued kernels were launched with the access */
      emu_run_pending();
    pool->granted[emu_slot_of(at->location.id)] = at->flags != NONE;
  }
  return cudaSuccess;
}

/* The attributes about reuse are ints, and the others have 64 bits. */
static cudaError_t use_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value,
                                 bool sets) {
  if (check(pool) || !value || !attribute || attribute > cudaMemPoolAttrUsedMemHigh)
    return cudaErrorInvalidValue;
  const size_t bytes = attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
  const bool is_current =
      attribute == cudaMemPoolAttrReservedMemCurrent || attribute == cudaMemPoolAttrUsedMemCurrent;
  if (sets && (is_current || (attribute > cudaMemPoolAttrReleaseThreshold && *(uint64_t *)value)))
    return cudaErrorInvalidValue;
  uint64_t *own = &pool->attributes[attribute];
  if (is_current)
    *own = emu_pool_usage(pool);
  memcpy(sets ? own : value, sets ? value : own, bytes);
  return cudaSuccess;
}

EMU_API(cudaDeviceGetDefaultMemPool, (cudaMemPool_t * pool, int device),
        emu_check_device(device) ?: EMU_ANSWER(pool, &default_pools[emu_slot_of(device)]))
EMU_API(cudaDeviceGetMemPool, (cudaMemPool_t * pool, int device),
        emu_check_device(device) ?: EMU_ANSWER(pool, current_pools[emu_slot_of(device)]))
EMU_API(cudaDeviceSetMemPool, (int device, cudaMemPool_t pool), emu_check_device(device) ?: check(pool) ?: make_current(pool, device))
EMU_API(cudaMemPoolCreate, (cudaMemPool_t * pool, const struct cudaMemPoolProps *properties),
        create(pool, properties))
EMU_API(cudaMemPoolSetAccess, (cudaMemPool_t pool, const access_description *list, size_t count),
        set_access(pool, list, count))
EMU_API(cudaMemPoolDestroy, (cudaMemPool_t pool), destroy(pool))
EMU_API(cudaMemPoolSetAttribute, (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value),
        use_attribute(pool, attribute, value, true))
EMU_API(cudaMemPoolGetAttribute, (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value),
        use_attribute(pool, attribute, value, false))
EMU_API(cudaMemPoolTrimTo, (cudaMemPool_t pool, size_t bytes), ((void)bytes, check(pool)))
