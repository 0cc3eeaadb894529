// Before its release 2.8, which came with CUDA 12.9, most of CUB takes a size as an int.
#pragma once

#include <cub/version.cuh>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#define WCK_CUB_HAS_LARGE_SIZES (CUB_VERSION >= 200800)

// For the end of a peer's traits. It leaves CUB room to round a size up to whole tiles.
#if WCK_CUB_HAS_LARGE_SIZES
#define WCK_CUB_SIZE_TRAIT ""
#else
#define WCK_CUB_SIZE_TRAIT " max-n=1073741824"
#endif

namespace wck {

using CubSize = std::conditional_t<WCK_CUB_HAS_LARGE_SIZES, int64_t, int>;

inline bool fits_cub(size_t n) { return n <= size_t(std::numeric_limits<CubSize>::max()); }

} // namespace wck
