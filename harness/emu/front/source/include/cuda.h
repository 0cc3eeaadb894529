/* The emulator has no driver API; many files include this and use none of it. */
#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
