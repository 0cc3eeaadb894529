/* The emulator has no managed memory, but a file's main() or its fallback for a full device may use
 * it. So these compile, and only a call makes the entry not-run. */
#ifndef WC_EMU_MANAGED_H
#define WC_EMU_MANAGED_H

#include "driver_types.h"

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((visibility("default"), noreturn)) void
    wc_emu_managed_memory(void);

#ifdef __cplusplus
#include "emu_language.h"

#define cudaCpuDeviceId (-1)
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy
};

enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost };

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

template <typename T> WC_EMU_INLINE cudaError_t cudaMallocManaged(T **, size_t, unsigned = 0) {
  wc_emu_managed_memory();
}
/* A place is a device's number up to CUDA 12, and a cudaMemLocation from 13 on. */
template <typename Place = cudaMemLocation>
WC_EMU_INLINE cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, Place) {
  wc_emu_managed_memory();
}
template <typename Place = cudaMemLocation, typename... Rest>
WC_EMU_INLINE cudaError_t cudaMemPrefetchAsync(const void *, size_t, Place, Rest...) {
  wc_emu_managed_memory();
}
#endif

#endif
