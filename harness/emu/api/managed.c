/* Hints about managed memory. They move nothing here, but their arguments are checked. */
#include "emu/api/device.h"
#include "emu/api/streams.h"
#include "emu/check/bounds.h"

static cudaError_t check_range(const void *pointer, size_t bytes) {
  return emu_require(bytes && emu_memory_type(pointer) == cudaMemoryTypeManaged &&
                     emu_area_holds(emu_area_at((uintptr_t)pointer), (uintptr_t)pointer, bytes));
}

static cudaError_t check_location(struct cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice)
    return emu_check_device(location.id);
  return emu_require(location.type && location.type <= cudaMemLocationTypeHostNumaCurrent);
}

static cudaError_t advise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
  const bool has_location =
      advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  return emu_require(advice && advice <= cudaMemAdviseUnsetAccessedBy)
             ?: check_range(pointer, bytes) ?: has_location ? check_location(location) : cudaSuccess;
}

static cudaError_t prefetch(const void *pointer, size_t bytes, struct cudaMemLocation location,
                            unsigned flags, cudaStream_t stream) {
  return emu_require(!flags) ?: check_range(pointer, bytes) ?: check_location(location) ?: emu_use_stream(&stream);
}

EMU_API(cudaMemAdvise_v2,
        (const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
         struct cudaMemLocation location),
        advise(pointer, bytes, advice, location))
EMU_STREAM_API(cudaMemPrefetchAsync_v2, _ptsz,
               (const void *pointer, size_t bytes, struct cudaMemLocation location, unsigned flags,
                cudaStream_t stream),
               prefetch(pointer, bytes, location, flags, stream))
EMU_STREAM_API(cudaStreamAttachMemAsync, _ptsz, (cudaStream_t stream, void *pointer, size_t bytes, unsigned flags),
               emu_require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle)
               ?: check_range(pointer, bytes ?: 1) ?: emu_use_stream(&stream))

/* Under their plain names, the two calls take what their _v2 forms take from CUDA 13 on. Before it
 * they take a device's number for the location, and no flags. Each of those fills one register. */
typedef union {
  struct cudaMemLocation location;
  int device;
} place;

static struct cudaMemLocation location_of(place where) {
  if (emu_toolkit_version >= 13000)
    return where.location;
  return (struct cudaMemLocation){where.device == cudaCpuDeviceId ? cudaMemLocationTypeHost
                                                                  : cudaMemLocationTypeDevice,
                                  where.device};
}

EMU_API(cudaMemAdvise,
        (const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, place where),
        advise(pointer, bytes, advice, location_of(where)))
EMU_STREAM_API(cudaMemPrefetchAsync, _ptsz,
               (const void *pointer, size_t bytes, place where, uintptr_t fourth,
                cudaStream_t fifth),
               emu_toolkit_version >= 13000
                   ? prefetch(pointer, bytes, where.location, (unsigned)fourth, fifth)
                   : prefetch(pointer, bytes, location_of(where), 0, (cudaStream_t)fourth))
