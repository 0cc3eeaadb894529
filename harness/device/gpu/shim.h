/* Between the GPU backend and the shim that is linked into a source subject. Each subject has its
 * own copy of the CUDA runtime, so only the shim can reach that copy's error state. */
#ifndef WC_DEVICE_GPU_SHIM_H
#define WC_DEVICE_GPU_SHIM_H

#include "device/backend.h"

#define WC_SHIM_SYMBOL "wc_gpu_shim" /* a wc_shim */

typedef struct {
  wc_cuda_error (*start)(void); /* starts that runtime, which loads the subject's kernels */
  wc_cuda_error (*last_error)(void);
  /* Set by the backend. Gives NULL when allocations are to go to CUDA itself. */
  const wc_backend_hooks *(*heap)(void);
} wc_shim;

#endif
