// Linked into every GPU source subject: the linker's --wrap sends its allocations here.
#include <cuda_runtime.h>

extern "C" {
#include "device/gpu/shim.h"

cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaFree(void *);
cudaError_t __real_cudaMallocAsync(void **, size_t, cudaStream_t);
cudaError_t __real_cudaFreeAsync(void *, cudaStream_t);

wc_shim wc_gpu_shim = {[]() -> wc_cuda_error { return __real_cudaFree(nullptr); },
                       []() -> wc_cuda_error { return cudaGetLastError(); }, nullptr};
}

namespace {

const wc_gpu_heap *heap() { return wc_gpu_shim.heap ? wc_gpu_shim.heap() : nullptr; }

cudaError_t allocate(void **pointer, size_t bytes) {
  const auto error = static_cast<cudaError_t>(heap()->allocate(pointer, bytes));
  // A real failure, so that cudaGetLastError tells of it as well.
  return error == cudaErrorMemoryAllocation ? __real_cudaMalloc(pointer, size_t{1} << 60) : error;
}

cudaStream_t per_thread(cudaStream_t stream) { return stream ? stream : cudaStreamPerThread; }

} // namespace

#pragma GCC visibility push(hidden)
extern "C" {

cudaError_t __wrap_cudaMalloc(void **pointer, size_t bytes) {
  return heap() && pointer && bytes ? allocate(pointer, bytes) : __real_cudaMalloc(pointer, bytes);
}

cudaError_t __wrap_cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return heap() && pointer && bytes ? allocate(pointer, bytes)
                                    : __real_cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t __wrap_cudaFree(void *pointer) {
  if (!heap() || !pointer)
    return __real_cudaFree(pointer);
  const cudaError_t error = cudaDeviceSynchronize();
  return error || heap()->release(pointer) ? error : __real_cudaFree(pointer);
}

cudaError_t __wrap_cudaFreeAsync(void *pointer, cudaStream_t stream) {
  if (!heap() || !pointer)
    return __real_cudaFreeAsync(pointer, stream);
  const cudaError_t error = cudaStreamSynchronize(stream);
  return error || heap()->release(pointer) ? error : __real_cudaFreeAsync(pointer, stream);
}

cudaError_t __wrap_cudaMallocAsync_ptsz(void **pointer, size_t bytes, cudaStream_t stream) {
  return __wrap_cudaMallocAsync(pointer, bytes, per_thread(stream));
}

cudaError_t __wrap_cudaFreeAsync_ptsz(void *pointer, cudaStream_t stream) {
  return __wrap_cudaFreeAsync(pointer, per_thread(stream));
}
}
#pragma GCC visibility pop
