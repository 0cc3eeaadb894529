// Shared by the parts of the GPU backend.
#pragma once

#include <cuda_runtime.h>

extern "C" {
#include "device/backend.h"
}

#define WC_TRY(call)                                                                               \
  do {                                                                                             \
    if (const wc_cuda_error wc_try_error = (call))                                                 \
      return wc_try_error;                                                                         \
  } while (0)

namespace wc_gpu {

// memory.cu
wc_cuda_error open_memory(int device, bool plain);
wc_cuda_error map(wc_region *region, size_t bytes);
wc_cuda_error unmap(const wc_region *region);

// transfer.cu
wc_cuda_error move(wc_stream stream, const wc_move *moves, size_t count);
wc_cuda_error copy(const wc_move *move);
wc_cuda_error generate(wc_stream stream, void *to, const wc_recipe *recipe);

// ceiling.cu
wc_cuda_error random_access(wc_stream stream, const wc_region *region, size_t count, bool swap);

// disturb.cu
wc_cuda_error open_disturbances(int device);
wc_cuda_error stall(wc_stream stream);
wc_cuda_error prepare(wc_stream stream, const wc_conditions *conditions);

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

} // namespace wc_gpu
