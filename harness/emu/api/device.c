#include "emu/api/device.h"

#include "emu/common/findings.h"
#include "emu/core/device.h"
#include "emu/core/residency.h"

#include <stdio.h>

static _Thread_local int chosen_device = -1;

static int device_count(void) { return emu_config.devices ?: 1; }

cudaError_t emu_check_device(int device) {
  return device < 0 || device >= device_count() ? cudaErrorInvalidDevice : cudaSuccess;
}

int emu_current_device(void) { return chosen_device < 0 ? emu_config.device : chosen_device; }

uint32_t emu_slot_of(int device) { return emu_config.whole_program ? (uint32_t)device : 0; }
uint32_t emu_device_slot(void) { return emu_slot_of(emu_current_device()); }

int emu_device_of_slot(uint32_t slot) { return emu_config.device + (int)slot; }

static cudaError_t set_device(int device) {
  const cudaError_t error = emu_check_device(device);
  if (!error)
    chosen_device = device;
  return error;
}

EMU_HOST_API(cudaGetDeviceCount, (int *count), EMU_ANSWER(count, device_count()))
EMU_HOST_API(cudaGetDevice, (int *device), EMU_ANSWER(device, emu_current_device()))
EMU_HOST_API(cudaSetDevice, (int device), set_device(device))
EMU_HOST_API(cudaRuntimeGetVersion, (int *version), EMU_ANSWER(version, emu_toolkit_version))
EMU_HOST_API(cudaDriverGetVersion, (int *version),
             EMU_ANSWER(version, emu_toolkit_version > CUDART_VERSION ? emu_toolkit_version
                                                                      : CUDART_VERSION))
EMU_HOST_API(cudaInitDevice, (int device, unsigned device_flags, unsigned flags),
             emu_check_device(device) ?: emu_require(device_flags <= 0xff && flags <= 1))
/* There is no profiler to start, and no cache to clear. */
EMU_API(cudaProfilerStart, (void), cudaSuccess)
EMU_API(cudaProfilerStop, (void), cudaSuccess)
EMU_API(cudaCtxResetPersistingL2Cache, (void), cudaSuccess)

/* ---- Properties ---- */

#define VALUE(field, ...) __VA_ARGS__,
#define DROPPED(field, ...)

typedef struct {
  WC_EMU_PROPERTIES(WC_EMU_PROPERTY_FIELD, DROPPED)
} properties_13;

_Static_assert(sizeof(struct cudaDeviceProp) == 1032 && sizeof(properties_13) == 1008,
               "cudaDeviceProp has the size that it has in the toolkits");

static struct cudaDeviceProp properties_12(void) {
  return (struct cudaDeviceProp){WC_EMU_PROPERTIES(VALUE, VALUE)};
}

static properties_13 current_properties_13(void) {
  return (properties_13){WC_EMU_PROPERTIES(VALUE, DROPPED)};
}

static cudaError_t tell_properties(int device, emu_site site) {
  emu_note_processors_told(site);
  return emu_check_device(device);
}

/* CUDA 12's headers rename the call, and 13's do not. */
EMU_HOST_API(cudaGetDeviceProperties_v2, (struct cudaDeviceProp * properties, int device),
             tell_properties(device, EMU_CALLER()) ?: EMU_ANSWER(properties, properties_12()))
EMU_HOST_API(cudaGetDeviceProperties, (properties_13 * properties, int device),
             tell_properties(device, EMU_CALLER())
                 ?: EMU_ANSWER(properties, current_properties_13()))

static int attribute_value(enum cudaDeviceAttr attribute, emu_site site) {
  const struct cudaDeviceProp properties = properties_12();
  if (attribute == cudaDevAttrMultiProcessorCount)
    emu_note_processors_told(site);
#define ATTRIBUTE_CASE(name, number, field)                                                        \
  case cudaDevAttr##name:                                                                          \
    return (int)properties.field;
  switch (attribute) { WC_EMU_ATTRIBUTES(ATTRIBUTE_CASE) }
  char what[64];
  snprintf(what, sizeof what, "device attribute %d", (int)attribute);
  emu_report_unsupported(site, what);
}

EMU_HOST_API(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int device),
             emu_check_device(device) ?: emu_require(attribute != 0)
                 ?: EMU_ANSWER(value, attribute_value(attribute, EMU_CALLER())))

/* ---- Flags and limits. Only the stack's and the heap's size change what kernels do. ---- */

#define DEFAULT_SETTINGS                                                                           \
  { .printf_bytes = 8650752, .pending_launches = 2048, .fetch_bytes = 64 }

typedef struct {
  unsigned flags;
  enum cudaFuncCache cache;
  size_t printf_bytes, pending_launches, fetch_bytes, persisting_bytes;
} device_settings;

static device_settings settings = DEFAULT_SETTINGS;

void emu_reset_limits(void) {
  settings = (device_settings)DEFAULT_SETTINGS;
  emu_device.stack_bytes = EMU_DEFAULT_STACK;
  emu_device.heap_bytes = EMU_DEFAULT_HEAP;
}

static cudaError_t use_limit(enum cudaLimit limit, const size_t *from, size_t *to) {
  size_t *const limits[] = {[cudaLimitStackSize] = &emu_device.stack_bytes,
                            [cudaLimitPrintfFifoSize] = &settings.printf_bytes,
                            [cudaLimitMallocHeapSize] = &emu_device.heap_bytes,
                            [cudaLimitDevRuntimePendingLaunchCount] = &settings.pending_launches,
                            [cudaLimitMaxL2FetchGranularity] = &settings.fetch_bytes,
                            [cudaLimitPersistingL2CacheSize] = &settings.persisting_bytes};
  if (limit >= WC_COUNT(limits) || !limits[limit])
    return cudaErrorUnsupportedLimit;
  if (!from)
    return EMU_ANSWER(to, *limits[limit]);
  if (limit == cudaLimitStackSize && *from > 512 << 10)
    return cudaErrorInvalidValue;
  *limits[limit] = *from;
  return cudaSuccess;
}

EMU_API(cudaDeviceSetLimit, (enum cudaLimit limit, size_t value), use_limit(limit, &value, NULL))
EMU_API(cudaDeviceGetLimit, (size_t * value, enum cudaLimit limit), use_limit(limit, NULL, value))

static cudaError_t set_flags(unsigned flags) {
  if (flags > 0xff || __builtin_popcount(flags & 7) > 1) /* one way to schedule at most */
    return cudaErrorInvalidValue;
  settings.flags = flags;
  return cudaSuccess;
}

static cudaError_t set_cache(enum cudaFuncCache preference) {
  if (preference > cudaFuncCachePreferEqual)
    return cudaErrorInvalidValue;
  settings.cache = preference;
  return cudaSuccess;
}

EMU_HOST_API(cudaSetDeviceFlags, (unsigned flags), set_flags(flags))
EMU_HOST_API(cudaGetDeviceFlags, (unsigned *flags),
             EMU_ANSWER(flags, settings.flags | cudaDeviceMapHost))
EMU_API(cudaDeviceSetCacheConfig, (enum cudaFuncCache preference), set_cache(preference))
EMU_API(cudaDeviceGetCacheConfig, (enum cudaFuncCache * preference),
        EMU_ANSWER(preference, settings.cache))
/* Banks have had one width since compute capability 5.0. */
EMU_API(cudaDeviceSetSharedMemConfig, (unsigned banks), emu_require(banks <= 2))
