/* Between the GPU backend and the shim that is linked into a source subject. Each subject has its
 * own copy of the CUDA runtime, so only the shim can reach that copy's error state. */
#ifndef WC_DEVICE_GPU_SHIM_H
#define WC_DEVICE_GPU_SHIM_H

#include "device/backend.h"

#define WC_SHIM_SYMBOL "wc_gpu_shim" /* a wc_shim */

/* Subjects that were built earlier hold this layout, so it may only grow at its end. */
typedef struct {
  void (*report)(const wc_finding *finding);
  /* For bytes > 0: 256-byte aligned, guarded, poisoned and counted. */
  wc_cuda_error (*allocate)(void **pointer, size_t bytes);
  /* No pending work may use it. False if `allocate` never gave it. Earlier shims call it. */
  bool (*release)(void *pointer);
  /* The same as `allocate`, for cudaMallocAsync. */
  wc_cuda_error (*allocate_from_pool)(void **pointer, size_t bytes);
  /* cudaFree, which synchronises unless the memory is from the pool, and cudaFreeAsync, which never
   * does. Each is false, and has done nothing, if the memory is not this heap's. */
  bool (*free_now)(void *pointer, wc_cuda_error (*synchronize)(void), wc_cuda_error *error);
  bool (*free_in_order)(void *pointer, wc_stream stream, wc_cuda_error *error);
} wc_gpu_heap;

typedef struct {
  wc_cuda_error (*start)(void); /* starts that runtime, which loads the subject's kernels */
  wc_cuda_error (*last_error)(void);
  /* Set by the backend. Gives NULL when allocations are to go to CUDA itself. */
  const wc_gpu_heap *(*heap)(void);
  /* Libraries that were built before jitter end here. */
  size_t (*module_count)(void);
  void *(*kernel_of_module)(size_t index); /* a CUfunction, or NULL if the module cannot load */
} wc_shim;

#endif
