// Shared by the parts of the GPU backend.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>

extern "C" {
#include "device/backend.h"
#include "device/gpu/shim.h"
}

#define WC_TRY(call)                                                                               \
  do {                                                                                             \
    if (const wc_cuda_error wc_try_error = (call))                                                 \
      return wc_try_error;                                                                         \
  } while (0)

namespace wc_gpu {

constexpr unsigned kBlockThreads = 256;

// For a kernel whose threads stride over the items.
inline unsigned blocks_for(size_t items) {
  return static_cast<unsigned>(std::min<size_t>(items / kBlockThreads + 1, 1024));
}

// The driver's calls are looked up at run time, so that the library loads where there is no driver.
template <class Function> wc_cuda_error look_up(const char *name, Function &function) {
  void *address = nullptr;
#if CUDART_VERSION >= 12050
  WC_TRY(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault));
#else
  WC_TRY(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault));
#endif
  function = reinterpret_cast<Function>(address);
  return address ? cudaSuccess : cudaErrorInsufficientDriver;
}

// memory.cu
wc_cuda_error open_memory(int device, bool plain);
wc_cuda_error map(wc_region *region, size_t bytes);
wc_cuda_error unmap(const wc_region *region);

// transfer.cu
wc_cuda_error move(wc_stream stream, const wc_move *moves, size_t count);
wc_cuda_error copy(const wc_move *move);

// generate.cu
wc_cuda_error generate(wc_stream stream, void *to, const wc_recipe *recipe);
wc_cuda_error regenerate(void *to, void *staging, const wc_recipe *recipe, uint64_t first,
                         uint64_t count);
wc_cuda_error verify(wc_stream stream, const void *array, const wc_recipe *recipe,
                     uint8_t *differs);

// ceiling.cu
wc_cuda_error random_access(wc_stream stream, const wc_region *region, size_t count, bool swap);

// disturb.cu
wc_cuda_error open_disturbances(int device);
wc_cuda_error stall(wc_stream stream);
wc_cuda_error disturb(wc_stream stream, const wc_conditions *conditions);

// jitter.cu
wc_cuda_error open_jitter();
wc_cuda_error set_jitter(wc_stream stream, const wc_shim &shim, uint64_t seed);

// A non-blocking stream that is made on first use and ends with its owner.
class LazyStream {
public:
  LazyStream() = default;
  LazyStream(const LazyStream &) = delete;
  LazyStream &operator=(const LazyStream &) = delete;
  ~LazyStream() {
    if (stream_)
      cudaStreamDestroy(stream_);
  }
  wc_cuda_error open() {
    return stream_ ? cudaSuccess : cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
  }
  cudaStream_t get() const { return stream_; }

private:
  cudaStream_t stream_ = nullptr;
};

// For the harness's own copies, which must not wait for queued work.
inline thread_local LazyStream side_stream;

} // namespace wc_gpu
