// Faults of communication between blocks, and the correct idioms that resemble them.
//
// The scan is a single pass. Every eighth tile is a checkpoint and publishes its whole prefix; the
// others publish their own total. A tile looks back as far as the nearest checkpoint.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  SWAPPED_LOOK_BACK,
  NO_FENCE,
  FLAG_FIRST,
  BLOCK_FENCE,
  BLOCK_ATOMIC,
  FLAG_RESET,
  FULL_TABLE,
};

// Correct ways to write it.
enum Style {
  FENCED,           // a plain payload, with a fence on each side
  VOLATILE_PAYLOAD, // only the writer has a fence
  POINTER_CHASING,  // likewise; the flag is the index of a plain payload
  BLOCK_ORDER,      // FENCED, with blockIdx for a ticket
};

constexpr unsigned ITEMS = 10, TILE = WARP * ITEMS, CHECKPOINT = 8;

// Ends a planted hang on a GPU, for all of the launch's blocks at once.
class Patience {
public:
  __device__ explicit Patience(volatile u32 *flag) : gave_up(flag), start(cycles()) {}

  __device__ bool lasts() const {
    if (cycles() - start > LIMIT)
      *gave_up = 1;
    return *gave_up == 0;
  }

private:
  static constexpr long long LIMIT = 7000000000; // about 4 s

#if defined(__WARPCHECK_EMU__) || defined(WAIT_FOREVER)
  __device__ static long long cycles() { return 0; } // the emulator must end it
#else
  __device__ static long long cycles() { return clock64(); }
#endif

  volatile u32 *gave_up;
  long long start;
};

// A cache line each, so that loading one payload never caches another before it is written.
template <class T> struct alignas(128) Slot { T payload; };

struct alignas(128) Header {
  u32 tickets, slots_taken, gave_up;
};

template <class T> struct Board {
  Header *header;
  Slot<T> *slots;
  volatile u32 *flags; // a tile's slot plus one, once it is published
};

template <Fault F, Style S, class T> __device__ void publish(Board<T> board, u32 tile, T value) {
  const u32 slot = S == POINTER_CHASING ? atomicAdd(&board.header->slots_taken, 1u) : tile;
  if (F == FLAG_FIRST)
    board.flags[tile] = slot + 1;
  if (S == VOLATILE_PAYLOAD)
    *static_cast<volatile T *>(&board.slots[slot].payload) = value;
  else
    board.slots[slot].payload = value;
  if (F == BLOCK_FENCE)
    __threadfence_block();
  else if (F != NO_FENCE)
    __threadfence(); // the payload before the flag
  if (F != FLAG_FIRST)
    board.flags[tile] = slot + 1;
}

template <Fault F, Style S, class T> __device__ T await(Board<T> board, u32 tile) {
  const Patience patience(&board.header->gave_up);
  constexpr bool MAY_HANG = F == FLAG_RESET || F == BLOCK_ATOMIC;
  u32 flag;
  do
    flag = board.flags[tile];
  while (flag == 0 && (!MAY_HANG || patience.lasts()));
  if (F == FLAG_RESET)
    board.flags[tile] = 0; // ready for the next call, but other tiles still need it
  if (S == VOLATILE_PAYLOAD)
    return *static_cast<volatile T *>(&board.slots[tile].payload);
  if (S == POINTER_CHASING)
    return board.slots[flag - 1].payload;
  __threadfence(); // the flag before the payload
  return board.slots[tile].payload;
}

template <Fault F, Style S, class Op, class T>
__global__ void scan_chained(const T *in, T *out, size_t n, T init, Board<T> board) {
  const bool leader = threadIdx.x == WARP - 1;
  u32 tile = blockIdx.x;
  if (S != BLOCK_ORDER && leader)
    tile = F == BLOCK_ATOMIC ? atomicAdd_block(&board.header->tickets, 1u)
                             : atomicAdd(&board.header->tickets, 1u);
  tile = __shfl_sync(ALL_LANES, tile, WARP - 1);

  const Run run = run_of(size_t(tile) * WARP + threadIdx.x, ITEMS, n);
  const T own = sum_run<Op>(Array<T>{in}, run);
  const T before = warp_exclusive<Op>(own);
  T prefix = tile == 0 ? init : Op::identity();
  if (leader) {
    const T total = Op::apply(before, own);
    if (tile % CHECKPOINT != 0)
      publish<F, S>(board, tile, total);
    for (u32 other = tile; other-- > 0;) {
      const T earlier = await<F, S>(board, other);
      prefix = F == SWAPPED_LOOK_BACK ? Op::apply(prefix, earlier) : Op::apply(earlier, prefix);
      if (other % CHECKPOINT == 0)
        break;
    }
    if (tile % CHECKPOINT == 0)
      publish<F, S>(board, tile, Op::apply(prefix, total));
  }
  prefix = __shfl_sync(ALL_LANES, prefix, WARP - 1);
  scan_run<Op>(Array<T>{in}, out, run, Op::apply(prefix, before), false);
}

template <Fault F, Style S, class Op = Add<u32>, class T> cudaError_t chained(Scan<T> call) {
  const size_t tiles = tiles_of(call.n, TILE);
  const size_t bytes = sizeof(Header) + tiles * (sizeof(Slot<T>) + sizeof(u32));
  ANSWER_QUERY(call, bytes);
  if (call.n == 0)
    return cudaSuccess;
  Header *header = static_cast<Header *>(call.tmp);
  Slot<T> *slots = reinterpret_cast<Slot<T> *>(header + 1);
  const Board<T> board = {header, slots, reinterpret_cast<u32 *>(slots + tiles)};
  TRY(cudaMemsetAsync(call.tmp, 0, bytes, call.stream));
  scan_chained<F, S, Op>
      <<<unsigned(tiles), WARP, 0, call.stream>>>(call.in, call.out, call.n, call.init, board);
  return cudaGetLastError();
}

// A last phase whose blocks find their tile by probing a table for a free place.
template <Fault F>
__global__ void scan_claimed(const u32 *in, u32 *out, size_t n, const u32 *offsets, u32 *taken) {
  const u32 places = F == FULL_TABLE ? min(gridDim.x, 16u) : gridDim.x;
  u32 tile = blockIdx.x % places;
  if (threadIdx.x == 0) {
    const Patience patience(taken + gridDim.x);
    while (atomicCAS(&taken[tile], 0u, 1u) != 0 && patience.lasts())
      tile = (tile + 1) % places;
  }
  tile = __shfl_sync(ALL_LANES, tile, 0);
  const Run run = run_of(size_t(tile) * WARP + threadIdx.x, ITEMS, n);
  const u32 before = warp_exclusive<Add<u32>>(sum_run<Add<u32>>(Array<u32>{in}, run));
  scan_run<Add<u32>>(Array<u32>{in}, out, run, offsets[tile] + before, false);
}

template <Fault F> cudaError_t claimed(Scan<u32> call) {
  const size_t tiles = tiles_of(call.n, TILE), bytes = offset_bytes<u32>(call.n, TILE);
  ANSWER_QUERY(call, 2 * bytes);
  if (call.n == 0)
    return cudaSuccess;
  u32 *offsets = static_cast<u32 *>(call.tmp), *taken = offsets + tiles + 1;
  TRY(cudaMemsetAsync(taken, 0, bytes, call.stream));
  TRY(find_offsets<Add<u32>>(Array<u32>{call.in}, call.n, ITEMS, call.init, offsets, call.stream));
  scan_claimed<F>
      <<<unsigned(tiles), WARP, 0, call.stream>>>(call.in, call.out, call.n, offsets, taken);
  return cudaGetLastError();
}

} // namespace

EXCLUSIVE(u32, twin_fenced, chained<NONE, FENCED>)
EXCLUSIVE(u32, no_fence, chained<NO_FENCE, FENCED>)
EXCLUSIVE(u32, flag_first, chained<FLAG_FIRST, FENCED>)
EXCLUSIVE(u32, block_fence, chained<BLOCK_FENCE, FENCED>)
EXCLUSIVE(u32, block_atomic, chained<BLOCK_ATOMIC, FENCED>)
EXCLUSIVE(u32, flag_reset, chained<FLAG_RESET, FENCED>)

EXCLUSIVE(u32, twin_volatile_payload, chained<NONE, VOLATILE_PAYLOAD>)
EXCLUSIVE(u32, no_fence_volatile, chained<NO_FENCE, VOLATILE_PAYLOAD>)

EXCLUSIVE(u32, twin_pointer_chasing, chained<NONE, POINTER_CHASING>)
EXCLUSIVE(u32, no_fence_pointer_chasing, chained<NO_FENCE, POINTER_CHASING>)

EXCLUSIVE(u32, block_order, chained<NONE, BLOCK_ORDER>)

EXCLUSIVE(affine, twin_fenced, chained<NONE, FENCED, Compose>)
EXCLUSIVE(affine, swapped_look_back, chained<SWAPPED_LOOK_BACK, FENCED, Compose>)

EXCLUSIVE(u32, twin_claimed, claimed<NONE>)
EXCLUSIVE(u32, full_table, claimed<FULL_TABLE>)
