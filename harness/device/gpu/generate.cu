// Large inputs are made from their recipes on the device, where that takes next to no time: for the
// call, again for the model, and once more to see that the call left them alone.
#include "gpu.cuh"

#include <curand_kernel.h>

extern "C" {
#include "case/fit.h"
}

namespace wc_gpu {
namespace {

struct Store {
  void *out;
  __device__ void operator()(wc_type type, uint64_t at, wc_scalar value) const {
    wc_set_element(type, out, at, value);
  }
};

struct Compare {
  const void *array;
  uint8_t *differs;
  __device__ void operator()(wc_type type, uint64_t at, wc_scalar value) const {
    wc_scalar stored{};
    wc_set_element(type, &stored, 0, value);
    if (wc_element(type, array, at).bits != stored.bits)
      *differs = 1;
  }
};

// One Philox block gives an even element and the next.
template <class Use>
__global__ void each_element(const __grid_constant__ wc_recipe recipe, uint64_t first, uint64_t end,
                             Use use) {
  const uint64_t threads = uint64_t{gridDim.x} * kBlockThreads;
  for (uint64_t i = 2 * (first / 2 + uint64_t{blockIdx.x} * kBlockThreads + threadIdx.x); i < end;
       i += 2 * threads) {
    curandStatePhilox4_32_10_t state;
    curand_init(recipe.seed, 0, 2 * i, &state);
    const uint4 words = curand4(&state);
    if (i >= first)
      use(recipe.type, i - first, wc_fitted_value(&recipe, i, uint64_t{words.y} << 32 | words.x));
    if (i + 1 < end)
      use(recipe.type, i + 1 - first,
          wc_fitted_value(&recipe, i + 1, uint64_t{words.w} << 32 | words.z));
  }
}

template <class Use>
wc_cuda_error queue(cudaStream_t stream, const wc_recipe *recipe, uint64_t first, uint64_t count,
                    Use use) {
  each_element<<<blocks_for(count / 2), kBlockThreads, 0, stream>>>(*recipe, first, first + count,
                                                                    use);
  return cudaGetLastError();
}

} // namespace

wc_cuda_error generate(wc_stream stream, void *to, const wc_recipe *recipe) {
  return queue(stream, recipe, 0, recipe->n, Store{to});
}

wc_cuda_error regenerate(void *to, void *staging, const wc_recipe *recipe, uint64_t first,
                         uint64_t count) {
  WC_TRY(side_stream.open());
  WC_TRY(queue(side_stream.get(), recipe, first, count, Store{staging}));
  const wc_move download = {to, staging, count * wc_type_size(recipe->type), 0, false};
  return copy(&download);
}

wc_cuda_error verify(wc_stream stream, const void *array, const wc_recipe *recipe,
                     uint8_t *differs) {
  return queue(stream, recipe, 0, recipe->n, Compare{array, differs});
}

} // namespace wc_gpu
