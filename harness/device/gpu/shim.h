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
  /* No pending work may use it. False if `allocate` never gave it. */
  bool (*release)(void *pointer);
} wc_gpu_heap;

typedef struct {
  wc_cuda_error (*start)(void); /* starts that runtime, which loads the subject's kernels */
  wc_cuda_error (*last_error)(void);
  /* Set by the backend. Gives NULL when allocations are to go to CUDA itself. */
  const wc_gpu_heap *(*heap)(void);
} wc_shim;

#endif
