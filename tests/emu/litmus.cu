// Litmus tests of the memory model. litmus.tsv has each one's verdicts, and the rule behind them.
#include "fixture.cuh"

#include <cuda/atomic>

#define DATA memory[0]
#define FLAG memory[64]
#define OTHER memory[128]
#define BLOCK int(blockIdx.x)
#define THREAD int(threadIdx.x)
// Makes use of a loaded value, so that neither the compiler nor the emulator drops the load.
#define USE(value) (memory[1024 + global_rank()] = (value))

constexpr auto RELAXED = cuda::memory_order_relaxed, ACQUIRE = cuda::memory_order_acquire,
               RELEASE = cuda::memory_order_release, ACQ_REL = cuda::memory_order_acq_rel,
               SEQ_CST = cuda::memory_order_seq_cst;
using gpu = cuda::atomic_ref<int, cuda::thread_scope_device>;
using cta = cuda::atomic_ref<int, cuda::thread_scope_block>;
using sys = cuda::atomic_ref<int, cuda::thread_scope_system>;

#define FENCE(order, scope) cuda::atomic_thread_fence(order, cuda::thread_scope_##scope)
#define UNTIL(condition)                                                                           \
  while (!(condition)) {                                                                           \
  }

// ---- Message passing: one thread writes the data and signals, and the other waits and reads.
#define PASS(name, blocks, threads, signal, wait)                                                  \
  KERNEL(name, blocks, threads) {                                                                  \
    if (global_rank() == 0) {                                                                      \
      DATA = 7;                                                                                    \
      signal;                                                                                      \
    } else if (global_rank() == (blocks) * (threads)-1) {                                          \
      wait;                                                                                        \
      USE(DATA);                                                                                   \
    }                                                                                              \
  }
#define ACROSS_BLOCKS(name, signal, wait) PASS(name, 2, 1, signal, wait)
#define ACROSS_WARPS(name, signal, wait) PASS(name, 1, 64, signal, wait)

#define STORE(ref, order) ref(FLAG).store(1, order)
#define SPIN(ref, order) UNTIL(ref(FLAG).load(order))

// clang-format off
ACROSS_BLOCKS(release_acquire, STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(release_acquire_system, STORE(sys, RELEASE), SPIN(sys, ACQUIRE))
ACROSS_BLOCKS(release_system_acquire_device, STORE(sys, RELEASE), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(seq_cst, STORE(gpu, SEQ_CST), SPIN(gpu, SEQ_CST))
ACROSS_BLOCKS(no_release, STORE(gpu, RELAXED), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(no_acquire, STORE(gpu, RELEASE), SPIN(gpu, RELAXED))
ACROSS_BLOCKS(no_order, STORE(gpu, RELAXED), SPIN(gpu, RELAXED))
ACROSS_BLOCKS(no_flag, FENCE(RELEASE, device), FENCE(ACQUIRE, device))
ACROSS_BLOCKS(fences, FENCE(RELEASE, device); STORE(gpu, RELAXED), SPIN(gpu, RELAXED); FENCE(ACQUIRE, device))
ACROSS_BLOCKS(fence_and_acquire, FENCE(RELEASE, device); STORE(gpu, RELAXED), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(release_and_fence, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); FENCE(ACQUIRE, device))
ACROSS_BLOCKS(fence_after_flag, STORE(gpu, RELAXED); FENCE(RELEASE, device), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(fence_before_wait, STORE(gpu, RELEASE), FENCE(ACQUIRE, device); SPIN(gpu, RELAXED))
ACROSS_BLOCKS(narrow_release_fence, FENCE(RELEASE, block); STORE(gpu, RELAXED), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(narrow_acquire_fence, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); FENCE(ACQUIRE, block))
ACROSS_BLOCKS(narrow_then_wide_fence, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); FENCE(ACQUIRE, block); FENCE(ACQUIRE, device))
ACROSS_BLOCKS(wide_then_narrow_fence, FENCE(RELEASE, device); FENCE(RELEASE, block); STORE(gpu, RELAXED), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(narrow_flag, STORE(cta, RELEASE), SPIN(cta, ACQUIRE))
ACROSS_BLOCKS(narrow_store, STORE(cta, RELEASE), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(threadfences, __threadfence(); flag(FLAG) = 1, UNTIL(flag(FLAG)); __threadfence())
ACROSS_BLOCKS(threadfence_writer_only, __threadfence(); flag(FLAG) = 1, UNTIL(flag(FLAG)))
ACROSS_BLOCKS(threadfence_reader_only, flag(FLAG) = 1, UNTIL(flag(FLAG)); __threadfence())
ACROSS_BLOCKS(threadfence_block_writer, __threadfence_block(); flag(FLAG) = 1, UNTIL(flag(FLAG)); __threadfence())
ACROSS_BLOCKS(threadfence_block_reader, __threadfence(); flag(FLAG) = 1, UNTIL(flag(FLAG)); __threadfence_block())
ACROSS_BLOCKS(exchange, gpu(FLAG).exchange(1, RELEASE), UNTIL(gpu(FLAG).fetch_add(0, ACQUIRE)))
ACROSS_BLOCKS(legacy_atomics, atomicExch(&FLAG, 1), UNTIL(atomicAdd(&FLAG, 0)))
ACROSS_BLOCKS(release_of_other_word, gpu(OTHER).store(1, RELEASE); STORE(gpu, RELAXED), SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(store_after_release, gpu(FLAG).store(2, RELEASE); STORE(gpu, RELAXED), UNTIL(gpu(FLAG).load(ACQUIRE) == 1))
ACROSS_BLOCKS(acquire_of_other_word, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); USE(gpu(OTHER).load(ACQUIRE)))
ACROSS_BLOCKS(acquire_after_relaxed, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); SPIN(gpu, ACQUIRE))
ACROSS_BLOCKS(write_after_release, STORE(gpu, RELEASE); DATA = 8, SPIN(gpu, ACQUIRE))
ACROSS_WARPS(block_release_acquire, STORE(cta, RELEASE), SPIN(cta, ACQUIRE))
ACROSS_WARPS(block_and_device_scope, STORE(cta, RELEASE), SPIN(gpu, ACQUIRE))
ACROSS_WARPS(block_no_release, STORE(cta, RELAXED), SPIN(cta, ACQUIRE))
ACROSS_WARPS(block_no_acquire, STORE(cta, RELEASE), SPIN(cta, RELAXED))
ACROSS_WARPS(block_threadfences, __threadfence_block(); flag(FLAG) = 1, UNTIL(flag(FLAG)); __threadfence_block())
// clang-format on

// ---- A read, and then a write of the same word by another block.
#define OVERWRITE(name, signal, wait)                                                              \
  KERNEL(name, 2, 1) {                                                                             \
    if (BLOCK == 0) {                                                                              \
      USE(DATA);                                                                                   \
      signal;                                                                                      \
    } else {                                                                                       \
      wait;                                                                                        \
      DATA = 9;                                                                                    \
    }                                                                                              \
  }
OVERWRITE(read_released, STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE))
OVERWRITE(read_not_released, STORE(gpu, RELAXED), SPIN(gpu, RELAXED))
OVERWRITE(read_not_signalled, gpu(OTHER).store(1, RELEASE), (void)0)

// ---- Three blocks: the first writes the data, the second does something, and the third reads.
#define THREE(name, first, second, third)                                                          \
  KERNEL(name, 3, 1) {                                                                             \
    if (BLOCK == 0) {                                                                              \
      DATA = 7;                                                                                    \
      first;                                                                                       \
    } else if (BLOCK == 1) {                                                                       \
      second;                                                                                      \
    } else {                                                                                       \
      third;                                                                                       \
      USE(DATA);                                                                                   \
    }                                                                                              \
  }
#define AWAIT_OTHER UNTIL(gpu(OTHER).load(ACQUIRE))
#define AWAIT_TWO UNTIL(gpu(FLAG).load(ACQUIRE) == 2)

// clang-format off
THREE(relay, STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE); gpu(OTHER).store(1, RELEASE), AWAIT_OTHER)
THREE(relay_by_fence, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); FENCE(ACQ_REL, device); gpu(OTHER).store(1, RELAXED), AWAIT_OTHER)
THREE(relay_relaxed, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); gpu(OTHER).store(1, RELAXED), AWAIT_OTHER)
THREE(relay_without_acquire, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); gpu(OTHER).store(1, RELEASE), AWAIT_OTHER)
THREE(relay_by_narrow_fence, STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE); FENCE(RELEASE, block); gpu(OTHER).store(1, RELAXED), AWAIT_OTHER)
THREE(wrong_flag, STORE(gpu, RELEASE), gpu(OTHER).store(1, RELEASE), AWAIT_OTHER)
THREE(release_sequence, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); gpu(FLAG).fetch_add(1, RELAXED), AWAIT_TWO)
THREE(sequence_broken_by_store, STORE(gpu, RELEASE), SPIN(gpu, RELAXED); gpu(FLAG).store(3, RELAXED); FENCE(RELEASE, device); gpu(OTHER).store(1, RELAXED), UNTIL(gpu(OTHER).load(RELAXED)); SPIN(gpu, ACQUIRE))
THREE(counter, gpu(FLAG).fetch_add(1, RELEASE), gpu(FLAG).fetch_add(1, RELAXED), AWAIT_TWO)
// clang-format on

KERNEL(read_behind_wrong_flag, 3, 1) {
  if (BLOCK == 0) {
    USE(DATA);
    STORE(gpu, RELEASE);
  } else if (BLOCK == 1)
    gpu(OTHER).store(1, RELEASE);
  else {
    AWAIT_OTHER;
    DATA = 9;
  }
}

KERNEL(one_of_three_readers_unordered, 4, 1) {
  if (BLOCK == 3) {
    UNTIL(gpu(FLAG).load(ACQUIRE) == 2);
    DATA = 9;
    return;
  }
  FENCE(ACQ_REL, device);
  USE(DATA);
  if (BLOCK != 1)
    gpu(FLAG).fetch_add(1, RELEASE);
}

// ---- Two blocks of two warps: thread 63 writes or reads, and thread 0 signals or waits for it.
#define FOR_BLOCK(name, before_signal, signal, wait, after_wait)                                   \
  KERNEL(name, 2, 64) {                                                                            \
    if (BLOCK == 0) {                                                                              \
      if (THREAD == 63)                                                                            \
        DATA = 7;                                                                                  \
      before_signal;                                                                               \
      if (THREAD == 0) {                                                                           \
        signal;                                                                                    \
      }                                                                                            \
    } else {                                                                                       \
      if (THREAD == 0) {                                                                           \
        wait;                                                                                      \
      }                                                                                            \
      after_wait;                                                                                  \
      if (THREAD == 63)                                                                            \
        USE(DATA);                                                                                 \
    }                                                                                              \
  }

// clang-format off
FOR_BLOCK(cumulative, __syncthreads(), STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE), __syncthreads())
FOR_BLOCK(no_barrier_before_release, __syncwarp(), STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE), __syncthreads())
FOR_BLOCK(no_barrier_after_acquire, __syncthreads(), STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE), __syncwarp())
FOR_BLOCK(threadfences_beyond_barriers, __threadfence(); __syncthreads(), flag(FLAG) = 1, UNTIL(flag(FLAG)), __syncthreads(); __threadfence())
FOR_BLOCK(barrier_for_acquire, __syncthreads(), STORE(gpu, RELEASE), SPIN(gpu, RELAXED), __syncthreads())
FOR_BLOCK(block_flag_then_release, if (THREAD == 63) cta(OTHER).store(1, RELEASE), UNTIL(cta(OTHER).load(ACQUIRE)); STORE(gpu, RELEASE), SPIN(gpu, ACQUIRE), __syncthreads())
// clang-format on

// ---- Locks
#define CRITICAL(name, lock, body, unlock)                                                         \
  KERNEL(name, 3, 2) {                                                                             \
    lock;                                                                                          \
    body;                                                                                          \
    unlock;                                                                                        \
  }
#define TAKE UNTIL(atomicCAS(&FLAG, 0, 1) == 0)

// clang-format off
CRITICAL(lock, UNTIL(!gpu(FLAG).exchange(1, ACQUIRE)), DATA++, gpu(FLAG).store(0, RELEASE))
CRITICAL(lock_with_threadfences, TAKE; __threadfence(), DATA++, __threadfence(); atomicExch(&FLAG, 0))
CRITICAL(lock_without_acquire, TAKE, DATA++, __threadfence(); atomicExch(&FLAG, 0))
CRITICAL(lock_without_release, TAKE; __threadfence(), DATA++, atomicExch(&FLAG, 0))
CRITICAL(volatile_in_lock, TAKE; __threadfence(), flag(DATA) = flag(DATA) + 1, __threadfence(); atomicExch(&FLAG, 0))
CRITICAL(volatile_in_lock_without_acquire, TAKE, flag(DATA) = flag(DATA) + 1, __threadfence(); atomicExch(&FLAG, 0))
// clang-format on

KERNEL(volatile_payload_without_acquire, 2, 1) {
  if (BLOCK == 0) {
    flag(DATA) = 7;
    __threadfence();
    flag(FLAG) = 1;
  } else {
    UNTIL(flag(FLAG));
    USE(flag(DATA));
  }
}

// ---- Within a warp: lane 0 writes shared memory, and lane `reader` reads it.
#define IN_WARP(name, reader, between)                                                             \
  KERNEL(name, 1, 32) {                                                                            \
    __shared__ int words[32];                                                                      \
    words[THREAD] = THREAD + 1;                                                                    \
    between;                                                                                       \
    USE(words[THREAD == (reader) ? 0 : THREAD]);                                                   \
  }
#define HALF (THREAD < 16 ? 0xffffU : 0xffff0000U)
IN_WARP(syncwarp, 31, __syncwarp())
IN_WARP(no_syncwarp, 31, (void)0)
IN_WARP(shuffle_for_syncwarp, 31, USE(__shfl_xor_sync(ALL, THREAD, 1)))
IN_WARP(vote_for_syncwarp, 31, USE(int(__ballot_sync(ALL, THREAD))))
IN_WARP(half_syncwarp, 15, __syncwarp(HALF))
IN_WARP(other_half_syncwarp, 31, __syncwarp(HALF))
IN_WARP(fence_for_syncwarp, 31, __threadfence_block())

KERNEL(syncwarp_for_syncthreads, 1, 64) {
  __shared__ int word;
  if (THREAD == 0)
    word = 1;
  __syncthreads();
  USE(word);
  __syncwarp();
  if (THREAD == 63)
    word = 2;
  __syncthreads();
  USE(memory[1024 + THREAD] + word);
}

template <bool Synced> __device__ void reduce_in_warp(int *memory) {
  __shared__ volatile int sums[32];
  sums[THREAD] = THREAD + 1;
  __syncwarp();
  for (int distance = 16; distance; distance /= 2) {
    const int other = sums[THREAD ^ distance];
    if (Synced)
      __syncwarp();
    sums[THREAD] = sums[THREAD] + other;
    if (Synced)
      __syncwarp();
  }
  USE(sums[THREAD]);
}
KERNEL(synced_volatile_reduction, 1, 32) { reduce_in_warp<true>(memory); }
KERNEL(volatile_reduction, 1, 32) { reduce_in_warp<false>(memory); }

KERNEL(volatile_flag_in_warp, 1, 32) {
  __shared__ volatile int ready;
  if (THREAD == 0)
    ready = 0;
  __syncwarp();
  if (THREAD == 31)
    ready = 1;
  UNTIL(ready);
}

// ---- Atomics, and the idioms that GPUs forgive
KERNEL(device_atomics, 2, 64) { atomicAdd(&DATA, 1); }
KERNEL(block_atomics_in_block, 1, 64) { atomicAdd_block(&DATA, 1); }
KERNEL(block_atomics_across_blocks, 2, 1) { atomicAdd_block(&DATA, 1); }
KERNEL(same_value_stores, 2, 1) { DATA = 1; }
KERNEL(different_stores, 2, 1) { DATA = 1 + BLOCK; }
KERNEL(plain_guard_of_atomic, 2, 1) {
  if (DATA < 5)
    atomicMax(&DATA, 1 + BLOCK);
}
KERNEL(last_arrival_resets, 4, 1) {
  if (atomicAdd(&DATA, 1) == 3)
    DATA = 0;
}

// ---- The read-only cache
KERNEL(read_only_load, 2, 32) { USE(__ldg(&DATA)); }
KERNEL(read_only_load_of_own_write, 1, 64) {
  if (THREAD == 0)
    DATA = 7;
  __syncthreads();
  USE(__ldg(&DATA));
}
KERNEL(read_only_load_before_write, 1, 1) { DATA = __ldg(&DATA) + 1; }

// ---- A barrier is known by the calls that lead to it
__device__ __forceinline__ void inlined_barrier() { __syncthreads(); }
__device__ __noinline__ void called_barrier() { __syncthreads(); }

template <void Wait(), bool Divergent> __device__ void wait_in_helper(int *memory) {
  if (Divergent ? THREAD % 2 : BLOCK) {
    Wait();
    USE(1);
  } else {
    atomicAdd(&FLAG, 1);
    Wait();
  }
}
KERNEL(uniform_helper, 2, 64) { wait_in_helper<called_barrier, false>(memory); }
KERNEL(divergent_inlined_helper, 1, 64) { wait_in_helper<inlined_barrier, true>(memory); }
KERNEL(divergent_called_helper, 1, 64) { wait_in_helper<called_barrier, true>(memory); }

// A host compiler may copy the calls into both branches, to spare the second test.
KERNEL(copied_helper, 1, 64) {
  const bool odd = THREAD % 2;
  int value = 0;
  if (odd)
    value = DATA;
  inlined_barrier();
  if (odd)
    value = 3 * value + 1;
  called_barrier();
  if (odd)
    USE(value);
}

// ---- Blocks that wait for each other must fit the device that their library was told of
__global__ void wait_for_grid(int *memory) {
  atomicAdd(&FLAG, 1);
  UNTIL(atomicAdd(&FLAG, 0) == int(gridDim.x));
}

static void fill_device(int *memory, int more, cudaStream_t stream) {
  int processors, each;
  OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, wait_for_grid, 1, 0));
  wait_for_grid<<<processors * each + more, 1, 0, stream>>>(memory);
}
FIXTURE(grid_fills_device) { fill_device(memory, 0, stream); }
FIXTURE(grid_exceeds_device) { fill_device(memory, 1, stream); }
