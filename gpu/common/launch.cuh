// The host's side of a call: scratch layout and checked launches.
#pragma once

#include "tile.cuh"

#define WCK_TRY(call)                                                                              \
  do {                                                                                             \
    const cudaError_t try_error = (call);                                                          \
    if (try_error != cudaSuccess)                                                                  \
      return try_error;                                                                            \
  } while (0)

namespace wck {

__device__ inline size_t grid_thread() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline size_t grid_threads() { return size_t(gridDim.x) * blockDim.x; }

// The words of scratch that a call needs zeroed. Its first kernel does that, which saves a launch.
struct Zeroed {
  uint32_t *words;
  size_t count;

  __device__ void clear() const {
    for (size_t i = grid_thread(); i < count; i += grid_threads())
      words[i] = 0;
  }
};

// Carves line-aligned arrays out of `tmp`, which may have any alignment. The size query and the
// real call take the same arrays, so they cannot disagree.
class Scratch {
public:
  explicit Scratch(void *tmp) : base(static_cast<char *>(tmp)) {}

  // Null during the size query.
  template <class T> T *take(size_t count) {
    const size_t offset = used;
    used += (count * sizeof(T) + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
    if (base == nullptr)
      return nullptr;
    const size_t skip = (0 - reinterpret_cast<uintptr_t>(base)) % LINE_BYTES;
    return reinterpret_cast<T *>(base + skip + offset);
  }

  // All that has been taken from `first` on. A call takes the arrays to be zeroed in a row.
  Zeroed since(void *first) {
    uint32_t *words = static_cast<uint32_t *>(first);
    return {words, size_t(take<uint32_t>(0) - words)};
  }

  bool is_query() const { return base == nullptr; }

  // After the last take: answers the size query, or checks that the caller brought enough. The
  // size is never 0, because allocating 0 bytes gives the null pointer that means "query".
  cudaError_t settle(size_t *tmp_bytes) const {
    const size_t needed = used + LINE_BYTES;
    if (tmp_bytes == nullptr)
      return cudaErrorInvalidValue;
    if (is_query())
      *tmp_bytes = needed;
    return *tmp_bytes < needed ? cudaErrorInvalidValue : cudaSuccess;
  }

private:
  char *base;
  size_t used = 0;
};

constexpr size_t MAX_BLOCKS = 0x7fffffff;
// A kernel must opt in to more than 48 KiB of shared memory in all. One that sizes its dynamic
// shared memory by these limits has at most STATIC_SHARED_BYTES of static arrays.
constexpr size_t STATIC_SHARED_BYTES = 3 << 10;
constexpr size_t SHARED_BYTES_WITHOUT_OPT_IN = (48 << 10) - STATIC_SHARED_BYTES;

struct Device {
  int multiprocessors, shared_bytes; // the most that a block can opt in to

  cudaError_t describe() {
    int id = 0;
    WCK_TRY(cudaGetDevice(&id));
    WCK_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, id));
    return cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, id);
  }

  size_t dynamic_shared_bytes() const { return size_t(shared_bytes) - STATIC_SHARED_BYTES; }
};

// The limit belongs to the kernel, not the launch, so concurrent calls must all set the same.
template <class Kernel> cudaError_t allow_shared(Kernel *kernel, size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes));
}

struct Grid {
  size_t blocks;
  unsigned threads;
  size_t shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream,
                   Arguments... arguments) {
  if (grid.blocks > MAX_BLOCKS)
    return cudaErrorInvalidValue;
  kernel<<<unsigned(grid.blocks), grid.threads, grid.shared_bytes, stream>>>(arguments...);
  return cudaGetLastError();
}

// Programmatic dependent launch, from compute capability 9.0 on: a kernel's blocks start while the
// kernel before it still runs, which hides the gap between them. Every kernel that is launched so,
// and the one before it, begins with this call. It returns once all earlier work is complete.
// The builds for a GPU define WCK_DEPENDENT_LAUNCHES; without it, these are ordinary launches.
__device__ inline void follow_previous_kernel() {
#if defined(WCK_DEPENDENT_LAUNCHES) && __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

template <class... Parameters, class... Arguments>
cudaError_t launch_dependent(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream,
                             Arguments... arguments) {
#if defined(WCK_DEPENDENT_LAUNCHES) && CUDART_VERSION >= 12030
  // Code that was compiled for an older GPU does not wait, even on a newer one.
  cudaFuncAttributes compiled;
  WCK_TRY(cudaFuncGetAttributes(&compiled, kernel));
  if (compiled.ptxVersion >= 90 && grid.blocks <= MAX_BLOCKS) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {
        unsigned(grid.blocks), grid.threads, grid.shared_bytes, stream, &early, 1};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  }
#endif
  return launch(kernel, grid, stream, arguments...);
}

// A block of shape S for each tile, with the shared memory that warp_strip hands out.
template <class S, class... Parameters, class... Arguments>
cudaError_t launch_tiles(void (*kernel)(Parameters...), size_t tiles, cudaStream_t stream,
                         Arguments... arguments) {
  static_assert(S::BYTES <= SHARED_BYTES_WITHOUT_OPT_IN, "every GPU has room for the tile");
  return launch(kernel, {tiles, S::THREADS, S::BYTES}, stream, arguments...);
}

} // namespace wck
