// Faults of synchronisation within a block.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  RAGGED_PATH_UNSYNCED,
  NEXT_TILE_UNSYNCED,
  DIVERGENT_BARRIER,
  NO_SYNCWARP,
  NO_SYNCWARP_VOLATILE,
  WRONG_MASK,
};

constexpr unsigned WARPS = 2, THREADS = WARPS * WARP, ITEMS = 5, TILE = THREADS * ITEMS;

// A block takes a second tile only once there are this many.
unsigned blocks_for(size_t tiles) { return unsigned(tiles < 24 ? tiles : 24 + tiles / 64); }

template <Fault F, class Slot> __device__ u32 scan_through_shared(Slot *slots, u32 value) {
  constexpr bool SYNCED = F != NO_SYNCWARP && F != NO_SYNCWARP_VOLATILE;
  for (unsigned distance = 1; distance < WARP; distance *= 2) {
    slots[threadIdx.x] = value;
    if (SYNCED)
      __syncwarp();
    if (threadIdx.x % WARP >= distance)
      value += slots[threadIdx.x - distance];
    if (SYNCED)
      __syncwarp();
  }
  return value;
}

template <Fault F> __device__ u32 scan_by_shuffles(u32 value, bool has_items) {
  const unsigned with_items = __ballot_sync(ALL_LANES, has_items);
  const unsigned mask = F == WRONG_MASK && with_items != 0 ? with_items : ALL_LANES;
  for (unsigned distance = 1; distance < WARP; distance *= 2) {
    const u32 earlier = __shfl_up_sync(mask, value, distance);
    if (threadIdx.x % WARP >= distance)
      value += earlier;
  }
  return value;
}

// Loads a tile across the block, then gives each thread a run of it.
template <Fault F, bool SHUFFLES>
__global__ void scan_staged(const u32 *in, u32 *out, size_t n, const u32 *offsets) {
  __shared__ u32 staged[TILE], slots[THREADS], warp_sums[WARPS];
  const unsigned warp = threadIdx.x / WARP;
  for (size_t tile = blockIdx.x; tile * TILE < n; tile += gridDim.x) {
    const size_t first = tile * TILE;
    const unsigned valid = n - first < TILE ? unsigned(n - first) : TILE;
    for (unsigned i = threadIdx.x; i < valid; i += THREADS)
      staged[i] = in[first + i];
    if (F == RAGGED_PATH_UNSYNCED) {
      if (valid == TILE || tile == 0)
        __syncthreads();
    } else if (F == DIVERGENT_BARRIER) {
      if (warp * WARP < valid) // whole warps skip it, which a GPU survives
        __syncthreads();
    } else {
      __syncthreads();
    }

    const Run run = run_of(threadIdx.x, ITEMS, valid);
    const u32 own = sum_run<Add<u32>>(Array<u32>{staged}, run);
    u32 through;
    if (SHUFFLES)
      through = scan_by_shuffles<F>(own, run.begin < valid);
    else if (F == NO_SYNCWARP_VOLATILE)
      through = scan_through_shared<F, volatile u32>(slots, own);
    else
      through = scan_through_shared<F, u32>(slots, own);
    if (threadIdx.x % WARP == WARP - 1)
      warp_sums[warp] = through;
    __syncthreads();

    u32 sum = offsets[tile] + through - own;
    for (unsigned w = 0; w < warp; w++)
      sum += warp_sums[w];
    scan_run<Add<u32>>(Array<u32>{staged}, out + first, run, sum, false);
    if (F != NEXT_TILE_UNSYNCED)
      __syncthreads();
  }
}

template <Fault F, bool SHUFFLES> cudaError_t staged(Scan<u32> call) {
  ANSWER_QUERY(call, offset_bytes<u32>(call.n, TILE));
  if (call.n == 0)
    return cudaSuccess;
  u32 *offsets = static_cast<u32 *>(call.tmp);
  TRY(find_offsets<Add<u32>>(Array<u32>{call.in}, call.n, TILE / WARP, call.init, offsets,
                             call.stream));
  scan_staged<F, SHUFFLES><<<blocks_for(tiles_of(call.n, TILE)), THREADS, 0, call.stream>>>(
      call.in, call.out, call.n, offsets);
  return cudaGetLastError();
}

} // namespace

EXCLUSIVE(u32, twin_shuffles, staged<NONE, true>)
EXCLUSIVE(u32, ragged_path_unsynced, staged<RAGGED_PATH_UNSYNCED, true>)
EXCLUSIVE(u32, next_tile_unsynced, staged<NEXT_TILE_UNSYNCED, true>)
EXCLUSIVE(u32, divergent_barrier, staged<DIVERGENT_BARRIER, true>)
EXCLUSIVE(u32, wrong_mask, staged<WRONG_MASK, true>)

EXCLUSIVE(u32, twin_through_shared, staged<NONE, false>)
EXCLUSIVE(u32, no_syncwarp, staged<NO_SYNCWARP, false>)
EXCLUSIVE(u32, no_syncwarp_volatile, staged<NO_SYNCWARP_VOLATILE, false>)
