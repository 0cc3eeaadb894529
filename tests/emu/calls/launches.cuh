// Launches, the attributes of kernels and of the device, and errors that stay.
#include "probe.cuh"

#include <assert.h>

constexpr cudaError_t BAD_SHAPE =
    CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
constexpr auto DYNAMIC_LIMIT = cudaFuncAttributeMaxDynamicSharedMemorySize;

__global__ void __launch_bounds__(64) bounded(int *to) { *to = 1; }

template <int Ints> __global__ void with_static(int *to) {
  __shared__ int staged[Ints];
  staged[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0)
    *to = staged[*to % 32];
}

__global__ void with_dynamic(int *to) {
  extern __shared__ int dynamic[];
  dynamic[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0)
    *to = dynamic[0];
}

template <typename Kernel> int occupancy(Kernel kernel, int threads, size_t shared_bytes = 0) {
  int blocks = -1;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
  return blocks;
}

PROBE(a_launch_must_have_a_possible_shape) {
  const dim3 shapes[][2] = {{0, 1},          {1, 0},          {1, 1025},
                            {{1, 65536}, 1}, {1, {1, 1, 65}}, {1, {32, 33}}};
  for (const auto &shape : shapes) {
    nothing<<<shape[0], shape[1]>>>();
    LAST_ERROR_IS(BAD_SHAPE);
  }
  bounded<<<1, 65>>>(memory);
  LAST_ERROR_IS(cudaErrorInvalidValue);
}

PROBE(shared_memory_past_48_kib_needs_an_opt_in) {
  nothing<<<1, 1, 49152>>>();
  LAST_ERROR_IS(cudaSuccess);
  nothing<<<1, 1, 49153>>>();
  LAST_ERROR_IS(cudaErrorInvalidValue);
  with_static<10000><<<1, 32, 10000>>>(memory);
  LAST_ERROR_IS(cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(with_dynamic, DYNAMIC_LIMIT, 232448));
  IS(cudaFuncSetAttribute(with_dynamic, DYNAMIC_LIMIT, 232449), cudaErrorInvalidValue);
  IS(cudaFuncSetAttribute(with_static<10000>, DYNAMIC_LIMIT, 232448), cudaErrorInvalidValue);
  LAST_ERROR_IS(cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(with_dynamic, DYNAMIC_LIMIT, 100));
  with_dynamic<<<1, 1, 1024>>>(memory);
  LAST_ERROR_IS(cudaErrorInvalidValue);
}

PROBE(occupancy_counts_shared_memory) {
  IS(occupancy(nothing, 64), 32);
  IS(occupancy(with_static<10000>, 64), 5);
  IS(occupancy(with_static<32>, 64), 32);
  IS(occupancy(with_dynamic, 128, 40000), 5);
  IS(occupancy(bounded, 128), 16);
}

PROBE(the_suggested_block_is_within_launch_bounds) {
  int blocks, threads;
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, nothing));
  IS(threads, 1024);
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded));
  IS(threads, 64);
}

PROBE(a_kernel_describes_itself) {
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, with_static<10000>));
  IS(attributes.sharedSizeBytes, 40000);
  IS(attributes.maxDynamicSharedSizeBytes, 9152);
  IS(attributes.maxThreadsPerBlock, 1024);
  IS(attributes.ptxVersion, 90);
}

PROBE(a_launch_call_gives_its_own_error_only) {
  int value = 5;
  void *arguments[] = {&memory, &value};
  IS(cudaSetDevice(99), cudaErrorInvalidDevice);
#ifdef __WARPCHECK_EMU__
  OK(cudaLaunchKernel(store, 1, 1, arguments, 0, nullptr));
#else
  OK(cudaLaunchKernel((const void *)store, 1, 1, arguments, 0, nullptr));
#endif
  LAST_ERROR_IS(cudaErrorInvalidDevice);
  IS(read_back(memory), 5);
}

PROBE(an_extended_launch_takes_hints) {
  cudaLaunchAttribute priority = {};
  priority.id = cudaLaunchAttributePriority;
  cudaLaunchConfig_t config = {1, 1, 0, nullptr, &priority, 1};
  OK(cudaLaunchKernelEx(&config, store, memory, 6));
  IS(read_back(memory), 6);
  config.gridDim = 0;
  IS(cudaLaunchKernelEx(&config, store, memory, 7), BAD_SHAPE);
}

PROBE(the_device_has_an_h100s_limits) {
  const int answers[][2] = {
      {1, 1024},  {2, 1024},  {3, 1024},    {4, 64},     {5, 2147483647}, {6, 65535},   {7, 65535},
      {8, 49152}, {9, 65536}, {10, 32},     {12, 65536}, {18, 0},         {19, 1},      {20, 0},
      {31, 1},    {39, 2048}, {41, 1},      {75, 9},     {76, 0},         {81, 233472}, {82, 65536},
      {83, 1},    {95, 1},    {97, 232448}, {106, 32},   {111, 1024},     {115, 1}};
  int value;
  for (const auto &answer : answers) {
    OK(cudaDeviceGetAttribute(&value, cudaDeviceAttr(answer[0]), 0));
    IS(value, answer[1]);
  }
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  IS(device.multiProcessorCount, value);
  IS(device.major, 9);
  IS(device.maxThreadsPerMultiProcessor, 2048);
  IS(device.sharedMemPerBlockOptin, 232448);
  IS(device.reservedSharedMemPerBlock, 1024);
  IS(device.clusterLaunch, 1);
  OK(cudaRuntimeGetVersion(&value));
  IS(value / 1000, CUDART_VERSION / 1000);
}

__global__ void allocate(int *succeeded, size_t bytes) {
  void *volatile own = malloc(bytes);
  *succeeded = own != nullptr;
  free(own);
}

PROBE(the_heap_has_the_size_that_was_set) {
  size_t bytes;
  OK(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
  IS(bytes, 8 << 20);
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  allocate<<<1, 1>>>(memory, 12 << 20);
  IS(read_back(memory), 1);
  allocate<<<1, 1>>>(memory, 64 << 20);
  IS(read_back(memory), 0);
}

__device__ __noinline__ int descend(int depth) {
  volatile int frame[16];
  frame[depth % 16] = 1;
  return depth ? descend(depth - 1) + frame[depth % 16] : 0;
}

__global__ void recurse(int *depth) { *depth = descend(*depth + 200); }

PROBE(deep_recursion_works_on_a_larger_stack) {
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10));
  recurse<<<1, 1>>>(memory);
  IS(read_back(memory), 200);
}

__global__ void stop(bool asserts) {
  assert(!asserts);
  __trap();
}

static void expect_to_stay(bool asserts, cudaError_t error) {
  void *more;
  int device;
  stop<<<1, 1>>>(asserts);
  store<<<1, 1>>>(pinned, 1);
  IS(cudaDeviceSynchronize(), error);
  IS(*pinned, 0);
  LAST_ERROR_IS(error);
  IS(cudaMalloc(&more, 4), error);
  OK(cudaGetDevice(&device));
}

PROBE(a_trap_leaves_the_device_unusable) { expect_to_stay(false, cudaErrorLaunchFailure); }
PROBE(an_assert_leaves_the_device_unusable) { expect_to_stay(true, cudaErrorAssert); }

#ifndef __WARPCHECK_EMU__
__global__ void many_registers(int *values, int rounds) {
  constexpr int COUNT = 96;
  int own[COUNT], result = 0;
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    own[i] = values[i];
  for (int round = 0; round < rounds; round++)
#pragma unroll
    for (int i = 0; i < COUNT; i++)
      own[i] = own[i] * own[(i + 1) % COUNT] | round;
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    result ^= own[i];
  values[COUNT + threadIdx.x] = result;
}

PROBE(a_block_must_fit_in_the_registers) {
  IS(occupancy(many_registers, 1024), 0);
  many_registers<<<1, 1024>>>(memory, 1);
  LAST_ERROR_IS(cudaErrorLaunchOutOfResources);
  many_registers<<<1, 256>>>(memory, 1);
  LAST_ERROR_IS(cudaSuccess);
}
#endif
