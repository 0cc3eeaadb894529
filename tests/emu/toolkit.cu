// What kernels of public projects need beyond the language itself.
#include "fixture.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cublas_v2.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExtCudaRt.h>

// The helpers of NVIDIA's samples define checkCudaErrors only after seeing these.
#if !defined(__DRIVER_TYPES_H__) || !defined(__CUDA_RUNTIME_H__)
#error "the toolkit's include guards are missing"
#endif

namespace cg = cooperative_groups;

FIXTURE(profiled) {
  int mode = -1;
  nvtxRangePush("range");
  nvtxNameCudaStream(stream, "stream");
  OK(cudaProfilerStart());
  OK(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0));
  assert(mode == cudaComputeModeDefault && float(nv_bfloat16(3)) == 3);
  assert(nvtxRangePop() == NVTX_NO_PUSH_POP_TRACKING);
}

KERNEL(wide_tiles, 2, 256) {
  __shared__ cg::block_tile_memory<256> scratch;
  __shared__ int mail[256];
  const cg::thread_block_tile<128> tile = cg::tiled_partition<128>(cg::this_thread_block(scratch));
  const int own = int(threadIdx.x), rank = own % 128, first = own - rank;
  assert(tile.thread_rank() == unsigned(rank) && tile.size() == 128);
  assert(tile.meta_group_rank() == threadIdx.x / 128 && tile.meta_group_size() == 2);
  mail[own] = own; // the letter
  if (fault != 1)
    tile.sync();
  const int other = mail[own ^ 64]; // the reading
  assert(fault || other == (own ^ 64));
  assert(cg::reduce(tile, own, cg::plus<int>()) == 128 * first + 127 * 64);
  assert(cg::inclusive_scan(tile, 2) == 2 * rank + 2 && cg::exclusive_scan(tile, 2) == 2 * rank);
  assert(tile.shfl(own, 70) == first + 70);
  assert(tile.any(own == 100) == (first == 0) && tile.all(own != 200) == (first == 0));
  const auto warp = cg::tiled_partition<32>(tile);
  assert(warp.meta_group_rank() == unsigned(rank / 32) && warp.meta_group_size() == 4);
}
