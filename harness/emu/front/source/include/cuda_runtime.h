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
#include "emu_managed.h"
#include "emu_math.h"
#include "emu_sync.h"
#include "vector_functions.h"

namespace wc_emu {
template <typename T> WC_EMU_INLINE void **untyped(T **pointer) {
  return static_cast<void **>(static_cast<void *>(pointer));
}
template <typename T> WC_EMU_INLINE const void *address(T &object) {
  return (const void *)__builtin_addressof(object);
}
template <typename... Parameters, size_t... Index>
WC_EMU_INLINE void call(void (*kernel)(Parameters...), void **arguments,
                        std::index_sequence<Index...>) {
  kernel(*static_cast<Parameters *>(arguments[Index])...);
}
} // namespace wc_emu

template <typename T> WC_EMU_INLINE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
  return cudaMalloc(wc_emu::untyped(pointer), bytes);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(wc_emu::untyped(pointer), bytes, stream);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc(wc_emu::untyped(pointer), bytes, flags);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(pointer, bytes, flags);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags) {
  return cudaHostGetDevicePointer(wc_emu::untyped(on_device), on_host, flags);
}

template <typename T>
WC_EMU_INLINE cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
  return cudaGetSymbolAddress(pointer, wc_emu::address(symbol));
}
template <typename T> WC_EMU_INLINE cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
  return cudaGetSymbolSize(bytes, wc_emu::address(symbol));
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(wc_emu::address(symbol), from, bytes, offset, kind);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, wc_emu::address(symbol), bytes, offset, kind);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(wc_emu::address(symbol), from, bytes, offset, kind, stream);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, wc_emu::address(symbol), bytes, offset, kind, stream);
}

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
WC_EMU_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads,
                                                             Kernel kernel, size_t shared_bytes = 0,
                                                             int thread_limit = 0) {
  /* The kernel's launch bounds are unknown here, and a small block is within most. */
  *threads = thread_limit > 0 && thread_limit < 128 ? thread_limit : 128;
  int processors = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  const cudaError_t error =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, shared_bytes);
  *blocks *= processors;
  return error;
}

/* A kernel cast to void * has lost its parameters' types, so that form stays undefined. */
extern "C" cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = nullptr);
template <typename... Parameters>
WC_EMU_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                           void **arguments, size_t shared_bytes = 0,
                                           cudaStream_t stream = nullptr) {
  wc_emu::configure(grid, block, shared_bytes, stream);
  wc_emu::call(kernel, arguments, std::index_sequence_for<Parameters...>());
  return cudaPeekAtLastError();
}

WC_EMU_INLINE cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}
WC_EMU_INLINE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                               cudaGraphNode_t *, char *, size_t) {
  return cudaGraphInstantiate(executable, graph);
}

#endif
