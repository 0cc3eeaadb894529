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
// A kernel must opt in to more than 48 KiB in all; this leaves room for its static arrays.
constexpr unsigned SHARED_BYTES_WITHOUT_OPT_IN = 46 * 1024;

// Launches a block of shape S for each tile, with the shared memory that warp_strip hands out.
template <class S, class... Parameters, class... Arguments>
cudaError_t launch_tiles(void (*kernel)(Parameters...), size_t tiles, cudaStream_t stream,
                         Arguments... arguments) {
  if (tiles > MAX_BLOCKS)
    return cudaErrorInvalidValue;
  if (S::BYTES > SHARED_BYTES_WITHOUT_OPT_IN)
    WCK_TRY(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(S::BYTES)));
  kernel<<<unsigned(tiles), S::THREADS, S::BYTES, stream>>>(arguments...);
  return cudaGetLastError();
}

} // namespace wck
