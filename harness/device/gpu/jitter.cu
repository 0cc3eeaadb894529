// Turns a case's jitter seed into the settings that the subject's kernels read.
#include "gpu.cuh"

extern "C" {
#include "base/mix.h"
#include "device/gpu/jitter.h"
}

#include <cuda.h>

namespace wc_gpu {
namespace {

// Sleeping stops this long after a call starts, so that jitter cannot make a slow call time out.
constexpr uint32_t kSpanNanoseconds = 10'000'000;

decltype(&cuFuncGetModule) module_of;
decltype(&cuModuleGetGlobal) find_global;

// A sleep comes at one place in 4 to 256, and lasts up to between 0.25 and 32 microseconds. In half
// of the cases a warp sleeps as one. In the others it splits into groups of 1 to 16 lanes.
wc_jitter_settings settings_for(uint64_t seed) {
  const uint64_t bits = wc_mix(seed);
  const auto pick = [bits](unsigned byte, unsigned count) {
    return static_cast<unsigned>(bits >> 8 * byte & 0xff) % count;
  };
  wc_jitter_settings settings{};
  settings.seed = static_cast<uint32_t>(bits >> 32);
  settings.odds = 1U << (30 - pick(0, 7));
  settings.thread_mask = ~0U << std::min(pick(1, 10), 5U);
  settings.longest = 256U << pick(2, 8);
  settings.span = kSpanNanoseconds;
  return settings;
}

__global__ void start_jitter(wc_jitter_settings *variable, wc_jitter_settings settings) {
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(settings.start));
  *variable = settings;
}

} // namespace

wc_cuda_error open_jitter() {
  WC_TRY(look_up("cuFuncGetModule", module_of));
  return look_up("cuModuleGetGlobal", find_global);
}

wc_cuda_error set_jitter(wc_stream stream, const wc_shim &shim, uint64_t seed) {
  for (size_t i = 0; i < shim.module_count(); i++) {
    const auto kernel = static_cast<CUfunction>(shim.kernel_of_module(i));
    CUmodule module = nullptr;
    CUdeviceptr variable = 0;
    if (!kernel)
      continue;
    WC_TRY(module_of(&module, kernel));
    const CUresult found = find_global(&variable, nullptr, module, WC_JITTER_VARIABLE);
    if (found == CUDA_ERROR_NOT_FOUND) // the user linked an object that was compiled before
      continue;
    WC_TRY(found);
    start_jitter<<<1, 1, 0, stream>>>(reinterpret_cast<wc_jitter_settings *>(variable),
                                      settings_for(seed));
  }
  return cudaGetLastError();
}

} // namespace wc_gpu
