// The built-in kernels of -DKERNELS='"FILE"', on a device that gives a block 64 KiB of shared
// memory, as a T4 does. The two calls through which a kernel learns and raises its limit are
// replaced.
#include <cuda_runtime.h>

#ifndef SHARED_LIMIT
#define SHARED_LIMIT (64 << 10)
#endif

inline cudaError_t get_limited(int *value, cudaDeviceAttr attribute, int device) {
  const cudaError_t error = cudaDeviceGetAttribute(value, attribute, device);
  if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin)
    *value = SHARED_LIMIT;
  return error;
}

// The emulator does not know the size of a kernel's static arrays, but all of these have some.
template <class Kernel>
cudaError_t set_limited(Kernel *kernel, cudaFuncAttribute attribute, int bytes) {
  cudaFuncAttributes compiled;
  if (const cudaError_t error = cudaFuncGetAttributes(&compiled, kernel))
    return error;
  const bool fits = bytes < SHARED_LIMIT && bytes + int(compiled.sharedSizeBytes) <= SHARED_LIMIT;
  return fits ? cudaFuncSetAttribute(kernel, attribute, bytes) : cudaErrorInvalidValue;
}

#define cudaDeviceGetAttribute get_limited
#define cudaFuncSetAttribute set_limited
#ifdef KERNELS
#include KERNELS
#endif
