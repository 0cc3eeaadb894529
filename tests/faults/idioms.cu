// Correct subjects that look suspicious. A report on any of them is a false alarm. The idioms for
// passing values between blocks are in chained.cu.
#include "plain.cuh"

namespace {

using Tally = unsigned long long;

// Floats added from the last to the first: within a run, then over the lanes, then the offset.

template <class T> __global__ void scan_backwards(const T *in, T *out, size_t n, const T *offsets) {
  __shared__ T sums[WARP];
  const Run run = run_of(global_thread(), RUN, n);
  T own = 0;
  for (size_t i = run.end; i-- > run.begin;)
    own += in[i];
  sums[threadIdx.x] = own;
  __syncthreads();
  T before = 0;
  for (unsigned lane = threadIdx.x; run.begin < n && lane-- > 0;)
    before += sums[lane];
  for (size_t last = run.begin; last < run.end; last++) {
    T sum = 0;
    for (size_t i = last + 1; i-- > run.begin;)
      sum += in[i];
    out[last] = sum + before + offsets[blockIdx.x];
  }
}

template <class T> cudaError_t backwards(Scan<T> call) {
  ANSWER_QUERY(call, offset_bytes<T>(call.n));
  T *offsets = static_cast<T *>(call.tmp);
  TRY(find_offsets<Add<T>>(Array<T>{call.in}, call.n, RUN, call.init, offsets, call.stream));
  if (call.n > 0)
    scan_backwards<<<unsigned(tiles_of(call.n, RUN_TILE)), WARP, 0, call.stream>>>(
        call.in, call.out, call.n, offsets);
  return cudaGetLastError();
}

// Many threads store the same value to one flag, in shared memory and in global.

__global__ void note_any(NonZero test, size_t n, u32 *any) {
  __shared__ u32 any_here;
  if (threadIdx.x == 0)
    any_here = 0;
  __syncthreads();
  if (sum_run<Add<u32>>(test, run_of(global_thread(), RUN, n)) > 0)
    any_here = 1;
  __syncthreads();
  if (any_here)
    *any = 1;
}

__global__ void count_if_any(u64 *count, const u64 *total, const u32 *any) {
  *count = *any ? *total : 0;
}

cudaError_t one_flag(Select<i32, u32> call) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n) + sizeof(u32));
  const unsigned tiles = unsigned(tiles_of(call.n, RUN_TILE));
  u64 *total = static_cast<u64 *>(call.tmp) + tiles;
  u32 *any = reinterpret_cast<u32 *>(total + 1);
  TRY(cudaMemsetAsync(any, 0, sizeof *any, call.stream));
  if (tiles > 0)
    note_any<<<tiles, WARP, 0, call.stream>>>(NonZero{call.keys}, call.n, any);
  TRY(plain_scatter(call, NonZero{call.keys}, Array<u32>{call.values}));
  count_if_any<<<1, 1, 0, call.stream>>>(call.count, total, any);
  return cudaGetLastError();
}

// The usual compare-and-swap loop, whose first guess is a plain or a volatile load.

constexpr unsigned CAS_BLOCKS = 8;

template <class Guess>
__global__ void count_by_cas(const u64 *offsets, size_t tiles, Tally *count) {
  for (size_t tile = global_thread(); tile < tiles; tile += CAS_BLOCKS * WARP) {
    if (offsets[tile + 1] == offsets[tile])
      continue;
    // The count is the largest offset.
    Tally seen = *static_cast<Guess *>(count);
    while (seen < offsets[tile + 1]) {
      const Tally guess = seen;
      seen = atomicCAS(count, guess, Tally(offsets[tile + 1]));
      if (seen == guess)
        break;
    }
  }
}

template <class Guess> cudaError_t load_beside_cas(Select<i32, u32> call) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n));
  TRY(cudaMemsetAsync(call.count, 0, sizeof(u64), call.stream));
  TRY(plain_scatter(call, NonZero{call.keys}, Array<u32>{call.values}));
  count_by_cas<Guess><<<CAS_BLOCKS, WARP, 0, call.stream>>>(static_cast<u64 *>(call.tmp),
                                                            tiles_of(call.n, RUN_TILE),
                                                            reinterpret_cast<Tally *>(call.count));
  return cudaGetLastError();
}

// Whole tiles of scratch and of shared memory are summed, though only the first n places were ever
// written. The rest reaches no output.

__global__ void scan_padded(const u32 *padded, u32 *out, size_t n, const u32 *offsets) {
  __shared__ u32 staged[RUN_TILE];
  const size_t first = size_t(blockIdx.x) * RUN_TILE;
  for (unsigned i = threadIdx.x; i < RUN_TILE && first + i < n; i += WARP)
    staged[i] = padded[first + i];
  __syncthreads();
  const Run whole = run_of(threadIdx.x, RUN, RUN_TILE);
  const u32 before = warp_exclusive<Add<u32>>(sum_run<Add<u32>>(Array<u32>{staged}, whole));
  scan_run<Add<u32>>(Array<u32>{staged}, out + first, run_of(threadIdx.x, RUN, n - first),
                     offsets[blockIdx.x] + before, false);
}

cudaError_t unused_padding(Scan<u32> call) {
  const size_t tiles = tiles_of(call.n, RUN_TILE), length = tiles * RUN_TILE;
  ANSWER_QUERY(call, length * sizeof(u32) + offset_bytes<u32>(call.n));
  if (call.n == 0)
    return cudaSuccess;
  u32 *padded = static_cast<u32 *>(call.tmp), *offsets = padded + length;
  TRY(cudaMemcpyAsync(padded, call.in, call.n * sizeof(u32), cudaMemcpyDeviceToDevice,
                      call.stream));
  TRY(find_offsets<Add<u32>>(Array<u32>{padded}, length, RUN, call.init, offsets, call.stream));
  scan_padded<<<unsigned(tiles), WARP, 0, call.stream>>>(padded, call.out, call.n, offsets);
  return cudaGetLastError();
}

// One allocation kept between calls, and replaced when it is too small.
cudaError_t cached_allocation(Scan<u32> call) {
  static u32 *offsets = nullptr;
  static size_t capacity = 0;
  ANSWER_QUERY(call, 0);
  const size_t needed = offset_bytes<u32>(call.n);
  if (needed > capacity) {
    TRY(cudaFree(offsets));
    offsets = nullptr;
    capacity = 0;
    TRY(cudaMalloc(&offsets, needed));
    capacity = needed;
  }
  return plain_scan(call, Array<u32>{call.in}, offsets);
}

// The first phases run on a stream of the subject's own, tied to the caller's by events.
cudaError_t scan_beside(const Scan<u32> &call, cudaStream_t side, cudaEvent_t fork,
                        cudaEvent_t join) {
  u32 *offsets = static_cast<u32 *>(call.tmp);
  TRY(cudaEventRecord(fork, call.stream));
  TRY(cudaStreamWaitEvent(side, fork, 0));
  TRY(find_offsets<Add<u32>>(Array<u32>{call.in}, call.n, RUN, call.init, offsets, side));
  TRY(cudaEventRecord(join, side));
  TRY(cudaStreamWaitEvent(call.stream, join, 0));
  return finish_scan(call, Array<u32>{call.in}, offsets);
}

cudaError_t fork_and_join(Scan<u32> call) {
  ANSWER_QUERY(call, offset_bytes<u32>(call.n));
  cudaStream_t side;
  cudaEvent_t fork, join;
  TRY(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  TRY(cudaEventCreateWithFlags(&fork, cudaEventDisableTiming));
  TRY(cudaEventCreateWithFlags(&join, cudaEventDisableTiming));
  const cudaError_t error = scan_beside(call, side, fork, join);
  TRY(cudaEventDestroy(fork));
  TRY(cudaEventDestroy(join));
  TRY(cudaStreamDestroy(side));
  return error;
}

// Work on the default stream is in order when the host waits on both sides of it.
cudaError_t synchronized(Scan<u32> call) {
  ANSWER_QUERY(call, offset_bytes<u32>(call.n));
  TRY(cudaStreamSynchronize(call.stream));
  call.stream = nullptr;
  TRY(plain_scan(call, Array<u32>{call.in}, static_cast<u32 *>(call.tmp)));
  return cudaStreamSynchronize(nullptr);
}

} // namespace

INCLUSIVE(f32, backwards, backwards)
INCLUSIVE(f64, backwards, backwards)
FLAGGED(u32, one_flag, one_flag)
FLAGGED(u32, plain_load_beside_cas, load_beside_cas<Tally>)
FLAGGED(u32, volatile_load_beside_cas, load_beside_cas<volatile Tally>)
EXCLUSIVE(u32, unused_padding, unused_padding)
EXCLUSIVE(u32, cached_allocation, cached_allocation)
EXCLUSIVE(u32, fork_and_join, fork_and_join)
EXCLUSIVE(u32, synchronized, synchronized)
