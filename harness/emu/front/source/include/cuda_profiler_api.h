/* There is no profiler to start. */
#ifndef WC_EMU_CUDA_PROFILER_API_H
#define WC_EMU_CUDA_PROFILER_API_H

#include "cuda_runtime.h"

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }

#endif
