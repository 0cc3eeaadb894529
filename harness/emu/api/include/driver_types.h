/* The types and constants of CUDA's runtime calls, with CUDA's values. Both C and C++. */
#ifndef WC_EMU_DRIVER_TYPES_H
#define WC_EMU_DRIVER_TYPES_H

#include "emu_device_types.h"
#include "emu_memory_types.h"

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
  X(cudaErrorUnsupportedLimit, 215, "the device has no such limit")                                \
  X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot access each other")                 \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                                \
  X(cudaErrorIllegalState, 401, "not possible in the present state")                               \
  X(cudaErrorNotReady, 600, "device not ready")                                                    \
  X(cudaErrorIllegalAddress, 700, "illegal memory access")                                         \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")                 \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out")                                           \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is enabled already")                      \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")                              \
  X(cudaErrorAssert, 710, "device-side assert")                                                    \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "the host memory is registered already")            \
  X(cudaErrorHostMemoryNotRegistered, 713, "the host memory is not registered")                    \
  X(cudaErrorIllegalInstruction, 715, "illegal instruction")                                       \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                         \
  X(cudaErrorLaunchFailure, 719, "launch failure")                                                 \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")              \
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
  X(cudaErrorGraphExecUpdateFailure, 910, "the graph has changed too much for an update")          \
  X(cudaErrorUnknown, 999, "unknown error")

#define WC_EMU_ERROR_ENUMERATOR(name, value, text) name = (value),
typedef enum cudaError { WC_EMU_ERRORS(WC_EMU_ERROR_ENUMERATOR) } cudaError_t;

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef void (*cudaHostFn_t)(void *data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *data);

#define CUDART_CB
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventWaitDefault 0
#define cudaEventRecordDefault 0
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaOccupancyDefault 0
#define cudaGraphInstantiateFlagAutoFreeOnLaunch 1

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

struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
  int clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight, requiredClusterDepth;
  int clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
  int reserved[16];
};

enum cudaLimit {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize,
  cudaLimitDevRuntimeSyncDepth,
  cudaLimitDevRuntimePendingLaunchCount,
  cudaLimitMaxL2FetchGranularity,
  cudaLimitPersistingL2CacheSize
};

enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeAccessPolicyWindow,
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeSynchronizationPolicy,
  cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeClusterSchedulingPolicyPreference,
  cudaLaunchAttributeProgrammaticStreamSerialization,
  cudaLaunchAttributeProgrammaticEvent,
  cudaLaunchAttributePriority,
  cudaLaunchAttributeMemSyncDomainMap,
  cudaLaunchAttributeMemSyncDomain,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14
};

typedef union cudaLaunchAttributeValue {
  char pad[64];
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct {
    unsigned x, y, z;
  } clusterDim;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
  enum cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val __attribute__((aligned(8)));
} cudaLaunchAttribute;

#endif
