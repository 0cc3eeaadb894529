/* The C++ forms of the runtime's calls for memory and symbols. */
#ifndef WC_EMU_MEMORY_H
#define WC_EMU_MEMORY_H

#include "emu_calls.h"
#include "emu_language.h"

namespace wc_emu {
template <typename T> WC_EMU_INLINE void **untyped(T **pointer) {
  return static_cast<void **>(static_cast<void *>(pointer));
}
template <typename T> WC_EMU_INLINE const void *address(T &object) {
  return (const void *)__builtin_addressof(object);
}
/* A place is a device's number up to CUDA 12, and a cudaMemLocation from 13 on. */
WC_EMU_INLINE cudaMemLocation location(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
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

template <typename T>
WC_EMU_INLINE cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return cudaMallocFromPoolAsync(wc_emu::untyped(pointer), bytes, pool, stream);
}
template <typename T>
WC_EMU_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}

template <typename T>
WC_EMU_INLINE cudaError_t cudaMallocManaged(T **pointer, size_t bytes,
                                            unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(wc_emu::untyped(pointer), bytes, flags);
}
WC_EMU_INLINE cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                                        cudaMemLocation location) {
  return cudaMemAdvise_v2(pointer, bytes, advice, location);
}
WC_EMU_INLINE cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                                        int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, wc_emu::location(device));
}
WC_EMU_INLINE cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes,
                                               cudaMemLocation location, unsigned flags,
                                               cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location, flags, stream);
}
WC_EMU_INLINE cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device,
                                               cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, wc_emu::location(device), 0, stream);
}

template <typename T>
WC_EMU_INLINE cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch(wc_emu::untyped(pointer), pitch, width, height);
}
inline cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width,
                                          size_t height) {
  return {pointer, pitch, width, height};
}
inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }

#endif
