#include "emu/api/device.h"

#include "emu/common/findings.h"

const struct cudaDeviceProp emu_device_properties = {
    .name = "warpcheck emulator",
    .totalGlobalMem = EMU_MEMORY_BYTES,
    .totalConstMem = 65536,
    .sharedMemPerBlock = EMU_DEFAULT_SHARED,
    .sharedMemPerBlockOptin = EMU_MAX_SHARED,
    .sharedMemPerMultiprocessor = EMU_PROCESSOR_SHARED,
    .reservedSharedMemPerBlock = EMU_RESERVED_SHARED,
    .major = 9,
    .warpSize = EMU_LANES,
    .multiProcessorCount = EMU_PROCESSORS,
    .maxThreadsPerBlock = EMU_BLOCK_THREADS,
    .maxThreadsDim = {EMU_BLOCK_THREADS, EMU_BLOCK_THREADS, 64},
    .maxGridSize = {INT32_MAX, 65535, 65535},
    .maxThreadsPerMultiProcessor = EMU_PROCESSOR_THREADS,
    .maxBlocksPerMultiProcessor = EMU_PROCESSOR_BLOCKS,
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    .clockRate = 1000000,
    .memoryClockRate = 1000000,
    .memoryBusWidth = 64,
    .l2CacheSize = 1 << 20,
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .unifiedAddressing = 1,
    .memoryPoolsSupported = 1};

cudaError_t emu_answer(int *to, int value) {
  if (!to)
    return emu_fail(cudaErrorInvalidValue);
  *to = value;
  return cudaSuccess;
}

/* A worker has memory and streams on one device. The others can be named, but not used. */
static int current_device;

static int device_count(void) { return emu_config.devices ?: 1; }

static cudaError_t check_device(int device) {
  return device < 0 || device >= device_count() ? emu_fail(cudaErrorInvalidDevice) : cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) { return emu_answer(count, device_count()); }
cudaError_t cudaGetDevice(int *device) { return emu_answer(device, current_device); }
cudaError_t cudaRuntimeGetVersion(int *version) { return emu_answer(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int *version) { return emu_answer(version, CUDART_VERSION); }
cudaError_t cudaSetDevice(int device) {
  const cudaError_t error = check_device(device);
  current_device = error ? current_device : device;
  return error;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
  if (!properties)
    return emu_fail(cudaErrorInvalidValue);
  *properties = emu_device_properties;
  return check_device(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
#define ATTRIBUTE_CASE(name, number, field)                                                        \
  case cudaDevAttr##name:                                                                          \
    return check_device(device) ?: emu_answer(value, (int)emu_device_properties.field);
  switch (attribute) { WC_EMU_ATTRIBUTES(ATTRIBUTE_CASE) }
  emu_report_unsupported(EMU_CALLER(), "this device attribute");
}
