/* A device's properties and attributes. Both C and C++. */
#ifndef WC_EMU_DEVICE_TYPES_H
#define WC_EMU_DEVICE_TYPES_H

#include <stddef.h>

typedef struct CUuuid_st {
  char bytes[16];
} cudaUUID_t;

/* X(a field of cudaDeviceProp, its value), in the toolkit's order. CUDA 13 dropped the fields that
 * are marked BEFORE_13. Only the runtime expands the values. They are an H100's, but for its name,
 * address, memory and multiprocessors, and for what it can share with other processes and cards. */
#define WC_EMU_PROPERTIES(X, BEFORE_13)                                                            \
  X(char name[256], "warpcheck emulator")                                                          \
  X(cudaUUID_t uuid, {"warpcheck"})                                                                \
  X(char luid[8], "")                                                                              \
  X(unsigned luidDeviceNodeMask, 0)                                                                \
  X(size_t totalGlobalMem, EMU_MEMORY_BYTES)                                                       \
  X(size_t sharedMemPerBlock, EMU_DEFAULT_SHARED)                                                  \
  X(int regsPerBlock, EMU_PROCESSOR_REGISTERS)                                                     \
  X(int warpSize, EMU_LANES)                                                                       \
  X(size_t memPitch, INT32_MAX)                                                                    \
  X(int maxThreadsPerBlock, EMU_BLOCK_THREADS)                                                     \
  X(int maxThreadsDim[3], {EMU_BLOCK_THREADS, EMU_BLOCK_THREADS, 64})                              \
  X(int maxGridSize[3], {INT32_MAX, 65535, 65535})                                                 \
  BEFORE_13(int clockRate, 1980000)                                                                \
  X(size_t totalConstMem, 65536)                                                                   \
  X(int major, 9)                                                                                  \
  X(int minor, 0)                                                                                  \
  X(size_t textureAlignment, 512)                                                                  \
  X(size_t texturePitchAlignment, 32)                                                              \
  BEFORE_13(int deviceOverlap, 1)                                                                  \
  X(int multiProcessorCount, (int)emu_device.processors)                                           \
  BEFORE_13(int kernelExecTimeoutEnabled, 0)                                                       \
  X(int integrated, 0)                                                                             \
  X(int canMapHostMemory, 1)                                                                       \
  BEFORE_13(int computeMode, 0)                                                                    \
  X(int maxTexture1D, 131072)                                                                      \
  X(int maxTexture1DMipmap, 32768)                                                                 \
  BEFORE_13(int maxTexture1DLinear, 1 << 28)                                                       \
  X(int maxTexture2D[2], {131072, 65536})                                                          \
  X(int maxTexture2DMipmap[2], {32768, 32768})                                                     \
  X(int maxTexture2DLinear[3], {131072, 65000, 2097120})                                           \
  X(int maxTexture2DGather[2], {32768, 32768})                                                     \
  X(int maxTexture3D[3], {16384, 16384, 16384})                                                    \
  X(int maxTexture3DAlt[3], {8192, 8192, 32768})                                                   \
  X(int maxTextureCubemap, 32768)                                                                  \
  X(int maxTexture1DLayered[2], {32768, 2048})                                                     \
  X(int maxTexture2DLayered[3], {32768, 32768, 2048})                                              \
  X(int maxTextureCubemapLayered[2], {32768, 2046})                                                \
  X(int maxSurface1D, 32768)                                                                       \
  X(int maxSurface2D[2], {131072, 65536})                                                          \
  X(int maxSurface3D[3], {16384, 16384, 16384})                                                    \
  X(int maxSurface1DLayered[2], {32768, 2048})                                                     \
  X(int maxSurface2DLayered[3], {32768, 32768, 2048})                                              \
  X(int maxSurfaceCubemap, 32768)                                                                  \
  X(int maxSurfaceCubemapLayered[2], {32768, 2046})                                                \
  X(size_t surfaceAlignment, 512)                                                                  \
  X(int concurrentKernels, 1)                                                                      \
  X(int ECCEnabled, 1)                                                                             \
  X(int pciBusID, 0)                                                                               \
  X(int pciDeviceID, 0)                                                                            \
  X(int pciDomainID, 0)                                                                            \
  X(int tccDriver, 0)                                                                              \
  X(int asyncEngineCount, 3)                                                                       \
  X(int unifiedAddressing, 1)                                                                      \
  BEFORE_13(int memoryClockRate, 2619000)                                                          \
  X(int memoryBusWidth, 5120)                                                                      \
  X(int l2CacheSize, 50 << 20)                                                                     \
  X(int persistingL2CacheMaxSize, 32768000)                                                        \
  X(int maxThreadsPerMultiProcessor, EMU_PROCESSOR_THREADS)                                        \
  X(int streamPrioritiesSupported, 1)                                                              \
  X(int globalL1CacheSupported, 1)                                                                 \
  X(int localL1CacheSupported, 1)                                                                  \
  X(size_t sharedMemPerMultiprocessor, EMU_PROCESSOR_SHARED)                                       \
  X(int regsPerMultiprocessor, EMU_PROCESSOR_REGISTERS)                                            \
  X(int managedMemory, 1)                                                                          \
  X(int isMultiGpuBoard, 0)                                                                        \
  X(int multiGpuBoardGroupID, 0)                                                                   \
  X(int hostNativeAtomicSupported, 0)                                                              \
  BEFORE_13(int singleToDoublePrecisionPerfRatio, 2)                                               \
  X(int pageableMemoryAccess, 0)                                                                   \
  X(int concurrentManagedAccess, 1)                                                                \
  X(int computePreemptionSupported, 1)                                                             \
  X(int canUseHostPointerForRegisteredMem, 1)                                                      \
  X(int cooperativeLaunch, 1)                                                                      \
  BEFORE_13(int cooperativeMultiDeviceLaunch, 1)                                                   \
  X(size_t sharedMemPerBlockOptin, EMU_MAX_SHARED)                                                 \
  X(int pageableMemoryAccessUsesHostPageTables, 0)                                                 \
  X(int directManagedMemAccessFromHost, 0)                                                         \
  X(int maxBlocksPerMultiProcessor, EMU_PROCESSOR_BLOCKS)                                          \
  X(int accessPolicyMaxWindowSize, 134217728)                                                      \
  X(size_t reservedSharedMemPerBlock, EMU_RESERVED_SHARED)                                         \
  X(int hostRegisterSupported, 1)                                                                  \
  X(int sparseCudaArraySupported, 1)                                                               \
  X(int hostRegisterReadOnlySupported, 1)                                                          \
  X(int timelineSemaphoreInteropSupported, 1)                                                      \
  X(int memoryPoolsSupported, 1)                                                                   \
  X(int gpuDirectRDMASupported, 0)                                                                 \
  X(unsigned gpuDirectRDMAFlushWritesOptions, 0)                                                   \
  X(int gpuDirectRDMAWritesOrdering, 0)                                                            \
  X(unsigned memoryPoolSupportedHandleTypes, 0)                                                    \
  X(int deferredMappingCudaArraySupported, 1)                                                      \
  X(int ipcEventSupported, 0)                                                                      \
  X(int clusterLaunch, 1)                                                                          \
  X(int unifiedFunctionPointers, 1)                                                                \
  X(int reserved[63], {0})

/* The emulator's own headers have CUDA 12's layout, so that older code compiles too. */
#define WC_EMU_PROPERTY_FIELD(field, ...) field;
struct cudaDeviceProp {
  WC_EMU_PROPERTIES(WC_EMU_PROPERTY_FIELD, WC_EMU_PROPERTY_FIELD)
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
  X(MaxPitch, 11, memPitch)                                                                        \
  X(MaxRegistersPerBlock, 12, regsPerBlock)                                                        \
  X(ClockRate, 13, clockRate)                                                                      \
  X(TextureAlignment, 14, textureAlignment)                                                        \
  X(GpuOverlap, 15, deviceOverlap)                                                                 \
  X(MultiProcessorCount, 16, multiProcessorCount)                                                  \
  X(KernelExecTimeout, 17, kernelExecTimeoutEnabled)                                               \
  X(Integrated, 18, integrated)                                                                    \
  X(CanMapHostMemory, 19, canMapHostMemory)                                                        \
  X(ComputeMode, 20, computeMode)                                                                  \
  X(ConcurrentKernels, 31, concurrentKernels)                                                      \
  X(EccEnabled, 32, ECCEnabled)                                                                    \
  X(PciBusId, 33, pciBusID)                                                                        \
  X(PciDeviceId, 34, pciDeviceID)                                                                  \
  X(TccDriver, 35, tccDriver)                                                                      \
  X(MemoryClockRate, 36, memoryClockRate)                                                          \
  X(GlobalMemoryBusWidth, 37, memoryBusWidth)                                                      \
  X(L2CacheSize, 38, l2CacheSize)                                                                  \
  X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)                                  \
  X(AsyncEngineCount, 40, asyncEngineCount)                                                        \
  X(UnifiedAddressing, 41, unifiedAddressing)                                                      \
  X(PciDomainId, 50, pciDomainID)                                                                  \
  X(TexturePitchAlignment, 51, texturePitchAlignment)                                              \
  X(ComputeCapabilityMajor, 75, major)                                                             \
  X(ComputeCapabilityMinor, 76, minor)                                                             \
  X(StreamPrioritiesSupported, 78, streamPrioritiesSupported)                                      \
  X(GlobalL1CacheSupported, 79, globalL1CacheSupported)                                            \
  X(LocalL1CacheSupported, 80, localL1CacheSupported)                                              \
  X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)                              \
  X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                                      \
  X(ManagedMemory, 83, managedMemory)                                                              \
  X(IsMultiGpuBoard, 84, isMultiGpuBoard)                                                          \
  X(MultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                                                \
  X(HostNativeAtomicSupported, 86, hostNativeAtomicSupported)                                      \
  X(SingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)                        \
  X(PageableMemoryAccess, 88, pageableMemoryAccess)                                                \
  X(ConcurrentManagedAccess, 89, concurrentManagedAccess)                                          \
  X(ComputePreemptionSupported, 90, computePreemptionSupported)                                    \
  X(CanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)                      \
  X(CooperativeLaunch, 95, cooperativeLaunch)                                                      \
  X(CooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch)                                \
  X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                                      \
  X(HostRegisterSupported, 99, hostRegisterSupported)                                              \
  X(PageableMemoryAccessUsesHostPageTables, 100, pageableMemoryAccessUsesHostPageTables)           \
  X(DirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)                           \
  X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)                                   \
  X(MaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                                       \
  X(MaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                                     \
  X(ReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)                                  \
  X(HostRegisterReadOnlySupported, 113, hostRegisterReadOnlySupported)                             \
  X(MemoryPoolsSupported, 115, memoryPoolsSupported)                                               \
  X(GPUDirectRDMASupported, 116, gpuDirectRDMASupported)                                           \
  X(MemoryPoolSupportedHandleTypes, 119, memoryPoolSupportedHandleTypes)                           \
  X(ClusterLaunch, 120, clusterLaunch)                                                             \
  X(IpcEventSupport, 125, ipcEventSupported)

#define WC_EMU_ATTRIBUTE_ENUMERATOR(name, value, field) cudaDevAttr##name = (value),
enum cudaDeviceAttr { WC_EMU_ATTRIBUTES(WC_EMU_ATTRIBUTE_ENUMERATOR) };

#endif
