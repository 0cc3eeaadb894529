// Litmus tests of what only the ptx front end runs. litmus_ptx.tsv has each one's verdicts.
#include "fixture.cuh"

#include <cstdint>

#define BLOCK int(blockIdx.x)
#define THREAD int(threadIdx.x)
#define WARP (THREAD / 32)
#define LANE (THREAD % 32)
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

// A test is one function, whose template argument plants a fault.
#define VARIANT(name, blocks, threads, ...)                                                        \
  KERNEL(name, blocks, threads) { __VA_ARGS__(memory); }

// A correct twin must get the right value. A faulty one only has to make use of what it gets.
template <bool Correct> __device__ void expect(int *memory, int value, int right) {
  memory[INTS / 2 + global_rank()] = value;
  assert(!Correct || value == right);
}

__device__ inline uint32_t shared_address(const void *pointer) {
  return uint32_t(__cvta_generic_to_shared(pointer));
}

#include "litmus_ptx/barriers.cuh"
#include "litmus_ptx/copies.cuh"
#include "litmus_ptx/launches.cuh"
#include "litmus_ptx/matrices.cuh"
