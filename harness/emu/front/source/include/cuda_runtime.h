/* The emulator's CUDA. Every subject includes this first, as it does under nvcc. */
#ifndef WC_EMU_CUDA_RUNTIME_H
#define WC_EMU_CUDA_RUNTIME_H
#define __CUDA_RUNTIME_H__ /* users' code looks for the toolkit's include guards */
#define __CUDA_RUNTIME_API_H__

/* Before __CUDACC__ is defined, which would change what they declare. */
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "emu_atomics.h"
#include "emu_calls.h"
#include "emu_math.h"
#include "emu_memory.h"
#include "emu_sync.h"
#include "vector_functions.h"

namespace wc_emu {
template <typename... Parameters, size_t... Index>
WC_EMU_INLINE void call(void (*kernel)(Parameters...), void **arguments,
                        std::index_sequence<Index...>) {
  kernel(*static_cast<Parameters *>(arguments[Index])...);
}
} // namespace wc_emu

template <typename Kernel>
WC_EMU_INLINE cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute,
                                               int value) {
  return cudaFuncSetAttribute(wc_emu::address(*kernel), attribute, value);
}
template <typename Kernel>
WC_EMU_INLINE cudaError_t cudaFuncSetCacheConfig(Kernel *kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig(wc_emu::address(*kernel), preference);
}
template <typename Kernel>
WC_EMU_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel kernel,
                                                                        int threads,
                                                                        size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                       shared_bytes);
}
template <typename Kernel>
WC_EMU_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *kernel) {
  return cudaFuncGetAttributes(attributes, wc_emu::address(*kernel));
}

/* The largest block that puts the most threads on a multiprocessor, and a grid that fills the
 * device with it. */
template <typename Kernel, typename SharedBytes>
WC_EMU_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *blocks, int *threads, Kernel kernel, SharedBytes shared_bytes_for, int thread_limit = 0) {
  cudaFuncAttributes attributes;
  int processors = 0, best = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel))
    return error;
  if (thread_limit <= 0 || thread_limit > attributes.maxThreadsPerBlock)
    thread_limit = attributes.maxThreadsPerBlock;
  *threads = 0;
  for (int size = thread_limit; size > 0; size = (size - 1) / warpSize * warpSize) {
    int resident = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, size, shared_bytes_for(size));
    if (resident * size > best * *threads) {
      best = resident;
      *threads = size;
    }
  }
  *blocks = best * processors;
  return cudaSuccess;
}
template <typename Kernel>
WC_EMU_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads,
                                                             Kernel kernel, size_t shared_bytes = 0,
                                                             int thread_limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      blocks, threads, kernel, [=](int) { return shared_bytes; }, thread_limit);
}

typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
} cudaLaunchConfig_t;

/* A kernel cast to void * has lost its parameters' types, so that form is refused. */
extern "C" cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = nullptr);
template <typename... Parameters>
WC_EMU_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                           void **arguments, size_t shared_bytes = 0,
                                           cudaStream_t stream = nullptr) {
  wc_emu::configure(grid, block, shared_bytes, stream);
  wc_emu::call(kernel, arguments, std::index_sequence_for<Parameters...>());
  return wc_emu_launch_result();
}
template <typename... Parameters, typename... Arguments>
WC_EMU_INLINE cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                             void (*kernel)(Parameters...),
                                             Arguments &&...arguments) {
  wc_emu::configure(config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream,
                    config->attrs, config->numAttrs);
  kernel(std::forward<Arguments>(arguments)...);
  return wc_emu_launch_result();
}

WC_EMU_INLINE cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return cudaGetDeviceProperties_v2(properties, device);
}
WC_EMU_INLINE cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}
WC_EMU_INLINE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                               cudaGraphNode_t *, char *, size_t) {
  return cudaGraphInstantiate(executable, graph);
}

#endif
