#include "emu/api/launch.h"

#include "emu/api/device.h"
#include "emu/api/streams.h"
#include "emu/common/findings.h"
#include "emu/core/occupancy.h"

/* The kernels whose limit on dynamic shared memory has been set. */
typedef struct opt_in {
  const void *kernel;
  size_t bytes;
  struct opt_in *next;
} opt_in;

static opt_in *opt_ins;

bool emu_has_function_attributes(void) { return opt_ins != NULL; }

static opt_in *find_opt_in(const void *kernel) {
  opt_in *found = opt_ins;
  while (found && found->kernel != kernel)
    found = found->next;
  return found;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
  if (!kernel)
    return emu_fail(cudaErrorInvalidDeviceFunction);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
    return value < -1 || value > 100 ? emu_fail(cudaErrorInvalidValue) : cudaSuccess;
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || value < 0 ||
      value > EMU_MAX_SHARED)
    return emu_fail(cudaErrorInvalidValue);
  opt_in *entry = find_opt_in(kernel);
  if (!entry) {
    entry = emu_zalloc(1, sizeof *entry);
    *entry = (opt_in){.kernel = kernel, .next = opt_ins};
    opt_ins = entry;
  }
  entry->bytes = (size_t)value;
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference) {
  if (!kernel)
    return emu_fail(cudaErrorInvalidDeviceFunction);
  return preference > cudaFuncCachePreferEqual ? emu_fail(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
  if (!kernel || threads <= 0)
    return emu_fail(kernel ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
  const opt_in *entry = find_opt_in(kernel);
  const bool fits =
      threads <= EMU_BLOCK_THREADS && shared_bytes <= (entry ? entry->bytes : EMU_DEFAULT_SHARED);
  return emu_answer(blocks, fits ? (int)emu_occupancy((uint32_t)threads, shared_bytes) : 0);
}

static bool is_within(const uint32_t size[3], const int most[3]) {
  for (size_t i = 0; i < 3; i++)
    if (size[i] == 0 || size[i] > (uint32_t)most[i])
      return false;
  return true;
}

cudaError_t emu_launch(emu_task *task, cudaStream_t stream, const void *function,
                       uint32_t thread_limit) {
  int device;
  cudaGetDevice(&device);
  if (device != emu_config.device)
    emu_report_here(WC_FAULT_BAD_POINTER, task->site, "launches",
                    "a kernel is launched on device %d, but the call's memory is on device %d",
                    device, emu_config.device);
  const opt_in *entry = find_opt_in(function);
  emu_kernel *kernel = &task->kernel;
  kernel->shared_limit = entry ? EMU_MAX_SHARED : EMU_DEFAULT_SHARED;
  kernel->threads = kernel->block[0] * kernel->block[1] * kernel->block[2];
  kernel->blocks = (uint64_t)kernel->grid[0] * kernel->grid[1] * kernel->grid[2];
  if (!is_within(kernel->grid, emu_device_properties.maxGridSize) ||
      !is_within(kernel->block, emu_device_properties.maxThreadsDim) ||
      kernel->threads > EMU_BLOCK_THREADS)
    return emu_fail(cudaErrorInvalidConfiguration);
  if (kernel->threads > thread_limit ||
      kernel->shared_bytes > (entry ? entry->bytes : EMU_DEFAULT_SHARED))
    return emu_fail(cudaErrorInvalidValue);
  return emu_submit(stream, task);
}
