#include "emu/api/launch.h"

#include "emu/api/device.h"
#include "emu/api/streams.h"
#include "emu/common/findings.h"
#include "emu/core/residency.h"

#include <stdio.h>
#include <string.h>

/* An exception in a launch's arguments leaves an entry behind, so the oldest are overwritten. */
static _Thread_local struct {
  emu_launch_config config;
  emu_site site;
} pushed[16];
static _Thread_local size_t pushed_count;

void emu_push_launch(const emu_launch_config *config, emu_site site) {
  const size_t at = pushed_count++ % WC_COUNT(pushed);
  pushed[at].config = *config;
  pushed[at].site = site;
}

bool emu_pop_launch(emu_launch_config *config, emu_site *site) {
  if (!pushed_count)
    return false;
  const size_t at = --pushed_count % WC_COUNT(pushed);
  *config = pushed[at].config;
  *site = pushed[at].site;
  return true;
}

static void apply_attribute(const cudaLaunchAttribute *attribute, emu_kernel *kernel) {
  const cudaLaunchAttributeValue *value = &attribute->val;
  switch (attribute->id) {
  case cudaLaunchAttributeCooperative:
    kernel->is_cooperative = value->cooperative;
    return;
  case cudaLaunchAttributeClusterDimension:
    if (value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1)
      emu_refuse("clusters");
    return;
  case cudaLaunchAttributeProgrammaticStreamSerialization:
    kernel->is_dependent = value->programmaticStreamSerializationAllowed;
    return;
  case cudaLaunchAttributeIgnore: /* the rest are hints */
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeClusterSchedulingPolicyPreference:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributeMemSyncDomainMap:
  case cudaLaunchAttributeMemSyncDomain:
  case cudaLaunchAttributePreferredSharedMemoryCarveout:
    return;
  default: {
    char what[64];
    snprintf(what, sizeof what, "launch attribute %d", (int)attribute->id);
    emu_refuse(what);
  }
  }
}

static bool is_within(emu_dim3 size, uint32_t x, uint32_t y, uint32_t z) {
  return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
}

static bool is_valid_block(emu_dim3 block) {
  return is_within(block, EMU_BLOCK_THREADS, EMU_BLOCK_THREADS, 64) &&
         block.x * block.y * block.z <= EMU_BLOCK_THREADS;
}

static cudaError_t check_shape(const emu_function *function, const emu_launch_config *config) {
  const emu_dim3 block = config->block;
  const uint32_t threads = block.x * block.y * block.z;
  if (!is_within(config->grid, INT32_MAX, 65535, 65535) || !is_valid_block(block))
    return emu_toolkit_version < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
  if ((function->max_threads && threads > function->max_threads) ||
      (function->required_threads[0] &&
       memcmp(function->required_threads, &block, sizeof block) != 0) ||
      config->shared_bytes > emu_dynamic_shared_limit(function))
    return cudaErrorInvalidValue;
  return emu_function_occupancy(function, threads, config->shared_bytes)
             ? cudaSuccess
             : cudaErrorLaunchOutOfResources;
}

static _Thread_local emu_refused_launch refused;

static void note_refusal(const emu_function *function, const emu_launch_config *config,
                         cudaError_t error) {
  const emu_dim3 grid = config->grid, block = config->block;
  refused.error = error;
  snprintf(refused.text, sizeof refused.text,
           "a launch of %u x %u x %u blocks of %u x %u x %u threads was refused: ", grid.x, grid.y,
           grid.z, block.x, block.y, block.z);
  char *why = refused.text + strlen(refused.text);
  const size_t room = sizeof refused.text - strlen(refused.text);
  if (!is_within(grid, INT32_MAX, 65535, 65535))
    snprintf(why, room,
             "a grid has from 1 to 2^31 - 1 blocks along x, and to 65,535 along y and z");
  else if (!is_valid_block(block))
    snprintf(why, room, "a block has from 1 to 1,024 threads, and at most 64 along z");
  else if (config->shared_bytes > emu_dynamic_shared_limit(function))
    snprintf(why, room,
             "it asks for %zu bytes of dynamic shared memory, and the kernel's limit, which "
             "cudaFuncSetAttribute sets, is %zu",
             config->shared_bytes, emu_dynamic_shared_limit(function));
  else
    snprintf(why, room, "the kernel's launch bounds or registers do not allow that block");
}

emu_refused_launch emu_take_refused_launch(void) {
  const emu_refused_launch latest = refused;
  refused.error = cudaSuccess;
  return latest;
}

cudaError_t emu_launch(const emu_function *function, const emu_launch_config *config,
                       const void *packed) {
  if (emu_current_device() != emu_device_of_slot(emu_device_slot()))
    emu_report_here(WC_FAULT_BAD_POINTER, emu_call.site, "launches",
                    "a kernel is launched on device %d, but the call's memory is on device %d",
                    emu_current_device(), emu_config.device);
  cudaStream_t stream = emu_find_stream(config->stream);
  if (stream && stream->queue->device != emu_device_slot())
    return cudaErrorInvalidResourceHandle;
  const cudaError_t error = check_shape(function, config);
  if (error) {
    note_refusal(function, config, error);
    return emu_spoil_capture_of(stream, error);
  }
  if (function->needs_cluster)
    emu_refuse("clusters");
  const emu_dim3 grid = config->grid, block = config->block;
  const uint32_t threads = block.x * block.y * block.z;
  emu_kernel kernel = {.frontend = function->frontend,
                       .code = function->code,
                       .site_base = function->site_base,
                       .grid = {grid.x, grid.y, grid.z},
                       .block = {block.x, block.y, block.z},
                       .shared_bytes = config->shared_bytes,
                       .shared_limit =
                           function->set.has_dynamic_limit ? EMU_MAX_SHARED : EMU_DEFAULT_SHARED,
                       .threads = threads,
                       .occupancy = emu_function_occupancy(function, threads, config->shared_bytes),
                       .blocks = (uint64_t)grid.x * grid.y * grid.z};
  for (unsigned i = 0; i < config->attribute_count; i++)
    apply_attribute(&config->attributes[i], &kernel);
  if (kernel.is_cooperative &&
      kernel.blocks > (uint64_t)emu_processors_for(emu_call.site) * kernel.occupancy)
    return emu_spoil_capture_of(emu_find_stream(config->stream),
                                cudaErrorCooperativeLaunchTooLarge);
  return emu_submit(config->stream, &(emu_task){.kind = EMU_TASK_KERNEL,
                                                .site = emu_call.site,
                                                .data = packed,
                                                .data_bytes = function->parameter_bytes,
                                                .kernel = kernel,
                                                .device = emu_device_slot()});
}
