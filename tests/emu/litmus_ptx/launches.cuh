// Dependent and cooperative launches, and how many blocks are resident.
#pragma once

#include "barriers.cuh"

enum class Early { NOTHING, READS, OVERWRITES };

template <bool Triggers> __global__ void primary(int *memory) {
  if (Triggers)
    cudaTriggerProgrammaticLaunchCompletion();
  memory[global_rank()] = memory[1024 + global_rank()] + 7;
}

template <Early Access> __global__ void dependent(int *memory) {
  if (Access == Early::READS)
    expect<false>(memory, memory[global_rank()], 7);
  if (Access == Early::OVERWRITES)
    memory[1024 + global_rank()] = 1;
  if (THREAD == 0)
    cudaGridDependencySynchronize();
  __syncthreads();
  expect<true>(memory, memory[global_rank()], 7);
}

template <bool Triggers, Early Access> void launch_both(int *memory, cudaStream_t stream) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {2, 64, 0, stream, &attribute, 1};
  primary<Triggers><<<2, 64, 0, stream>>>(memory);
  OK(cudaLaunchKernelEx(&config, dependent<Access>, memory));
}
FIXTURE(dependent_launch) { launch_both<true, Early::NOTHING>(memory, stream); }
FIXTURE(dependent_reads_early) { launch_both<false, Early::READS>(memory, stream); }
FIXTURE(dependent_writes_early) { launch_both<true, Early::OVERWRITES>(memory, stream); }
FIXTURE(dependent_writes_after_exit) { launch_both<false, Early::OVERWRITES>(memory, stream); }

template <bool Correct> __global__ void rotate(int *memory) {
  const cg::grid_group grid = cg::this_grid();
  const int next = (global_rank() + 32) % int(grid.size());
  for (int round = 0; round < 2; round++) {
    memory[global_rank()] = round + global_rank();
    grid.sync();
    expect<Correct>(memory, memory[next], round + next);
    if (Correct)
      grid.sync();
  }
}

template <bool Correct> cudaError_t launch_grid(int *memory, int blocks, cudaStream_t stream) {
  void *arguments[] = {&memory};
  return cudaLaunchCooperativeKernel(rotate<Correct>, blocks, 32, arguments, 0, stream);
}
FIXTURE(grid_sync) {
  int processors, each;
  OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate<true>, 32, 0));
  FAILS(launch_grid<true>(memory, processors * each + 1, stream),
        cudaErrorCooperativeLaunchTooLarge);
  OK(launch_grid<true>(memory, processors * each, stream));
  OK(launch_grid<true>(memory, 3, stream));
}
FIXTURE(grid_sync_missing) { OK(launch_grid<false>(memory, 3, stream)); }

__global__ void wait_for_all_blocks(int *memory) {
  atomicAdd(memory, 1);
  while (atomicAdd(memory, 0) < int(gridDim.x)) {
  }
}

// A multiprocessor holds one such block.
inline void launch_large_blocks(int *memory, int blocks, cudaStream_t stream) {
  constexpr int BYTES = 120 << 10;
  OK(cudaFuncSetAttribute(wait_for_all_blocks, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
  wait_for_all_blocks<<<blocks, 1, BYTES, stream>>>(memory);
}
FIXTURE(grid_fills_h100) { launch_large_blocks(memory, 132, stream); }
FIXTURE(grid_exceeds_h100) { launch_large_blocks(memory, 133, stream); }
