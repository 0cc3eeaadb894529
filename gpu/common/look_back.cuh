// Decoupled look-back (Merrill and Garland, 2016): how a tile learns the total of all earlier tiles
// within one launch. A tile publishes its own total at once, combines its predecessors' totals back
// to the nearest one that knows its whole prefix, and then publishes its own prefix.
//
// Tiles are handed out by ticket, so a block only ever waits for blocks that are already running.
// Every published word carries its own status, so reading a value needs no fence.
#pragma once

#include "launch.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned LOOK_BACK_WINDOW = 2; // a few resident blocks can fill it
#else
constexpr unsigned LOOK_BACK_WINDOW = WARP;
#endif

enum class Status : uint32_t { EMPTY, TILE_TOTAL, PREFIX };

// A line to itself: neighbours that share one slow each other's polling. Each word is a status over
// 32 bits of the value. A status is published once, so halves that agree on it belong together.
struct alignas(LINE_BYTES) Descriptor {
  volatile uint64_t word[2];

  template <class T> __device__ void publish(Status status, T value) {
    const uint64_t tag = uint64_t(status) << 32;
    if constexpr (sizeof(T) == 4)
      word[0] = tag | bit_cast<uint32_t>(value);
    else
      store_both(tag | uint32_t(bit_cast<uint64_t>(value)), tag | bit_cast<uint64_t>(value) >> 32);
  }

  template <class T> __device__ Status poll(T *value) const {
    if constexpr (sizeof(T) == 4) {
      const uint64_t only = word[0];
      *value = bit_cast<T>(uint32_t(only));
      return Status(only >> 32);
    } else {
      uint64_t low, high;
      do // the other half is already on its way
        load_both(low, high);
      while (high >> 32 != low >> 32);
      *value = bit_cast<T>(high << 32 | uint32_t(low));
      return Status(low >> 32);
    }
  }

private:
  // One instruction halves the requests that polling makes. Only each word is atomic.
#ifdef __NVCC__ // the emulator's source front end has no inline PTX
  __device__ void store_both(uint64_t low, uint64_t high) {
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(word), "l"(low), "l"(high)
                 : "memory");
  }
  __device__ void load_both(uint64_t &low, uint64_t &high) const {
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(low), "=l"(high)
                 : "l"(word)
                 : "memory");
  }
#else
  __device__ void store_both(uint64_t low, uint64_t high) { word[0] = low, word[1] = high; }
  __device__ void load_both(uint64_t &low, uint64_t &high) const { low = word[0], high = word[1]; }
#endif
};

// The tiles of one launch. A lone tile has no use for scratch, and both pointers are null.
struct Chain {
  unsigned *tickets;
  Descriptor *descriptors;
};

// The ticket counter has the line before the descriptors.
inline Chain take_chain(Scratch &scratch, size_t tiles) {
  Descriptor *lines = tiles > 1 ? scratch.take<Descriptor>(tiles + 1) : nullptr;
  return {reinterpret_cast<unsigned *>(lines), lines == nullptr ? nullptr : lines + 1};
}

constexpr unsigned RESET_THREADS = 128;

// One thread a line. Zero is Status::EMPTY.
static __global__ void reset_chain(Chain chain, size_t tiles) {
  follow_previous_kernel();
  if (grid_thread() == 0)
    *chain.tickets = 0;
  if (grid_thread() < tiles)
    chain.descriptors[grid_thread()].publish(Status::EMPTY, uint64_t(0));
}

// Launches kernel(call, chain) with a block of shape S for each tile, after resetting the chain.
template <class S, class Call>
cudaError_t launch_chain(void (*kernel)(Call, Chain), size_t tiles, cudaStream_t stream, Call call,
                         Chain chain) {
  const Grid grid = {tiles, S::THREADS, S::BYTES};
  if (S::BYTES > SHARED_BYTES_WITHOUT_OPT_IN)
    WCK_TRY(allow_shared(kernel, S::BYTES));
  if (chain.tickets == nullptr)
    return launch(kernel, grid, stream, call, chain);
  WCK_TRY(launch(reset_chain, {pieces(tiles, RESET_THREADS), RESET_THREADS}, stream, chain, tiles));
  return launch_dependent(kernel, grid, stream, call, chain);
}

// A block cannot load its tile until it has a ticket. Blocks start roughly in order, so meanwhile
// it has the L2 cache fetch the tile of its own index, which some block is about to claim.
template <class S, class T>
__device__ inline void prefetch_tile([[maybe_unused]] const T *array, [[maybe_unused]] size_t n) {
#ifdef __NVCC__ // the emulator's source front end has no inline PTX
  const size_t first = size_t(blockIdx.x) * tile_items<S, T>();
#pragma unroll
  for (unsigned byte = threadIdx.x * LINE_BYTES; byte < S::BYTES; byte += S::THREADS * LINE_BYTES)
    if (first + byte / sizeof(T) < n)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(array + first + byte / sizeof(T)));
#endif
}

// The block's tile. All its threads call this, once.
__device__ inline unsigned claim_tile(Chain chain) {
  __shared__ unsigned ticket;
  if (chain.tickets == nullptr)
    return 0;
  follow_previous_kernel();
  if (threadIdx.x == 0)
    ticket = atomicAdd(chain.tickets, 1u);
  __syncthreads();
  return ticket;
}

// One warp combines everything before `tile`, which is not the first. Lane 0 gets the result.
template <class Op, class T>
__device__ inline T combine_predecessors(const Descriptor *descriptors, unsigned tile) {
  T prefix = Op::identity();
  for (unsigned end = tile;; end -= LOOK_BACK_WINDOW) {
    // Lane i watches tile end - 1 - i. Tile 0 only ever publishes a prefix, which ends the walk.
    const bool watching = lane_id() < LOOK_BACK_WINDOW && lane_id() < end;
    Status status = watching ? Status::EMPTY : Status::TILE_TOTAL;
    T value = Op::identity();
    unsigned prefixes, needed;
    do {
      if (status == Status::EMPTY)
        status = descriptors[end - 1 - lane_id()].poll(&value);
      prefixes = __ballot_sync(ALL_LANES, status == Status::PREFIX);
      needed = prefixes ^ (prefixes - 1); // the lanes up to the nearest prefix, or all of them
    } while (__ballot_sync(ALL_LANES, status == Status::EMPTY) & needed);

    if ((needed >> lane_id() & 1) == 0)
      value = Op::identity();
#pragma unroll
    for (unsigned distance = 1; distance < LOOK_BACK_WINDOW; distance *= 2)
      value = Op::combine(__shfl_down_sync(ALL_LANES, value, distance), value);
    prefix = Op::combine(value, prefix);
    if (prefixes != 0)
      return prefix;
  }
}

// Returns `init` combined with the totals of all earlier tiles. All the block's threads call this,
// once. With `ordered`, whatever an earlier tile did before its last barrier ahead of this call
// also happens before the return, so the caller may overwrite what that tile read.
template <class Op, class T>
__device__ inline T look_back(Chain chain, unsigned tile, T total, T init, bool ordered) {
  __shared__ T result;
  if (chain.descriptors == nullptr)
    return init;
  if (warp_id() == 0) {
    Descriptor &mine = chain.descriptors[tile];
    T prefix = init;
    if (tile > 0) {
      if (lane_id() == 0) {
        if (ordered)
          __threadfence(); // releases this block's earlier accesses
        mine.publish(Status::TILE_TOTAL, total);
      }
      prefix = combine_predecessors<Op, T>(chain.descriptors, tile);
      if (ordered) {
        __threadfence(); // acquires from the tiles that this lane watched
        __syncwarp();
      }
    }
    if (lane_id() == 0) {
      if (ordered)
        __threadfence(); // releases this block's accesses and those that the warp acquired
      mine.publish(Status::PREFIX, Op::combine(prefix, total));
      result = prefix;
    }
  }
  __syncthreads();
  return result;
}

} // namespace wck
