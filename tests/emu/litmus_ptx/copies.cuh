// Asynchronous copies. Each test first numbers its source.
#pragma once

#include "barriers.cuh"

#include <cuda/pipeline>

__device__ inline void number_words(int *memory) {
  for (int i = THREAD; i < 512; i += int(blockDim.x))
    memory[i] = i + 1;
  PTX("fence.proxy.async.global;");
  __syncthreads();
}

__device__ inline void copy_word(int &to, const int &from) {
  PTX("cp.async.ca.shared.global [%0], [%1], 4;", "r"(shared_address(&to)), "l"(&from));
}

enum class Groups { CORRECT, NEWEST, NO_COMMIT, NO_BARRIER, CHANGES_SOURCE, NO_WAIT };

template <Groups Fault> __device__ void copy_in_groups(int *memory) {
  constexpr bool correct = Fault == Groups::CORRECT;
  __shared__ int slots[2][64];
  number_words(memory);
  for (int stage = 0; stage < 2; stage++) {
    copy_word(slots[stage][THREAD], memory[64 * stage + THREAD]);
    if (Fault != Groups::NO_COMMIT)
      PTX("cp.async.commit_group;");
  }
  if (Fault == Groups::CHANGES_SOURCE)
    memory[THREAD] = 0;
  PTX("cp.async.wait_group %0;", "n"(Fault == Groups::NO_COMMIT ? 0 : 1));
  expect<correct>(memory, slots[Fault == Groups::NEWEST][THREAD], THREAD + 1);
  if (Fault == Groups::NO_WAIT && WARP)
    return;
  if (Fault == Groups::NO_BARRIER)
    __syncthreads();
  PTX("cp.async.wait_all;");
  if (Fault != Groups::NO_BARRIER)
    __syncthreads();
  expect<correct>(memory, slots[1][63 - THREAD], 128 - THREAD);
}
VARIANT(copy_groups, 1, 64, copy_in_groups<Groups::CORRECT>)
VARIANT(copy_group_still_pending, 1, 64, copy_in_groups<Groups::NEWEST>)
VARIANT(copy_not_committed, 1, 64, copy_in_groups<Groups::NO_COMMIT>)
VARIANT(barrier_before_copy_wait, 1, 64, copy_in_groups<Groups::NO_BARRIER>)
VARIANT(copy_source_overwritten, 1, 64, copy_in_groups<Groups::CHANGES_SOURCE>)
VARIANT(copy_of_ended_thread, 1, 64, copy_in_groups<Groups::NO_WAIT>)

// It copies the last `Left` words of the memory, and pads them with zeros.
template <int Left, int Bytes> __device__ void copy_end(int *memory) {
  __shared__ int4 slots[2];
  memory[INTS - Left] = 7;
  slots[0] = slots[1] = {1, 1, 1, 1};
  PTX("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;", "r"(shared_address(slots)),
      "l"(memory + INTS - Left), "r"(Bytes));
  PTX("{ .reg .pred ignore; setp.eq.s32 ignore, %2, 0;"
      "cp.async.cg.shared.global [%0], [%1], 16, ignore; }",
      "r"(shared_address(slots + 1)), "l"(memory + INTS), "r"(THREAD));
  PTX("cp.async.wait_all;");
  expect<Left == 4>(memory, slots[0].x + slots[0].y + slots[0].w + slots[1].x + slots[1].w, 7);
}
VARIANT(copy_pads_with_zeros, 1, 1, copy_end<4, 4>)
VARIANT(copy_misaligned, 1, 1, copy_end<2, 4>)
KERNEL(copy_out_of_bounds, 1, 1) {
  __shared__ int slot;
  copy_word(slot, memory[INTS]);
}

enum class Tracked { NOINC, EXTRA, AWAITED_FIRST, AWAITED_LATER, UNTRACKED };

template <Tracked Form> __device__ void copy_with_mbarrier(int *memory) {
  __shared__ uint64_t barrier;
  __shared__ int slots[32];
  init_mbarrier(barrier, 32);
  number_words(memory);
  if (WARP) {
    AWAIT("try_wait.parity", barrier, "r"(0));
    expect<Form != Tracked::UNTRACKED>(memory, slots[31 - LANE], 32 - LANE);
    return;
  }
  copy_word(slots[LANE], memory[LANE]);
  if (Form == Tracked::AWAITED_FIRST)
    PTX("cp.async.wait_all;");
  if (Form == Tracked::EXTRA)
    PTX("cp.async.mbarrier.arrive.shared.b64 [%0];", "r"(shared_address(&barrier)));
  if (Form == Tracked::EXTRA || Form == Tracked::UNTRACKED)
    arrive(barrier);
  else
    PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", "r"(shared_address(&barrier)));
  if (Form == Tracked::AWAITED_LATER) {
    PTX("cp.async.wait_all;");
    expect<true>(memory, slots[LANE], LANE + 1);
  }
}
VARIANT(copy_arrives, 1, 64, copy_with_mbarrier<Tracked::NOINC>)
VARIANT(copy_arrives_as_extra, 1, 64, copy_with_mbarrier<Tracked::EXTRA>)
VARIANT(copy_awaited_then_tracked, 1, 64, copy_with_mbarrier<Tracked::AWAITED_FIRST>)
VARIANT(copy_tracked_then_awaited, 1, 64, copy_with_mbarrier<Tracked::AWAITED_LATER>)
VARIANT(copy_untracked, 1, 64, copy_with_mbarrier<Tracked::UNTRACKED>)

// Warp 0 produces, and warp 1 consumes.
template <bool Correct> __device__ void run_pipeline(int *memory) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int slots[2][32];
  number_words(memory);
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, size_t(32));
  for (int round = 0; round < 5; round++)
    if (WARP == 0) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&slots[round % 2][LANE], &memory[32 * round + LANE], sizeof(int),
                         pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      if (!Correct)
        pipeline.consumer_release();
      expect<Correct>(memory, slots[round % 2][31 - LANE], 32 * round + 32 - LANE);
      if (Correct)
        pipeline.consumer_release();
    }
}
VARIANT(cuda_pipeline, 1, 64, run_pipeline<true>)
VARIANT(cuda_pipeline_released_early, 1, 64, run_pipeline<false>)

// ---- Bulk copies
enum class Load { CORRECT, OTHER_STAGE, FEWER_BYTES, MORE_BYTES, ODD_SIZE };

template <Load Fault> __device__ void load_in_bulk(int *memory) {
  __shared__ uint64_t barriers[2];
  __shared__ alignas(16) int slots[2][64];
  init_mbarrier(barriers[0], 1);
  init_mbarrier(barriers[1], 1);
  number_words(memory);
  for (int stage = 0; THREAD == 0 && stage < 2; stage++) {
    const uint32_t barrier = shared_address(&barriers[stage]);
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(barrier),
        "r"(Fault == Load::FEWER_BYTES  ? 128
            : Fault == Load::MORE_BYTES ? 512
                                        : 256));
    for (int at = 0; at < 64; at += 32)
      PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
          "r"(shared_address(&slots[stage][at])), "l"(memory + 64 * stage + at),
          "r"(Fault == Load::ODD_SIZE ? 120 + THREAD : 128), "r"(barrier));
  }
  for (int stage = 0; stage < 2; stage++) {
    AWAIT("try_wait.parity", barriers[Fault == Load::OTHER_STAGE ? 0 : stage], "r"(0));
    expect<Fault == Load::CORRECT>(memory, slots[stage][THREAD], 64 * stage + THREAD + 1);
  }
}
VARIANT(bulk_load, 1, 64, load_in_bulk<Load::CORRECT>)
VARIANT(bulk_load_of_other_stage, 1, 64, load_in_bulk<Load::OTHER_STAGE>)
VARIANT(bulk_load_announces_less, 1, 64, load_in_bulk<Load::FEWER_BYTES>)
VARIANT(bulk_load_announces_more, 1, 64, load_in_bulk<Load::MORE_BYTES>)
VARIANT(bulk_load_of_odd_size, 1, 64, load_in_bulk<Load::ODD_SIZE>)

KERNEL(cuda_memcpy_async, 1, 64) {
  __shared__ block_barrier barrier;
  __shared__ alignas(16) int slots[64];
  if (THREAD == 0)
    init(&barrier, 64);
  number_words(memory);
  cuda::memcpy_async(cg::this_thread_block(), slots, memory, cuda::aligned_size_t<16>(256),
                     barrier);
  barrier.arrive_and_wait();
  expect<true>(memory, slots[THREAD], THREAD + 1);
}

enum class Store { CORRECT, REUSES_SOURCE, ONLY_READ };

template <Store Fault> __device__ void store_in_bulk(int *memory) {
  __shared__ alignas(16) int slots[64];
  for (int round = 0; round < 2; round++) {
    slots[THREAD] = 64 * round + THREAD;
    PTX("fence.proxy.async.shared::cta;");
    __syncthreads();
    if (THREAD == 0) {
      PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;", "l"(memory + 64 * round),
          "r"(shared_address(slots)));
      PTX("cp.async.bulk.commit_group;");
      PTX("cp.async.bulk.wait_group.read %0;", "n"(int(Fault == Store::REUSES_SOURCE)));
    }
    __syncthreads();
  }
  if (Fault != Store::ONLY_READ)
    PTX("cp.async.bulk.wait_group 0;");
  __syncthreads();
  expect<Fault == Store::CORRECT>(memory, memory[2 * THREAD], 2 * THREAD);
}
VARIANT(bulk_store, 1, 64, store_in_bulk<Store::CORRECT>)
VARIANT(bulk_store_source_reused, 1, 64, store_in_bulk<Store::REUSES_SOURCE>)
VARIANT(bulk_store_only_read, 1, 64, store_in_bulk<Store::ONLY_READ>)

__global__ void check_sevens(int *memory) { expect<true>(memory, memory[THREAD], 7); }
__global__ void store_and_leave(int *memory) {
  __shared__ int4 sevens;
  sevens = {7, 7, 7, 7};
  PTX("fence.proxy.async; cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;", "l"(memory),
      "r"(shared_address(&sevens)));
}
FIXTURE(bulk_store_ends_with_block) {
  store_and_leave<<<1, 1, 0, stream>>>(memory);
  check_sevens<<<1, 4, 0, stream>>>(memory);
}
