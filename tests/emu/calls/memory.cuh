// Allocations of each kind, copies, and variables.
#include "probe.cuh"

__device__ int variable[16] = {9};

static cudaPointerAttributes attributes_of(const void *pointer) {
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

PROBE(empty_and_impossible_allocations) {
  void *pointer = &pointer;
  OK(cudaMalloc(&pointer, 0));
  IS(pointer, 0);
  OK(cudaMallocHost(&pointer, 0));
  IS(pointer, 0);
  OK(cudaMemset(nullptr, 0, 0));
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
  IS(cudaMalloc(&pointer, 1ULL << 50), cudaErrorMemoryAllocation);
  LAST_ERROR_IS(cudaErrorMemoryAllocation);
  LAST_ERROR_IS(cudaSuccess);
  IS(cudaFreeHost(&pointer), cudaErrorInvalidValue);
  OK(cudaFreeAsync(other_memory, stream));
}

PROBE(a_pointer_says_what_it_points_to) {
  int pageable;
  IS(attributes_of(&pageable).type, cudaMemoryTypeUnregistered);
  IS(attributes_of(&pageable).device, cudaInvalidDeviceId);
  IS(attributes_of(&pageable).hostPointer == &pageable, true);
  IS(attributes_of(pinned).type, cudaMemoryTypeHost);
  IS(attributes_of(memory + 1).type, cudaMemoryTypeDevice);
}

PROBE(a_copy_that_the_device_can_make_may_name_the_wrong_direction) {
  int pageable = 0;
  OK(cudaMemcpy(memory, other_memory, 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(memory, other_memory, 4, cudaMemcpyDeviceToHost));
  OK(cudaMemcpy(memory, &pageable, 4, cudaMemcpyHostToHost));
  OK(cudaMemcpy(pinned, memory, 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(memory, pinned, 4, cudaMemcpyDeviceToDevice));
}

PROBE(a_copy_of_a_symbol_may_not) {
  int pageable[17] = {};
  IS(cudaMemcpyToSymbol(variable, memory, 4, 0, cudaMemcpyDeviceToHost),
     cudaErrorInvalidMemcpyDirection);
  IS(cudaMemcpyFromSymbol(memory, variable, 4, 0, cudaMemcpyHostToDevice),
     cudaErrorInvalidMemcpyDirection);
  OK(cudaMemcpyToSymbol(variable, memory, 4));
  IS(cudaMemcpyToSymbol(variable, pageable, sizeof pageable), cudaErrorInvalidValue);
  IS(cudaMemcpyToSymbol(&variable, pageable, 4), cudaErrorInvalidSymbol);
}

PROBE(rows_are_copied_and_filled_without_their_padding) {
  const char rows[2][4] = {"abc", "def"};
  char back[2][5], *pitched;
  size_t pitch;
  OK(cudaMallocPitch(&pitched, &pitch, 5, 2));
  IS(pitch, 512);
  OK(cudaMemset2D(pitched, pitch, '.', 5, 2));
  OK(cudaMemcpy2D(pitched + 1, pitch, rows, 4, 3, 2, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2D(back, 5, pitched, pitch, 5, 2, cudaMemcpyDeviceToHost));
  IS(memcmp(back, ".abc..def.", sizeof back), 0);
  IS(cudaMemcpy2D(back, 4, pitched, pitch, 5, 2, cudaMemcpyDeviceToHost),
     cudaErrorInvalidPitchValue);
}

PROBE(a_box_is_copied_at_its_corner) {
  char source[] = "abcdefgh", back[27];
  const cudaExtent whole = make_cudaExtent(3, 3, 3);
  cudaMemcpy3DParms in = {}, out = {};
  OK(cudaMalloc3D(&in.dstPtr, whole));
  OK(cudaMemset3D(in.dstPtr, '.', whole));
  in.srcPtr = make_cudaPitchedPtr(source, 2, 2, 2);
  in.dstPos = make_cudaPos(1, 0, 1);
  in.extent = make_cudaExtent(2, 2, 2);
  out.srcPtr = in.dstPtr;
  out.dstPtr = make_cudaPitchedPtr(back, 3, 3, 3);
  out.extent = whole;
  in.kind = out.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3D(&in));
  OK(cudaMemcpy3D(&out));
  IS(memcmp(back, "..........ab.cd....ef.gh...", sizeof back), 0);
}

PROBE(a_kernel_reaches_registered_memory) {
  int *own = new int[INTS](), *on_device;
  OK(cudaHostRegister(own, INTS * sizeof *own, cudaHostRegisterMapped));
  IS(cudaHostRegister(own + 1, 4, cudaHostRegisterDefault), cudaErrorHostMemoryAlreadyRegistered);
  OK(cudaHostGetDevicePointer(&on_device, own, 0));
  store<<<1, 1>>>(on_device + 3, 8);
  OK(cudaDeviceSynchronize());
  IS(own[3], 8);
  OK(cudaHostUnregister(own));
  IS(cudaHostUnregister(own), cudaErrorHostMemoryNotRegistered);
  delete[] own;
}

PROBE(a_pool_counts_what_is_in_use) {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool;
  unsigned long long bytes = 1 << 20;
  int *pooled;
  OK(cudaMemPoolCreate(&pool, &properties));
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
  OK(cudaMallocFromPoolAsync(&pooled, 4096, pool, stream));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  IS(bytes, 4096);
  OK(cudaFreeAsync(pooled, stream));
  OK(cudaStreamSynchronize(stream));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  IS(bytes, 0);
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes));
  IS(bytes, 4096);
  OK(cudaMemPoolDestroy(pool));
}

PROBE(a_reset_frees_memory_and_restores_variables) {
  int value = 4;
  OK(cudaMemcpyToSymbol(variable, &value, sizeof value));
  OK(cudaDeviceReset());
  IS(attributes_of(pinned).type, cudaMemoryTypeUnregistered);
  OK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
  IS(value, 9);
}

#ifndef WITHOUT_MANAGED_MEMORY
PROBE(host_and_device_share_managed_memory) {
  int *shared;
  OK(cudaMallocManaged(&shared, 2 * sizeof *shared));
  shared[0] = 2;
#if CUDART_VERSION < 13000
  const int device = 0;
  OK(cudaMemPrefetchAsync(shared, 8, device, stream));
#else
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
  OK(cudaMemPrefetchAsync(shared, 8, device, 0, stream));
#endif
  OK(cudaMemAdvise(shared, 8, cudaMemAdviseSetPreferredLocation, device));
  IS(cudaMemAdvise(memory, 8, cudaMemAdviseSetReadMostly, device), cudaErrorInvalidValue);
  store<<<1, 1, 0, stream>>>(shared + 1, 3);
  OK(cudaStreamSynchronize(stream));
  IS(shared[0] * shared[1], 6);
  IS(attributes_of(shared).type, cudaMemoryTypeManaged);
  OK(cudaFree(shared));
}

#ifndef __WARPCHECK_EMU__
__managed__ int managed = 5;
__global__ void double_managed() { managed *= 2; }

PROBE(host_and_device_share_a_managed_variable) {
  managed += 1;
  double_managed<<<1, 1>>>();
  OK(cudaDeviceSynchronize());
  IS(managed, 12);
  IS(attributes_of(&managed).type, cudaMemoryTypeManaged);
  int value = 0;
  OK(cudaMemcpyFromSymbol(&value, managed, sizeof value));
  IS(value, 12);
}
#endif
#endif

#ifndef __WARPCHECK_EMU__
PROBE(a_variables_name_is_not_its_address_on_the_host) {
  int value = 0;
  variable[0] = 6;
  OK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
  IS(value, 9);
  IS(attributes_of(variable).type, cudaMemoryTypeUnregistered);
}
#endif
