/* The GPUs that this tree has code for, as the build recorded them. */
#ifndef WC_DEVICE_TARGETS_H
#define WC_DEVICE_TARGETS_H

#include "device/probe.h"

/* Among the program's own files. It has GPU_ARCHS: machine code for each, and PTX for the last. */
#define WC_GPU_TARGETS "gpu-archs"

/* False, with the remedy, if the record shows that the GPU can run none of the code. */
bool wc_has_code_for(const wc_device_info *gpu, wc_error *reason);

#endif
