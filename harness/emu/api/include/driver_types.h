/* The types and constants of CUDA's runtime calls, with CUDA's values. Both C and C++. */
#ifndef WC_EMU_DRIVER_TYPES_H
#define WC_EMU_DRIVER_TYPES_H

#include <stddef.h>

#define CUDART_VERSION 13000
#define __DRIVER_TYPES_H__ /* users' code looks for the toolkit's include guards */

#define WC_EMU_ERRORS(X)                                                                           \
  X(cudaSuccess, 0, "no error")                                                                    \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                                  \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                                 \
  X(cudaErrorInitializationError, 3, "initialization error")                                       \
  X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                                   \
  X(cudaErrorInvalidConfiguration, 9, "invalid launch configuration")                              \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch")                                               \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                           \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                   \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction")                                 \
  X(cudaErrorInsufficientDriver, 35, "the driver is too old")                                      \
  X(cudaErrorMissingConfiguration, 52, "a kernel was called without <<<>>>")                       \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                                 \
  X(cudaErrorNoDevice, 100, "no device")                                                           \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                         \
  X(cudaErrorNoKernelImageForDevice, 209, "no kernel image for the device")                        \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                                \
  X(cudaErrorIllegalState, 401, "not possible in the present state")                               \
  X(cudaErrorNotReady, 600, "device not ready")                                                    \
  X(cudaErrorIllegalAddress, 700, "illegal memory access")                                         \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")                 \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out")                                           \
  X(cudaErrorAssert, 710, "device-side assert")                                                    \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                         \
  X(cudaErrorLaunchFailure, 719, "launch failure")                                                 \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                                         \
  X(cudaErrorNotSupported, 801, "operation not supported")                                         \
  X(cudaErrorStreamCaptureUnsupported, 900, "not permitted while a stream is capturing")           \
  X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error spoiled the capture")                \
  X(cudaErrorStreamCaptureMerge, 902, "this would merge two captures")                             \
  X(cudaErrorStreamCaptureUnmatched, 903, "the capture did not begin on this stream")              \
  X(cudaErrorStreamCaptureUnjoined, 904, "a capturing stream has unjoined work")                   \
  X(cudaErrorStreamCaptureIsolation, 905, "a dependency crosses the capture's boundary")           \
  X(cudaErrorStreamCaptureImplicit, 906, "the legacy stream would wait for a capturing one")       \
  X(cudaErrorCapturedEvent, 907, "the event was recorded in a capturing stream")                   \
  X(cudaErrorUnknown, 999, "unknown error")

#define WC_EMU_ERROR_ENUMERATOR(name, value, text) name = (value),
typedef enum cudaError { WC_EMU_ERRORS(WC_EMU_ERROR_ENUMERATOR) } cudaError_t;

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef void (*cudaHostFn_t)(void *data);

#define CUDART_CB
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventWaitDefault 0
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
};

enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated
};

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9
};

enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};

enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};

struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};

/* X(attribute, its number, its field of cudaDeviceProp). */
#define WC_EMU_ATTRIBUTES(X)                                                                       \
  X(MaxThreadsPerBlock, 1, maxThreadsPerBlock)                                                     \
  X(MaxBlockDimX, 2, maxThreadsDim[0])                                                             \
  X(MaxBlockDimY, 3, maxThreadsDim[1])                                                             \
  X(MaxBlockDimZ, 4, maxThreadsDim[2])                                                             \
  X(MaxGridDimX, 5, maxGridSize[0])                                                                \
  X(MaxGridDimY, 6, maxGridSize[1])                                                                \
  X(MaxGridDimZ, 7, maxGridSize[2])                                                                \
  X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                                                 \
  X(TotalConstantMemory, 9, totalConstMem)                                                         \
  X(WarpSize, 10, warpSize)                                                                        \
  X(MaxRegistersPerBlock, 12, regsPerBlock)                                                        \
  X(ClockRate, 13, clockRate)                                                                      \
  X(MultiProcessorCount, 16, multiProcessorCount)                                                  \
  X(Integrated, 18, integrated)                                                                    \
  X(CanMapHostMemory, 19, canMapHostMemory)                                                        \
  X(ComputeMode, 20, computeMode)                                                                  \
  X(ConcurrentKernels, 31, concurrentKernels)                                                      \
  X(MemoryClockRate, 36, memoryClockRate)                                                          \
  X(GlobalMemoryBusWidth, 37, memoryBusWidth)                                                      \
  X(L2CacheSize, 38, l2CacheSize)                                                                  \
  X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)                                  \
  X(UnifiedAddressing, 41, unifiedAddressing)                                                      \
  X(ComputeCapabilityMajor, 75, major)                                                             \
  X(ComputeCapabilityMinor, 76, minor)                                                             \
  X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)                              \
  X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                                      \
  X(ManagedMemory, 83, managedMemory)                                                              \
  X(CooperativeLaunch, 95, cooperativeLaunch)                                                      \
  X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                                      \
  X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)                                   \
  X(ReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)                                  \
  X(MemoryPoolsSupported, 115, memoryPoolsSupported)

#define WC_EMU_ATTRIBUTE_ENUMERATOR(name, value, field) cudaDevAttr##name = (value),
enum cudaDeviceAttr { WC_EMU_ATTRIBUTES(WC_EMU_ATTRIBUTE_ENUMERATOR) };

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t reservedSharedMemPerBlock;
  int major, minor, warpSize, multiProcessorCount;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int regsPerBlock, regsPerMultiprocessor;
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  int integrated, canMapHostMemory, concurrentKernels, unifiedAddressing;
  int managedMemory, cooperativeLaunch, memoryPoolsSupported, computeMode;
};

#endif
