// A team is some blocks of one launch that work through a sequence of steps, each of which starts
// when the one before has ended. So the device can choose the steps by the data, where the host
// would have to queue a launch for every step that might be needed.
//
// The parts of all steps are numbered in one sequence and handed out by ticket. A block waits only
// for parts with lower numbers than its own, which running blocks hold. So a team of any size makes
// progress, even if its blocks do not fit on the device together.
//
// All the team's threads make the same calls. A block may lag several steps behind, so whatever
// decides the later steps must stay unchanged once it has been written.
#pragma once

#include "tile.cuh"

namespace wck {

// Starts as zeros. Each has a line to itself, so that polling one does not slow the other.
struct TeamCounters {
  alignas(LINE_BYTES) unsigned tickets;
  alignas(LINE_BYTES) unsigned finished;
};

class Team {
public:
  // A team of one block needs no counters.
  __device__ Team(TeamCounters *shared, unsigned size) : counters(shared), blocks(size) { draw(0); }

  // Some block calls work(part) for each part in [0, parts).
  template <class Work> __device__ void step(unsigned parts, Work work) {
    const unsigned first = end;
    if (ticket - first < parts)
      wait();
    for (end += parts; ticket < end; draw(1))
      work(ticket - first);
  }

  // A last step, of one part. True in the block that is to do it, once the steps before have ended.
  __device__ bool has_last_part() {
    if (ticket != end)
      return false;
    wait();
    return true;
  }

  // Returns once the steps so far have ended, and their writes are visible.
  __device__ void wait() {
    if (counters == nullptr || awaited == end)
      return;
    if (threadIdx.x == 0) {
      while (*static_cast<volatile unsigned *>(&counters->finished) < end)
        __nanosleep(40);
      __threadfence(); // acquires what the finished parts did
    }
    awaited = end;
    __syncthreads();
  }

private:
  // A report needs a fence, so the block makes one only as it leaves a step. Where that is likely,
  // it does not wait for its next ticket to know.
  __device__ void draw(unsigned finished) {
    __shared__ unsigned drawn;
    __syncthreads();
    if (counters == nullptr) {
      ticket += finished;
      return;
    }
    if (threadIdx.x == 0) {
      unreported += finished;
      if (ticket + blocks >= end)
        report();
      ticket = drawn = atomicAdd(&counters->tickets, 1u);
      if (ticket >= end)
        report();
    }
    __syncthreads();
    ticket = drawn;
  }

  __device__ void report() {
    if (unreported == 0)
      return;
    __threadfence(); // releases what the block did for those parts
    atomicAdd(&counters->finished, unreported);
    unreported = 0;
  }

  TeamCounters *counters;
  unsigned blocks;
  unsigned ticket = 0, unreported = 0;
  unsigned end = 0, awaited = 0; // of the steps so far, and of those known to have ended
};

} // namespace wck
