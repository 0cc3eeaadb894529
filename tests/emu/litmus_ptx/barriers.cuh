// Named barriers, mbarriers and tiles of several warps.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/barrier>

namespace cg = cooperative_groups;
using block_barrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init

enum class Named { CORRECT, OTHER_PAIR, WRITES_LATE, NO_WAY_BACK, TOO_MANY, TWO_COUNTS };

// In each pair of warps, one hands values to the other.
template <Named Fault> __device__ void hand_over(int *memory) {
  __shared__ int slots[2][32];
  const int pair = WARP / 2, full = 1 + pair, empty = 3 + pair;
  const int count = Fault == Named::TOO_MANY ? 96 : 64;
  for (int round = 0; round < 3; round++)
    if (WARP % 2 == 0) {
      if (Fault != Named::WRITES_LATE)
        slots[pair][LANE] = round + LANE;
      PTX("bar.arrive %0, %1;", "r"(full), "r"(Fault == Named::TWO_COUNTS ? 96 : count));
      if (Fault == Named::WRITES_LATE)
        slots[pair][LANE] = round + LANE;
      PTX("bar.sync %0, 64;", "r"(empty));
    } else {
      PTX("bar.sync %0, %1;", "r"(full), "r"(count));
      if (Fault == Named::NO_WAY_BACK)
        PTX("bar.arrive %0, 64;", "r"(empty));
      expect<Fault == Named::CORRECT>(memory, slots[pair ^ (Fault == Named::OTHER_PAIR)][31 - LANE],
                                      round + 31 - LANE);
      if (Fault != Named::NO_WAY_BACK)
        PTX("bar.arrive %0, 64;", "r"(empty));
    }
}
VARIANT(named_barriers, 2, 128, hand_over<Named::CORRECT>)
VARIANT(named_barriers_of_whole_block, 1, 64, hand_over<Named::CORRECT>)
VARIANT(named_barrier_of_other_warps, 1, 128, hand_over<Named::OTHER_PAIR>)
VARIANT(write_after_arrive, 1, 64, hand_over<Named::WRITES_LATE>)
VARIANT(read_after_arrive, 1, 128, hand_over<Named::NO_WAY_BACK>)
VARIANT(named_barrier_expects_too_many, 1, 128, hand_over<Named::TOO_MANY>)
VARIANT(named_barrier_with_two_counts, 1, 128, hand_over<Named::TWO_COUNTS>)

KERNEL(named_reduction, 1, 128) {
  int count;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; bar.red.popc.u32 %0, %1, 64, p; }"
               : "=r"(count)
               : "r"(1 + WARP / 2), "r"(int(THREAD < 70)));
  expect<true>(memory, count, WARP < 2 ? 64 : 6);
}
KERNEL(two_barriers_of_whole_block, 1, 64) { PTX("bar.sync %0;", "r"(WARP)); }
KERNEL(warps_meet_from_two_places, 1, 64) {
  if (WARP) {
    memory[LANE] = 7;
    PTX("bar.sync 0; // the writers");
  } else {
    PTX("bar.sync 0; // the readers");
    expect<true>(memory, memory[LANE], 7);
  }
}

// ---- Mbarriers
__device__ inline void init_mbarrier(uint64_t &barrier, int count) {
  if (THREAD == 0) {
    PTX("mbarrier.init.shared.b64 [%0], %1;", "r"(shared_address(&barrier)), "r"(count));
    PTX("fence.mbarrier_init.release.cluster; fence.proxy.async;");
  }
}

__device__ inline uint64_t arrive(uint64_t &barrier) {
  uint64_t state;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(state) : "l"(&barrier) : "memory");
  return state;
}

#define AWAIT(form, barrier, operand)                                                              \
  PTX("{ .reg .pred done; again: mbarrier." form ".shared::cta.b64 done, [%0], %1;"                \
      "@!done bra again; }",                                                                       \
      "r"(shared_address(&barrier)), operand)

enum class Phases { CORRECT, EARLY_USE, TOO_FEW, TOO_MANY, OLD_PARITY, RELAXED, RELAXED_WAIT };

template <Phases Fault> __device__ void exchange(int *memory) {
  __shared__ uint64_t barrier;
  __shared__ int slots[2][64];
  init_mbarrier(barrier, Fault == Phases::TOO_FEW ? 32 : Fault == Phases::TOO_MANY ? 65 : 64);
  if (Fault != Phases::EARLY_USE)
    __syncthreads();
  for (int round = 0; round < (Fault == Phases::CORRECT ? 4 : 1); round++) {
    slots[round % 2][THREAD] = round + THREAD;
    if (Fault == Phases::RELAXED)
      PTX("mbarrier.arrive.relaxed.cta.shared.b64 _, [%0];", "r"(shared_address(&barrier)));
    const uint64_t state = Fault == Phases::RELAXED ? 0 : arrive(barrier);
    if (Fault == Phases::RELAXED_WAIT)
      AWAIT("try_wait.relaxed.cta", barrier, "l"(state));
    else if (round >= 2 || Fault == Phases::TOO_FEW)
      AWAIT("test_wait", barrier, "l"(state));
    else
      AWAIT("try_wait.parity", barrier, "r"(round ^ (Fault == Phases::OLD_PARITY)));
    expect<Fault == Phases::CORRECT>(memory, slots[round % 2][63 - THREAD], round + 63 - THREAD);
  }
}
VARIANT(mbarrier_phases, 2, 64, exchange<Phases::CORRECT>)
VARIANT(mbarrier_before_its_init, 1, 64, exchange<Phases::EARLY_USE>)
VARIANT(mbarrier_expects_too_few, 1, 64, exchange<Phases::TOO_FEW>)
VARIANT(mbarrier_expects_too_many, 1, 64, exchange<Phases::TOO_MANY>)
VARIANT(mbarrier_old_parity, 1, 64, exchange<Phases::OLD_PARITY>)
VARIANT(mbarrier_relaxed_arrive, 1, 64, exchange<Phases::RELAXED>)
VARIANT(mbarrier_relaxed_wait, 1, 64, exchange<Phases::RELAXED_WAIT>)

enum class Counts { CORRECT, COMPLETES, OVERFLOWS, INVALIDATED };

template <Counts Fault> __device__ void count_arrivals(int *memory) {
  __shared__ uint64_t barrier;
  const uint32_t address = shared_address(&barrier);
  init_mbarrier(barrier, 5);
  if (Fault == Counts::INVALIDATED)
    PTX("mbarrier.inval.shared.b64 [%0];", "r"(address));
  int pending;
  asm volatile("{ .reg .b64 state; mbarrier.arrive.noComplete.shared.b64 state, [%1], %2;"
               "mbarrier.pending_count.b64 %0, state; }"
               : "=r"(pending)
               : "r"(address), "r"(Fault == Counts::COMPLETES ? 5 : 2));
  expect<Fault == Counts::CORRECT>(memory, pending, 5);
  PTX("mbarrier.expect_tx.shared.b64 [%0], 16;", "r"(address));
  PTX("mbarrier.arrive_drop.shared.b64 _, [%0], %1;", "r"(address),
      "r"(Fault == Counts::OVERFLOWS ? 4 : 3));
  PTX("mbarrier.complete_tx.shared.b64 [%0], 16;", "r"(address));
  AWAIT("test_wait.parity", barrier, "r"(0));
  arrive(barrier);
  const uint64_t state = arrive(barrier);
  AWAIT("try_wait", barrier, "l"(state));
  PTX("mbarrier.inval.shared.b64 [%0];", "r"(address));
}
VARIANT(mbarrier_counts, 1, 1, count_arrivals<Counts::CORRECT>)
VARIANT(no_complete_completes, 1, 1, count_arrivals<Counts::COMPLETES>)
VARIANT(mbarrier_overflows, 1, 1, count_arrivals<Counts::OVERFLOWS>)
VARIANT(mbarrier_invalidated, 1, 1, count_arrivals<Counts::INVALIDATED>)

template <bool Correct> __device__ void split_barrier(int *memory) {
  __shared__ block_barrier barrier;
  if (THREAD == 0)
    init(&barrier, 96);
  __syncthreads();
  if (WARP == 2) {
    barrier.arrive_and_drop();
    return;
  }
  memory[THREAD] = THREAD;
  auto token = barrier.arrive();
  if (Correct)
    barrier.wait(std::move(token));
  expect<Correct>(memory, memory[63 - THREAD], 63 - THREAD);
  if (!Correct)
    barrier.wait(std::move(token));
  barrier.arrive_and_wait();
  memory[THREAD] = -1;
}
VARIANT(cuda_barrier, 1, 96, split_barrier<true>)
VARIANT(cuda_barrier_read_before_wait, 1, 96, split_barrier<false>)

// ---- Tiles of several warps
template <bool Correct> __device__ void use_wide_tile(int *memory) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  memory[THREAD] = THREAD;
  if (Correct)
    tile.sync();
  expect<Correct>(memory, memory[THREAD ^ 32], THREAD ^ 32);
}
VARIANT(wide_tile, 1, 128, use_wide_tile<true>)
VARIANT(wide_tile_without_sync, 1, 128, use_wide_tile<false>)
KERNEL(wide_tile_reduction, 1, 128) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  expect<true>(memory, cg::reduce(tile, THREAD, cg::plus<int>()), WARP < 2 ? 2016 : 6112);
}
