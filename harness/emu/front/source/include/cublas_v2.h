/* The emulator has no cuBLAS. Many files include it and use only the types that it brings in. */
#include "cuda_bf16.h"
#include "cuda_runtime.h"
