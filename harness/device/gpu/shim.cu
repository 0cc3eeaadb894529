// Linked into every GPU source subject: the linker's --wrap sends its allocations here, and the
// registration of its kernels.
#include <cuda_runtime.h>

#include <cstdlib>

extern "C" {
#include "device/gpu/shim.h"

cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaFree(void *);
cudaError_t __real_cudaMallocAsync(void **, size_t, cudaStream_t);
cudaError_t __real_cudaFreeAsync(void *, cudaStream_t);
void __real___cudaRegisterFunction(void **, const char *, char *, const char *, int, uint3 *,
                                   uint3 *, dim3 *, dim3 *, int *);
}

namespace {

// One kernel of each module. Constructors fill this list, so it must need none itself.
struct Module {
  void **handle;
  const void *kernel;
} * modules;
size_t module_count;

void add_module(Module module) {
  if (module_count && modules[module_count - 1].handle == module.handle)
    return;
  modules = static_cast<Module *>(realloc(modules, (module_count + 1) * sizeof(Module)));
  if (!modules)
    abort();
  modules[module_count++] = module;
}

void *kernel_of_module(size_t index) {
  cudaFunction_t kernel = nullptr;
  if (cudaGetFuncBySymbol(&kernel, modules[index].kernel) != cudaSuccess)
    cudaGetLastError(); // it has no code for this GPU, which matters only if the subject runs it
  return kernel;
}

} // namespace

extern "C" {
wc_shim wc_gpu_shim = {[]() -> wc_cuda_error { return __real_cudaFree(nullptr); },
                       []() -> wc_cuda_error { return cudaGetLastError(); }, nullptr,
                       [] { return module_count; }, kernel_of_module};
}

namespace {

const wc_gpu_heap *heap() { return wc_gpu_shim.heap ? wc_gpu_shim.heap() : nullptr; }

// In the subject's own capture, CUDA itself must see the call, to record it or to refuse it.
const wc_gpu_heap *heap_for(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
  return heap() && cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
                 status == cudaStreamCaptureStatusNone
             ? heap()
             : nullptr;
}

// Running out of memory becomes a real failure, so that cudaGetLastError tells of it as well.
cudaError_t allocated(wc_cuda_error error, void **pointer) {
  return error == cudaErrorMemoryAllocation ? __real_cudaMalloc(pointer, size_t{1} << 60)
                                            : static_cast<cudaError_t>(error);
}

cudaStream_t per_thread(cudaStream_t stream) { return stream ? stream : cudaStreamPerThread; }

} // namespace

#pragma GCC visibility push(hidden)
extern "C" {

cudaError_t __wrap_cudaMalloc(void **pointer, size_t bytes) {
  return heap() && pointer && bytes ? allocated(heap()->allocate(pointer, bytes), pointer)
                                    : __real_cudaMalloc(pointer, bytes);
}

cudaError_t __wrap_cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return pointer && bytes && heap_for(stream)
             ? allocated(heap()->allocate_from_pool(pointer, bytes), pointer)
             : __real_cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t __wrap_cudaFree(void *pointer) {
  const auto synchronize = []() -> wc_cuda_error { return cudaDeviceSynchronize(); };
  wc_cuda_error error = cudaSuccess;
  return heap() && heap()->free_now(pointer, synchronize, &error) ? static_cast<cudaError_t>(error)
                                                                  : __real_cudaFree(pointer);
}

cudaError_t __wrap_cudaFreeAsync(void *pointer, cudaStream_t stream) {
  wc_cuda_error error = cudaSuccess;
  return heap_for(stream) && heap()->free_in_order(pointer, stream, &error)
             ? static_cast<cudaError_t>(error)
             : __real_cudaFreeAsync(pointer, stream);
}

cudaError_t __wrap_cudaMallocAsync_ptsz(void **pointer, size_t bytes, cudaStream_t stream) {
  return __wrap_cudaMallocAsync(pointer, bytes, per_thread(stream));
}

cudaError_t __wrap_cudaFreeAsync_ptsz(void *pointer, cudaStream_t stream) {
  return __wrap_cudaFreeAsync(pointer, per_thread(stream));
}

void __wrap___cudaRegisterFunction(void **handle, const char *kernel, char *device_function,
                                   const char *name, int thread_limit, uint3 *thread, uint3 *block,
                                   dim3 *block_size, dim3 *grid_size, int *warp_size) {
  add_module({handle, kernel});
  __real___cudaRegisterFunction(handle, kernel, device_function, name, thread_limit, thread, block,
                                block_size, grid_size, warp_size);
}
}
#pragma GCC visibility pop
