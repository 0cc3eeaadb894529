/* The calls that launch a kernel from nvcc's host code. It turns <<<>>> into a push of the
 * configuration and a call of the kernel's stub, which pops that again and launches. */
#include "emu/api/launch.h"
#include "emu/front/ptx/module.h"

/* Where the <<<>>> of the stub that is running stands, or 0. */
static _Thread_local emu_site stub_site;

static cudaError_t launch(const void *kernel, const emu_launch_config *config, void **arguments) {
  static _Alignas(16) uint8_t packed[PTX_MAX_PARAMETER_BYTES];
  emu_call.site = stub_site ?: emu_call.site;
  stub_site = 0;
  const emu_function *function = emu_find_function(kernel);
  if (!function)
    return cudaErrorInvalidDeviceFunction;
  if (!function->pack)
    emu_refuse("cudaLaunchKernel of a kernel that is cast to void *, without nvcc");
  if (!arguments && function->parameter_bytes)
    return cudaErrorInvalidValue;
  function->pack(function, arguments, packed);
  return emu_launch(function, config, packed);
}

static cudaError_t push(emu_launch_config config, emu_site site) {
  emu_push_launch(&config, site);
  return cudaSuccess;
}

static cudaError_t pop(emu_dim3 *grid, emu_dim3 *block, size_t *shared_bytes,
                       cudaStream_t *stream) {
  emu_launch_config config;
  if (!emu_pop_launch(&config, &stub_site))
    return cudaErrorMissingConfiguration;
  *grid = config.grid;
  *block = config.block;
  *shared_bytes = config.shared_bytes;
  *stream = config.stream;
  return cudaSuccess;
}

#define CONFIG                                                                                     \
  (emu_launch_config) { grid, block, shared_bytes, stream, NULL, 0 }

EMU_HOST_API(__cudaPushCallConfiguration,
             (emu_dim3 grid, emu_dim3 block, size_t shared_bytes, cudaStream_t stream),
             push(CONFIG, EMU_CALLER()))
EMU_HOST_API(__cudaPopCallConfiguration,
             (emu_dim3 * grid, emu_dim3 *block, size_t *shared_bytes, cudaStream_t *stream),
             pop(grid, block, shared_bytes, stream))
EMU_HOST_API(__cudaGetKernel, (const void **handle, const void *kernel), EMU_ANSWER(handle, kernel))

/* The stubs of CUDA 12 call the first, and those of 13 the second. */
#define LAUNCH_API(name)                                                                           \
  EMU_STREAM_API(name, _ptsz,                                                                      \
                 (const void *kernel, emu_dim3 grid, emu_dim3 block, void **arguments,             \
                  size_t shared_bytes, cudaStream_t stream),                                       \
                 launch(kernel, &CONFIG, arguments))
LAUNCH_API(cudaLaunchKernel)
LAUNCH_API(__cudaLaunchKernel)
static const cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative,
                                                .val.cooperative = 1};
EMU_STREAM_API(cudaLaunchCooperativeKernel, _ptsz,
               (const void *kernel, emu_dim3 grid, emu_dim3 block, void **arguments,
                size_t shared_bytes, cudaStream_t stream),
               launch(kernel,
                      &(emu_launch_config){grid, block, shared_bytes, stream, &cooperative, 1},
                      arguments))
EMU_STREAM_API(cudaLaunchKernelExC, _ptsz,
               (const emu_launch_config *config, const void *kernel, void **arguments),
               emu_require(config) ?: launch(kernel, config, arguments))
