/* The calls of CUDA 12 and 13 that the emulator lacks. Each is exported, so that a program which
 * mentions it still loads, and is refused by name once it is called. */
#include "emu/common/findings.h"

#define ALSO(name, suffix)                                                                         \
  EMU_EXPORT void name##suffix(void) __attribute__((alias(#name), noreturn));

/* The suffixes cover a call's later versions, and its forms for per-thread default streams. */
#define LACKS(name)                                                                                \
  EMU_EXPORT _Noreturn void name(void);                                                            \
  void name(void) { emu_report_unsupported(EMU_CALLER(), #name); }                                 \
  ALSO(name, _v2) ALSO(name, _ptsz) ALSO(name, _ptds) ALSO(name, _v2_ptsz)

// clang-format off

/* Textures, surfaces and their arrays. */
LACKS(cudaArrayGetInfo) LACKS(cudaArrayGetMemoryRequirements) LACKS(cudaArrayGetPlane)
LACKS(cudaArrayGetSparseProperties) LACKS(cudaCreateChannelDesc) LACKS(cudaCreateSurfaceObject)
LACKS(cudaCreateTextureObject) LACKS(cudaDestroySurfaceObject) LACKS(cudaDestroyTextureObject)
LACKS(cudaDeviceGetTexture1DLinearMaxWidth) LACKS(cudaExternalMemoryGetMappedMipmappedArray)
LACKS(cudaFreeArray) LACKS(cudaFreeMipmappedArray) LACKS(cudaGetChannelDesc)
LACKS(cudaGetMipmappedArrayLevel) LACKS(cudaGetSurfaceObjectResourceDesc)
LACKS(cudaGetTextureObjectResourceDesc) LACKS(cudaGetTextureObjectResourceViewDesc)
LACKS(cudaGetTextureObjectTextureDesc) LACKS(cudaGraphicsResourceGetMappedMipmappedArray)
LACKS(cudaGraphicsSubResourceGetMappedArray) LACKS(cudaGraphicsVDPAURegisterOutputSurface)
LACKS(cudaGraphicsVDPAURegisterVideoSurface) LACKS(cudaMalloc3DArray) LACKS(cudaMallocArray)
LACKS(cudaMallocMipmappedArray) LACKS(cudaMemcpy2DArrayToArray) LACKS(cudaMemcpy2DFromArray)
LACKS(cudaMemcpy2DFromArrayAsync) LACKS(cudaMemcpy2DToArray) LACKS(cudaMemcpy2DToArrayAsync)
LACKS(cudaMemcpyArrayToArray) LACKS(cudaMemcpyFromArray) LACKS(cudaMemcpyFromArrayAsync)
LACKS(cudaMemcpyToArray) LACKS(cudaMemcpyToArrayAsync)
LACKS(cudaMipmappedArrayGetMemoryRequirements) LACKS(cudaMipmappedArrayGetSparseProperties)

/* Graphics, and sharing with other processes and libraries. */
LACKS(cudaDestroyExternalMemory) LACKS(cudaDestroyExternalSemaphore)
LACKS(cudaDeviceFlushGPUDirectRDMAWrites) LACKS(cudaDeviceGetNvSciSyncAttributes)
LACKS(cudaEGLStreamConsumerAcquireFrame) LACKS(cudaEGLStreamConsumerConnect)
LACKS(cudaEGLStreamConsumerConnectWithFlags) LACKS(cudaEGLStreamConsumerDisconnect)
LACKS(cudaEGLStreamConsumerReleaseFrame) LACKS(cudaEGLStreamProducerConnect)
LACKS(cudaEGLStreamProducerDisconnect) LACKS(cudaEGLStreamProducerPresentFrame)
LACKS(cudaEGLStreamProducerReturnFrame) LACKS(cudaEventCreateFromEGLSync)
LACKS(cudaExternalMemoryGetMappedBuffer) LACKS(cudaGLGetDevices) LACKS(cudaGLMapBufferObject)
LACKS(cudaGLMapBufferObjectAsync) LACKS(cudaGLRegisterBufferObject)
LACKS(cudaGLSetBufferObjectMapFlags) LACKS(cudaGLSetGLDevice) LACKS(cudaGLUnmapBufferObject)
LACKS(cudaGLUnmapBufferObjectAsync) LACKS(cudaGLUnregisterBufferObject) LACKS(cudaGetExportTable)
LACKS(cudaGraphAddExternalSemaphoresSignalNode) LACKS(cudaGraphAddExternalSemaphoresWaitNode)
LACKS(cudaGraphExecExternalSemaphoresSignalNodeSetParams)
LACKS(cudaGraphExecExternalSemaphoresWaitNodeSetParams)
LACKS(cudaGraphExternalSemaphoresSignalNodeGetParams)
LACKS(cudaGraphExternalSemaphoresSignalNodeSetParams)
LACKS(cudaGraphExternalSemaphoresWaitNodeGetParams)
LACKS(cudaGraphExternalSemaphoresWaitNodeSetParams) LACKS(cudaGraphicsEGLRegisterImage)
LACKS(cudaGraphicsGLRegisterBuffer) LACKS(cudaGraphicsGLRegisterImage)
LACKS(cudaGraphicsMapResources) LACKS(cudaGraphicsResourceGetMappedEglFrame)
LACKS(cudaGraphicsResourceGetMappedPointer) LACKS(cudaGraphicsResourceSetMapFlags)
LACKS(cudaGraphicsUnmapResources) LACKS(cudaGraphicsUnregisterResource)
LACKS(cudaImportExternalMemory) LACKS(cudaImportExternalSemaphore) LACKS(cudaIpcCloseMemHandle)
LACKS(cudaIpcGetEventHandle) LACKS(cudaIpcGetMemHandle) LACKS(cudaIpcOpenEventHandle)
LACKS(cudaIpcOpenMemHandle) LACKS(cudaMemPoolExportPointer)
LACKS(cudaMemPoolExportToShareableHandle) LACKS(cudaMemPoolImportFromShareableHandle)
LACKS(cudaMemPoolImportPointer) LACKS(cudaSignalExternalSemaphoresAsync) LACKS(cudaVDPAUGetDevice)
LACKS(cudaVDPAUSetVDPAUDevice) LACKS(cudaWaitExternalSemaphoresAsync)

/* Graphs: the other kinds of node, removals, and most queries. */
LACKS(cudaDeviceGetGraphMemAttribute) LACKS(cudaDeviceGraphMemTrim)
LACKS(cudaDeviceSetGraphMemAttribute) LACKS(cudaGraphAddEventRecordNode)
LACKS(cudaGraphAddEventWaitNode) LACKS(cudaGraphAddMemAllocNode) LACKS(cudaGraphAddMemFreeNode)
LACKS(cudaGraphAddNode) LACKS(cudaGraphChildGraphNodeGetGraph)
LACKS(cudaGraphConditionalHandleCreate) LACKS(cudaGraphDebugDotPrint) LACKS(cudaGraphDestroyNode)
LACKS(cudaGraphEventRecordNodeGetEvent) LACKS(cudaGraphEventRecordNodeSetEvent)
LACKS(cudaGraphEventWaitNodeGetEvent) LACKS(cudaGraphEventWaitNodeSetEvent)
LACKS(cudaGraphExecChildGraphNodeSetParams) LACKS(cudaGraphExecEventRecordNodeSetEvent)
LACKS(cudaGraphExecEventWaitNodeSetEvent) LACKS(cudaGraphExecGetFlags)
LACKS(cudaGraphExecNodeSetParams) LACKS(cudaGraphGetEdges) LACKS(cudaGraphHostNodeGetParams)
LACKS(cudaGraphInstantiateWithParams) LACKS(cudaGraphKernelNodeCopyAttributes)
LACKS(cudaGraphKernelNodeGetAttribute) LACKS(cudaGraphKernelNodeGetParams)
LACKS(cudaGraphKernelNodeSetAttribute) LACKS(cudaGraphMemAllocNodeGetParams)
LACKS(cudaGraphMemFreeNodeGetParams) LACKS(cudaGraphMemcpyNodeGetParams)
LACKS(cudaGraphMemsetNodeGetParams) LACKS(cudaGraphNodeGetDependencies)
LACKS(cudaGraphNodeGetDependentNodes) LACKS(cudaGraphNodeGetEnabled) LACKS(cudaGraphNodeSetParams)
LACKS(cudaGraphReleaseUserObject) LACKS(cudaGraphRemoveDependencies)
LACKS(cudaGraphRetainUserObject) LACKS(cudaStreamBeginCaptureToGraph)
LACKS(cudaStreamUpdateCaptureDependencies) LACKS(cudaUserObjectCreate) LACKS(cudaUserObjectRelease)
LACKS(cudaUserObjectRetain)

/* Cooperative launches on several devices, and clusters. */
LACKS(cudaLaunchCooperativeKernelMultiDevice)
LACKS(cudaOccupancyMaxActiveClusters) LACKS(cudaOccupancyMaxPotentialClusterSize)

/* Several devices. */
LACKS(cudaChooseDevice)
LACKS(cudaDeviceGetByPCIBusId) LACKS(cudaDeviceGetP2PAtomicCapabilities)
LACKS(cudaDeviceGetP2PAttribute) LACKS(cudaDeviceGetPCIBusId) LACKS(cudaMemcpy3DPeer)
LACKS(cudaMemcpy3DPeerAsync)
LACKS(cudaSetValidDevices)

/* The driver, and code that is loaded at run time. */
LACKS(__cudaGetProcAddress) LACKS(cudaGetDriverEntryPoint) LACKS(cudaGetDriverEntryPointByVersion)
LACKS(cudaGetFuncBySymbol) LACKS(cudaKernelSetAttributeForDevice) LACKS(cudaLibraryEnumerateKernels)
LACKS(cudaLibraryGetGlobal) LACKS(cudaLibraryGetKernel) LACKS(cudaLibraryGetKernelCount)
LACKS(cudaLibraryGetManaged) LACKS(cudaLibraryGetUnifiedFunction) LACKS(cudaLibraryLoadData)
LACKS(cudaLibraryLoadFromFile) LACKS(cudaLibraryUnload) LACKS(cudaLogsCurrent)
LACKS(cudaLogsDumpToFile) LACKS(cudaLogsDumpToMemory) LACKS(cudaLogsRegisterCallback)
LACKS(cudaLogsUnregisterCallback)

/* The rest. */
LACKS(__cudaRegisterHostVar) LACKS(__cudaRegisterUnifiedTable)
LACKS(cudaDeviceGetHostAtomicCapabilities) LACKS(cudaDeviceGetSharedMemConfig)
LACKS(cudaDeviceRegisterAsyncNotification) LACKS(cudaDeviceUnregisterAsyncNotification)
LACKS(cudaFuncGetParamInfo) LACKS(cudaMemDiscardAndPrefetchBatchAsync)
LACKS(cudaMemDiscardBatchAsync) LACKS(cudaMemGetDefaultMemPool) LACKS(cudaMemGetMemPool)
LACKS(cudaMemPoolGetAccess) LACKS(cudaMemPrefetchBatchAsync)
LACKS(cudaMemRangeGetAttribute) LACKS(cudaMemRangeGetAttributes) LACKS(cudaMemSetMemPool)
LACKS(cudaMemcpy3DBatchAsync) LACKS(cudaMemcpyBatchAsync) LACKS(cudaSetDoubleForDevice)
LACKS(cudaSetDoubleForHost) LACKS(cudaStreamCopyAttributes) LACKS(cudaStreamGetAttribute)
LACKS(cudaThreadGetCacheConfig) LACKS(cudaThreadGetLimit) LACKS(cudaThreadSetCacheConfig)
LACKS(cudaThreadSetLimit)
    // clang-format on
