// Nodes of one size. A batch takes them off a stack, and lists those it gives up as retired; they
// go back on the stack only after it. So no node changes its key while a thread may be reading it.
// Reused nodes come in no order, which makes inserts slower than in a new set.
#pragma once

#include "../common/block_scan.cuh"

namespace wck::set {

// A node's place in 16-byte units, doubled. The low bit marks the node that *holds* the link as
// erased on that level, and a marked link never changes again.
using Link = uint32_t;
constexpr Link END = 0, MARK = 1;
constexpr Link ABSENT = ~MARK; // the node does not reach this level

struct PoolCounts {
  unsigned long long stacked; // when the batch began
  unsigned long long asked;   // since then, with or without success
  unsigned long long retired;

  __device__ unsigned long long untaken() const { return stacked - min(stacked, asked); }
  // Between batches.
  __device__ unsigned long long spare() const { return untaken() + retired; }
  __device__ void open_batch() { *this = {spare(), 0, 0}; }
};

// The whole warp calls this. Those that `want` get consecutive numbers, for one atomic.
__device__ inline unsigned long long take_number(unsigned long long *counter, bool want) {
  const unsigned wanting = __ballot_sync(ALL_LANES, want);
  if (wanting == 0)
    return 0;
  unsigned long long first = 0;
  if (lane_id() == 0)
    first = atomicAdd(counter, static_cast<unsigned long long>(__popc(wanting)));
  return __shfl_sync(ALL_LANES, first, 0) + rank_among(wanting);
}

struct Pool {
  Link *stack;
  Link *retired; // marked here if the node may still be linked on some level
  PoolCounts *counts;
  uint32_t size;
  Link first, stride;

  // The node that the batch takes after `number` others.
  __device__ Link nth(unsigned long long number) const {
    return stack[counts->stacked - 1 - number];
  }

  // The whole warp calls these two. END if there is none left.
  __device__ Link take(bool want) const {
    const unsigned long long number = take_number(&counts->asked, want);
    return want && number < counts->stacked ? nth(number) : END;
  }

  __device__ void retire(Link node, bool want) const {
    const unsigned long long number = take_number(&counts->retired, want);
    if (want)
      retired[number] = node;
  }

  __device__ void fill(size_t i) const {
    if (i < size)
      stack[size - 1 - i] = first + Link(i) * stride;
    if (i == 0)
      *counts = {size, 0, 0};
  }
};

} // namespace wck::set
