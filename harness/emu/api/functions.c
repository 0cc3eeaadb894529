/* The runtime calls that describe a kernel or set its attributes. */
#include "emu/api/functions.h"

#include "emu/core/occupancy.h"

enum { BUCKETS = 1024 };

static emu_function *buckets[BUCKETS];
static bool any_attribute_is_set;

static emu_function **link_to(const void *address) {
  emu_function **link = &buckets[emu_mix((uintptr_t)address) % BUCKETS];
  while (*link && (*link)->address != address)
    link = &(*link)->next;
  return link;
}

void emu_add_function(emu_function *function) {
  emu_function **link = link_to(function->address);
  if (!*link)
    *link = function;
}

emu_function *emu_find_function(const void *address) {
  emu_function *function = *link_to(address);
  if (function)
    function->prepare(function);
  return function && function->code ? function : NULL;
}

void emu_forget_function_attributes(void) {
  for (size_t i = 0; any_attribute_is_set && i < BUCKETS; i++)
    for (emu_function *function = buckets[i]; function; function = function->next)
      function->set.has_dynamic_limit = function->set.has_carveout = false;
  any_attribute_is_set = false;
}

static size_t shared_left(const emu_function *function, size_t total) {
  return function->shared_bytes < total ? total - function->shared_bytes : 0;
}

size_t emu_dynamic_shared_limit(const emu_function *function) {
  return function->set.has_dynamic_limit ? (size_t)function->set.dynamic_limit
                                         : shared_left(function, EMU_DEFAULT_SHARED);
}

/* As on a GPU, launch bounds count here only through the registers that they leave a thread. */
uint32_t emu_function_occupancy(const emu_function *function, uint32_t threads,
                                size_t dynamic_bytes) {
  if (threads > EMU_BLOCK_THREADS || dynamic_bytes > emu_dynamic_shared_limit(function))
    return 0;
  return emu_occupancy(threads, function->shared_bytes + dynamic_bytes, function->registers);
}

/* Each call below is about one kernel, and its result may use `function`. */
#define FUNCTION_API(name, parameters, result)                                                     \
  EMU_API(name, parameters, __extension__({                                                        \
            emu_function *function = emu_find_function(kernel);                                    \
            function ? (result) : cudaErrorInvalidDeviceFunction;                                  \
          }))

static struct cudaFuncAttributes attributes_of(const emu_function *function) {
  const uint32_t by_registers = emu_warps_by_registers(function->registers) * EMU_LANES;
  const uint32_t threads = emu_least(function->max_threads ?: EMU_BLOCK_THREADS, EMU_BLOCK_THREADS);
  return (struct cudaFuncAttributes){
      .sharedSizeBytes = function->shared_bytes,
      .constSizeBytes = function->constant_bytes,
      .localSizeBytes = function->local_bytes,
      .maxThreadsPerBlock = (int)emu_least(threads, by_registers),
      .numRegs = (int)(function->registers ?: EMU_PROCESSOR_REGISTERS / EMU_PROCESSOR_THREADS),
      .ptxVersion = (int)function->target,
      .binaryVersion = 90,
      .maxDynamicSharedSizeBytes = (int)emu_dynamic_shared_limit(function),
      .preferredShmemCarveout = function->set.has_carveout ? function->set.carveout : -1};
}

static cudaError_t set_attribute(emu_function *function, enum cudaFuncAttribute attribute,
                                 int value) {
  enum { FIRST_FOR_CLUSTERS = 10, LAST_FOR_CLUSTERS = 15 };
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100) {
    function->set.has_carveout = true;
    function->set.carveout = value;
  } else if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
             (size_t)value <= shared_left(function, EMU_MAX_SHARED)) {
    function->set.has_dynamic_limit = true;
    function->set.dynamic_limit = value;
  } else if ((int)attribute >= FIRST_FOR_CLUSTERS && (int)attribute <= LAST_FOR_CLUSTERS)
    emu_refuse("clusters");
  else
    return cudaErrorInvalidValue;
  any_attribute_is_set = true;
  return cudaSuccess;
}

static cudaError_t occupancy(int *blocks, const emu_function *function, int threads,
                             size_t dynamic_bytes) {
  return emu_require(threads > 0)
             ?: EMU_ANSWER(blocks,
                           (int)emu_function_occupancy(function, (uint32_t)threads, dynamic_bytes));
}

static cudaError_t available_shared(size_t *bytes, const emu_function *function, int blocks,
                                    int threads) {
  if (blocks <= 0 || threads <= 0 ||
      emu_function_occupancy(function, (uint32_t)threads, 0) < (uint32_t)blocks)
    return cudaErrorInvalidValue;
  const size_t each = EMU_PROCESSOR_SHARED / (size_t)blocks / 128 * 128 - EMU_RESERVED_SHARED;
  const size_t left = shared_left(function, each), limit = emu_dynamic_shared_limit(function);
  return EMU_ANSWER(bytes, left < limit ? left : limit);
}

FUNCTION_API(cudaFuncGetAttributes, (struct cudaFuncAttributes * attributes, const void *kernel),
             EMU_ANSWER(attributes, attributes_of(function)))
FUNCTION_API(cudaFuncGetName, (const char **name, const void *kernel),
             EMU_ANSWER(name, function->name))
FUNCTION_API(cudaFuncSetAttribute,
             (const void *kernel, enum cudaFuncAttribute attribute, int value),
             set_attribute(function, attribute, value))
FUNCTION_API(cudaFuncSetCacheConfig, (const void *kernel, enum cudaFuncCache preference),
             emu_require(preference <= cudaFuncCachePreferEqual))
FUNCTION_API(cudaFuncSetSharedMemConfig, (const void *kernel, unsigned banks),
             emu_require(banks <= 2))
/* A kernel's handle is its address, since the runtime takes either wherever it takes one. */
FUNCTION_API(cudaGetKernel, (const void **handle, const void *kernel), EMU_ANSWER(handle, kernel))
FUNCTION_API(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
             (int *blocks, const void *kernel, int threads, size_t shared_bytes),
             occupancy(blocks, function, threads, shared_bytes))
FUNCTION_API(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
             (int *blocks, const void *kernel, int threads, size_t shared_bytes, unsigned flags),
             emu_require(flags <= 1) ?: occupancy(blocks, function, threads, shared_bytes))
FUNCTION_API(cudaOccupancyAvailableDynamicSMemPerBlock,
             (size_t * bytes, const void *kernel, int blocks, int threads),
             available_shared(bytes, function, blocks, threads))
