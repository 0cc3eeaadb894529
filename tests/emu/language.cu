// CUDA's syntax and device functions, against the values that CUDA defines.
#include "fixture.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda.h>
#include <cuda/atomic>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda_fp16.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

#include <stdexcept>
#include <vector>

namespace cg = cooperative_groups;

namespace inner {
template <class T, int STEP = 1>
static __global__ void __launch_bounds__(64, 2) add(T *__restrict__ to, const T *unused) {
  assert(!unused);
  atomicAdd(to, STEP);
}
} // namespace inner

template <class F> __global__ void apply(F function) { function(int(threadIdx.x)); }
template <void (*Kernel)(int *, const int *)> void launch(int *to, cudaStream_t stream) {
  Kernel<<<1, 1, 0, stream>>>(to, 0);
}
template <class T> struct Box { static constexpr int value = 1; };
struct Sink {};
template <class T> int operator<<(Sink, T) { return 3; }
#define LAUNCH(kernel, ...) kernel<<<1, 1, 0, stream>>>(__VA_ARGS__)

FIXTURE(launches) {
  void (*kernels[])(int *, const int *) = {inner::add<int, 16>};
  // clang-format off
  inner::add<<<1, 1, 0, stream>>>(memory, (const int *)nullptr);
  ::inner::add<int, 2>
      <<<dim3(1),
         Box<Box<Box<int>>>::value, 8 >> 4, stream>>>
      (memory, NULL);
  if (!fault) (*kernels[0])<< <1, 1, 0, stream>> >(memory, 0); else kernels[0]<<<1, 1>>>(0, 0);
  assert(operator<<<int>(Sink(), 0) == 3 && sizeof "<<<" == 4 && sizeof R"x(")<<<)x" == 6); // <<<
  // clang-format on
  LAUNCH((inner::add<int, 4>), memory, NULL);
  launch<inner::add<int, 8>>(memory, stream);
  const int scale = 32;
  apply<<<1, 2, 0, stream>>>([=] __device__(int rank) { atomicAdd(memory, scale * rank); });
  const int *none = nullptr;
  void *arguments[] = {&memory, &none};
  OK(cudaLaunchKernel(inner::add<int, 64>, 1, 1, arguments, 0, stream));
  std::vector<int> sum(1);
  OK(cudaMemcpyAsync(sum.data(), memory, sizeof(int), cudaMemcpyDeviceToHost, stream));
  try {
    OK(cudaStreamSynchronize(stream));
    throw std::runtime_error("caught");
  } catch (const std::exception &) {
    assert(sum[0] == 127);
  }
}

__shared__ int in_namespace;
extern __shared__ __align__(16) unsigned char window[];

template <class T, int N> __device__ T *scratch() {
  static __shared__ T cells[N << 1];
  return cells;
}

__global__ void shapes_kernel(int *memory) {
  extern __shared__ int words[];
  volatile __shared__ int grid[4][6], *pointer;
  __shared__ union {
    int whole;
    char parts[4];
  } both;
  alignas(64) __shared__ char aligned[3];
  const int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  static_assert(sizeof grid == 96, "a shared array keeps its type");
  assert(size_t(aligned) % 64 == 0 && static_cast<void *>(words) == window);
  [=] { grid[rank / 6][rank % 6] = block; }();
  words[rank] = scratch<int, 12>()[rank] = block + rank;
  if (rank == 0) {
    both.whole = in_namespace = block;
    pointer = &grid[3][5];
  }
  __syncthreads();
  atomicAdd(memory, 1);
  assert(*pointer == block && both.parts[0] == block && in_namespace == block);
  assert(words[23 - rank] == block + 23 - rank &&
         (scratch<int, 12>()[23 - rank] == words[23 - rank]));
  assert(atomicAdd(&memory[1 + block * 24 + rank], 1) == 0);
}
FIXTURE(shapes) { shapes_kernel<<<dim3(2, 3, 2), dim3(4, 2, 3), 96, stream>>>(memory); }

KERNEL(votes, 2, 40) {
  const unsigned lane = threadIdx.x % 32, present = threadIdx.x < 32 ? ALL : 0xff;
  int same;
  assert(__syncthreads_count(threadIdx.x % 4 == 0) == 10);
  assert(__syncthreads_or(threadIdx.x == 39) && !__syncthreads_or(0));
  assert(__syncthreads_and(2) && !__syncthreads_and(threadIdx.x));
  assert(__ballot_sync(ALL, lane % 2) == (0xaaaaaaaa & present));
  assert(__any_sync(ALL, lane == 3) && !__all_sync(ALL, lane == 3) && __all_sync(ALL, 5));
  assert(__uni_sync(ALL, 0) && !__uni_sync(ALL, lane));
  assert(__match_any_sync(ALL, lane / 4 * 0.5) == 0xfU << lane / 4 * 4);
  assert(__match_all_sync(present, 9LL, &same) == present && same);
  assert(__match_all_sync(present, lane, &same) == 0 && !same);
  if (lane < 8) {
    assert(__reduce_add_sync(0xff, int(lane) - 4) == -4);
    assert(__reduce_min_sync(0xff, int(lane) - 4) == -4 &&
           __reduce_max_sync(0xff, lane - 4) == ALL);
    assert(__reduce_or_sync(0xff, lane) == 7 && __reduce_and_sync(0xff, lane + 8) == 8);
    assert(__reduce_xor_sync(0xff, 1U << lane / 2) == 0);
  }
  __syncwarp();
  if (lane % 3 == 0)
    assert(__activemask() == (0x49249249 & present));
}

KERNEL(shuffles, 1, 64) {
  const int lane = threadIdx.x % 32;
  assert(__shfl_sync(ALL, lane, 37) == 5 && __shfl_sync(ALL, lane, -1, 8) == (lane | 7));
  assert(__shfl_up_sync(ALL, lane * 0.5, 3, 16) == (lane % 16 < 3 ? lane : lane - 3) * 0.5);
  assert(__shfl_down_sync(ALL, 1LL << 40 | lane, 2, 4) == (1LL << 40 | lane | 2));
  assert(__shfl_xor_sync(ALL, float(lane), 5) == float(lane ^ 5));
  // A lane may read an earlier segment, but not a later one.
  assert(__shfl_xor_sync(ALL, lane, 8, 8) == (lane & ~8));
}

KERNEL(atomics, 1, 1) {
  auto *word = reinterpret_cast<unsigned *>(memory + 1);
  auto *wide = reinterpret_cast<long long *>(memory + 2);
  auto *real = reinterpret_cast<double *>(memory + 4);
  auto *half = reinterpret_cast<unsigned short *>(memory + 6);
  assert(atomicSub(memory, 5) == 0 && atomicMax(memory, -9) == -5 && atomicMin(memory, -7) == -5);
  assert(atomicCAS(memory, 1, 2) == -7 && atomicCAS(memory, -7, 12) == -7);
  assert(atomicAnd(memory, 6) == 12 && atomicOr_block(memory, 1) == 4);
  assert(atomicXor_system(memory, 3) == 5 && atomicExch(memory, 0) == 6);
  assert(atomicDec(word, 2) == 0 && atomicInc(word, 2) == 2 && atomicInc(word, 2) == 0);
  assert(atomicMax(word, ALL) == 1 && atomicDec(word, 9) == ALL && *word == 9);
  assert(atomicMin(wide, -(1LL << 40)) == 0 && *wide == -(1LL << 40));
  assert(atomicAdd(real, 0.25) == 0 && atomicAdd(real, 1) == 0.25 && *real == 1.25);
  assert(atomicAdd(reinterpret_cast<float *>(memory), 1.5F) == 0 && *memory == 0x3fc00000);
  assert(atomicCAS(half + 1, (unsigned short)0, (unsigned short)1) == 0 && memory[6] == 65536);
  __stcg(reinterpret_cast<int4 *>(memory + 8), make_int4(1, 2, 3, 4));
  assert(__ldcg(reinterpret_cast<int2 *>(memory + 10)).y == 4 && __ldg(memory + 12) == 0);
}

__device__ cuda::atomic<unsigned, cuda::thread_scope_device> tickets;

KERNEL(library, 1, 1) {
  cuda::atomic_ref<int, cuda::thread_scope_block> word(memory[0]);
  int expected = 1;
  assert(!word.compare_exchange_strong(expected, 5) && expected == 0);
  assert(word.compare_exchange_strong(expected, 5, cuda::std::memory_order_relaxed));
  assert(word.fetch_sub(7) == 5 && word.fetch_max(-1) == -2 && ++word == 0 && (word |= 6) == 6);
  cuda::atomic_ref<float> real(reinterpret_cast<float &>(memory[1]));
  assert(real.fetch_sub(2) == 0 && real.fetch_min(-3) == -2 && real.load() == -3);
  tickets = 3;
  assert(tickets++ == 3 && tickets.exchange(0) == 4);
  static_assert(cuda::std::is_same<cuda::std::uint32_t, unsigned>::value, "");
  assert(cuda::std::numeric_limits<float>::infinity() == CUDART_INF_F);
}

KERNEL(groups, 2, 64) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const int rank = tile.thread_rank(), first = threadIdx.x - rank;
  assert(cg::this_grid().thread_rank() == unsigned(global_rank()) && block.size() == 64);
  assert(tile.meta_group_rank() == threadIdx.x / 8 && tile.meta_group_size() == 8);
  memory[global_rank()] = rank;
  tile.sync();
  assert(memory[global_rank() ^ 1] == (rank ^ 1));
  cg::sync(block);
  assert(memory[global_rank() ^ 33] == (rank ^ 1));
  assert(tile.ballot(rank > 5) == 0xc0 && tile.shfl_xor(rank, 3) == (rank ^ 3));
  assert(tile.shfl(make_int3(0, 0, threadIdx.x), 2).z == first + 2);
  assert(cg::reduce(tile, int(threadIdx.x), cg::greater<int>()) == first + 7);
  assert(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2);
  assert(cg::exclusive_scan(tile, 2.0) == 2.0 * rank);
  const cg::coalesced_group thirds = cg::labeled_partition(tile, rank % 3);
  assert(thirds.thread_rank() == unsigned(rank / 3) && thirds.shfl(rank, 1) == rank % 3 + 3);
  __syncwarp();
  if (rank % 2) {
    const cg::coalesced_group odd = cg::coalesced_threads();
    assert(odd.size() == 16 && odd.thread_rank() == threadIdx.x % 32 / 2);
    assert(cg::reduce(odd, rank, cg::plus<int>()) == 64);
  }
}

KERNEL(halves, 1, 32) {
  auto *sum = reinterpret_cast<__half *>(memory);
  atomicAdd(sum, __shfl_xor_sync(ALL, __int2half_rn(threadIdx.x), 1));
  __syncthreads();
  assert(__half2float(*sum) == 496);
}

KERNEL(poisoned, 3, 1) {
  __shared__ unsigned word;
  assert(word == 0xa5a5a5a5);
  word = 0;
}
