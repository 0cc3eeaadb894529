// The form of a fixture. Its asserts, in host or device code, become findings when they fail.
#pragma once

#include <assert.h>
#include <cuda_runtime.h>

#define FIXTURE(name)                                                                              \
  extern "C" void name([[maybe_unused]] int *memory, [[maybe_unused]] int fault,                   \
                       [[maybe_unused]] cudaStream_t stream)

// A fixture that is one kernel, whose body follows.
#define KERNEL(name, blocks, threads)                                                              \
  __global__ void name##_kernel(int *memory, int fault);                                           \
  FIXTURE(name) { name##_kernel<<<blocks, threads, 0, stream>>>(memory, fault); }                  \
  __global__ void name##_kernel([[maybe_unused]] int *memory, [[maybe_unused]] int fault)

#define OK(call) assert((call) == cudaSuccess)
#define FAILS(call, error) assert((call) == (error) && cudaGetLastError() == (error))

constexpr int INTS = 1 << 16;
constexpr unsigned ALL = 0xffffffff;

__device__ inline int global_rank() { return int(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ inline volatile int &flag(int &word) { return word; }
