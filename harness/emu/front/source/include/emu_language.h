/* CUDA's extensions to C++: qualifiers, built-in variables and launches. The __wc_ markers are for
 * the rewriter, whose output uses the names in wc_emu. */
#ifndef WC_EMU_LANGUAGE_H
#define WC_EMU_LANGUAGE_H

#include "emu_abi.h"
#include "vector_types.h"

#include <type_traits>

/* Host and device code are compiled together, and device code is what is being checked. */
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 900
#endif
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1

#define __global__ __wc_global__
#define __device__ __wc_device__
#define __constant__ __wc_device__
#define __shared__ __wc_shared__
#define __managed__ __wc_managed__
#define __launch_bounds__(...) __wc_launch_bounds__(__VA_ARGS__)
#define __host__
#define __grid_constant__
#define __maxnreg__(count)
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#ifndef __clang__
#define __builtin_assume(condition) ((void)0)
#endif

/* Inlined, so that the runtime's caller is the user's own line. */
#define WC_EMU_INLINE inline __attribute__((always_inline))

/* No member is a dim3: gcc would instrument every read of an object that has a constructor. */
struct wc_emu_indices {
  uint3 thread, block, block_size, grid_size;
  uint32_t rank; /* of the thread in its block */
};

/* The runtime changes it between threads, but no thread ever sees it change. */
extern "C" const wc_emu_indices wc_emu_here;

static constexpr const uint3 &threadIdx = wc_emu_here.thread;
static constexpr const uint3 &blockIdx = wc_emu_here.block;
static constexpr const uint3 &blockDim = wc_emu_here.block_size;
static constexpr const uint3 &gridDim = wc_emu_here.grid_size;
static constexpr int warpSize = 32;

/* Each kernel has a variable of this name. This one is for the code outside them. */
inline wc_emu_kernel wc_kernel;

struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;

namespace wc_emu {
/* T itself, if it is one of the types of cuda_fp16.h and cuda_bf16.h. */
template <typename T>
using float16 =
    std::enable_if_t<std::is_same_v<T, __half> || std::is_same_v<T, __half2> ||
                         std::is_same_v<T, __nv_bfloat16> || std::is_same_v<T, __nv_bfloat162>,
                     T>;

WC_EMU_INLINE void configure(dim3 grid, dim3 block, size_t shared_bytes = 0,
                             cudaStream_t stream = nullptr,
                             const cudaLaunchAttribute *attributes = nullptr,
                             unsigned attribute_count = 0) {
  const wc_emu_shape shape{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream, attributes,
      attribute_count};
  wc_emu_configure(&shape);
}

constexpr uint32_t thread_limit(uint32_t threads = 1024, uint32_t = 0, uint32_t = 0) {
  return threads;
}

template <typename Body> void run(void *closure) {
  if constexpr (__is_trivially_copyable(Body)) {
    Body local = *static_cast<Body *>(closure); /* so that the parameters stay in registers */
    local();
  } else
    (*static_cast<Body *>(closure))();
}

/* To name either of these is to have it initialised when the subject is loaded. `Variables` is one
 * declaration's shared variables, as a struct. */
template <wc_emu_kernel *Kernel> inline const bool declared = (wc_emu_declare_kernel(Kernel), true);
template <wc_emu_kernel *Kernel, typename Variables>
inline const size_t counted = Kernel->shared_bytes += sizeof(Variables);

template <wc_emu_kernel *Kernel, typename Body> WC_EMU_INLINE void launch(const Body &body) {
  static_assert(sizeof body <= 32764, "a kernel's parameters take at most 32,764 bytes");
  (void)&declared<Kernel>;
  wc_emu_launch_kernel(Kernel, run<Body>, &body, sizeof body);
}

template <typename T> WC_EMU_INLINE bool declare(T &variable, const char *name) {
  if constexpr (!std::is_const_v<T>) /* the host may read those too */
    wc_emu_declare(__builtin_addressof(variable), sizeof variable, name);
  return true;
}

template <size_t Bytes, size_t Alignment> struct shared {
  static_assert(Bytes <= size_t{48} * 1024, "static shared memory is limited to 48 KiB");
  wc_emu_area *area;
  unsigned char before[WC_EMU_RED_ZONE];
  alignas(Alignment < 16 ? 16 : Alignment) unsigned char bytes[Bytes];
  unsigned char after[WC_EMU_RED_ZONE];

  WC_EMU_INLINE void use(const char *name) { wc_emu_use_shared(&area, bytes, Bytes, name); }
  WC_EMU_INLINE bool declare(const char *name) {
    wc_emu_declare_shared(bytes, Bytes, name);
    return true;
  }
};

template <typename T> struct without_bound { using type = T; };
template <typename T, size_t Count> struct without_bound<T[Count]> { using type = T[]; };
template <typename T> using unbounded = typename without_bound<T>::type;

/* A parameter of this type takes no part in deduction. */
template <typename T> struct identity { using type = T; };
template <typename T> using same = typename identity<T>::type;

template <typename T> WC_EMU_INLINE uint64_t to_bits(T value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
  return bits;
}

template <typename T> WC_EMU_INLINE T from_bits(uint64_t bits) {
  struct {
    unsigned char bytes[sizeof(T)];
  } low{};
  __builtin_memcpy(&low, &bits, sizeof low < sizeof bits ? sizeof low : sizeof bits);
  return __builtin_bit_cast(T, low);
}
} // namespace wc_emu

#endif
