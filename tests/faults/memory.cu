// Faults of memory: alignment, bounds, contents taken for granted, aliasing, the wrong side's
// pointers.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  VECTOR_LOAD,
  VECTOR_STORE,
  READ_PAST_END,
  WRITE_PAST_END,
  SCRATCH_SHORT,
  OUTPUT_ASSUMED_ZERO,
  HOST_POINTER,
  READ_BEFORE_START,
  WRITE_BEFORE_START,
  SHIFT_IN_PLACE,
  STORE_BEFORE_LOAD,
  INPUT_OVERWRITTEN,
  SCRATCH_ASSUMED_ZERO,
  SHARED_ASSUMED_ZERO,
  MALLOC_ASSUMED_ZERO,
  SHARED_SHORT,
  WRITE_PAST_COUNT,
  DEVICE_POINTER_ON_HOST,
};

// A scan that moves four elements a thread, as one vector where it may.

constexpr unsigned QUAD_TILE = WARP * 4;

__device__ bool is_aligned(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % sizeof(uint4) == 0;
}

template <Fault F>
__global__ void scan_quads(const u32 *in, u32 *out, size_t n, const u32 *offsets, const u32 *init) {
  const size_t first = global_thread() * 4;
  u32 item[4] = {0, 0, 0, 0};
  if (first + 4 <= n && (F == VECTOR_LOAD || is_aligned(in))) {
    const uint4 quad = *reinterpret_cast<const uint4 *>(in + first);
    item[0] = quad.x, item[1] = quad.y, item[2] = quad.z, item[3] = quad.w;
  } else {
    for (unsigned i = 0; i < 4; i++)
      if (F == READ_PAST_END ? first + i <= n : first + i < n)
        item[i] = in[first + i];
  }

  u32 sum = warp_exclusive<Add<u32>>(item[0] + item[1] + item[2] + item[3]);
  sum += *init + offsets[blockIdx.x];
  for (unsigned i = 0; i < 4; i++) {
    const u32 value = item[i];
    item[i] = F == OUTPUT_ASSUMED_ZERO && first + i < n ? out[first + i] + sum : sum;
    sum += value;
  }

  if (first + 4 <= n && (F == VECTOR_STORE || is_aligned(out))) {
    *reinterpret_cast<uint4 *>(out + first) = make_uint4(item[0], item[1], item[2], item[3]);
  } else {
    for (unsigned i = 0; i < 4; i++)
      if (F == WRITE_PAST_END ? first + i <= n : first + i < n)
        out[first + i] = item[i];
  }
}

// Scratch holds `init`, then the offsets.
template <Fault F> cudaError_t quads(Scan<u32> call) {
  ANSWER_QUERY(call, offset_bytes<u32>(call.n, QUAD_TILE) + (F == SCRATCH_SHORT ? 0 : sizeof(u32)));
  if (call.n == 0)
    return cudaSuccess;
  u32 *init = static_cast<u32 *>(call.tmp), *offsets = init + 1;
  set_one<<<1, 1, 0, call.stream>>>(init, call.init);
  TRY(find_offsets<Add<u32>>(Array<u32>{call.in}, call.n, 4, 0u, offsets, call.stream));
  scan_quads<F><<<unsigned(tiles_of(call.n, QUAD_TILE)), WARP, 0, call.stream>>>(
      call.in, call.out, call.n, offsets, F == HOST_POINTER ? &call.init : init);
  return cudaGetLastError();
}

// An exclusive scan as the inclusive scan of the input moved up by one place, and the reverse.

template <Fault F> __global__ void shift_up(const u64 *from, u64 *to, size_t n) {
  const Run run = run_of(global_thread(), RUN, n);
  for (size_t i = run.end; i-- > run.begin;)
    if (i > 0 || F == READ_BEFORE_START)
      to[i] = (from - 1)[i];
}

template <Fault F> __global__ void shift_down(const u64 *from, u64 *to, size_t n) {
  const Run run = run_of(global_thread(), RUN, n);
  for (size_t i = run.begin; i < run.end; i++)
    if (i > 0 || F == WRITE_BEFORE_START)
      (to - 1)[i] = from[i];
}

// Scratch holds the offsets, then n elements.
template <Fault F> cudaError_t shifted(Scan<u64> call) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n) + call.n * sizeof(u64));
  if (call.n == 0)
    return cudaSuccess;
  const unsigned tiles = unsigned(tiles_of(call.n, RUN_TILE));
  u64 *offsets = static_cast<u64 *>(call.tmp), *spare = offsets + tiles + 1;
  Scan<u64> other = call;
  other.inclusive = !call.inclusive;
  if (call.inclusive) {
    other.out = F == INPUT_OVERWRITTEN ? const_cast<u64 *>(call.in) : spare;
    TRY(plain_scan(other, Array<u64>{call.in}, offsets));
    shift_down<F><<<tiles, WARP, 0, call.stream>>>(other.out, call.out, call.n);
    copy_one<<<1, 1, 0, call.stream>>>(call.out + call.n - 1, offsets + tiles);
    return cudaGetLastError();
  }
  u64 *moved = F == SHIFT_IN_PLACE ? call.out : spare;
  shift_up<F><<<tiles, WARP, 0, call.stream>>>(call.in, moved, call.n);
  set_one<<<1, 1, 0, call.stream>>>(moved, u64(0));
  return plain_scan(other, Array<u64>{moved}, offsets);
}

// A scan that gathers each tile's total with atomics, first in shared memory and then in global.

template <Fault F> __global__ void gather_totals(const u32 *in, size_t n, u32 *totals) {
  __shared__ u32 total;
  if (F != SHARED_ASSUMED_ZERO && threadIdx.x == 0)
    total = 0;
  __syncthreads();
  atomicAdd(&total, sum_run<Add<u32>>(Array<u32>{in}, run_of(global_thread(), RUN, n)));
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(&totals[blockIdx.x], total);
}

template <Fault F> __global__ void spread(const u32 *in, u32 *out, size_t n, const u32 *offsets) {
  extern __shared__ u32 sums[]; // the tile's offset, then a sum a lane
  const Run run = run_of(global_thread(), RUN, n);
  if (threadIdx.x == 0)
    sums[0] = offsets[blockIdx.x];
  sums[threadIdx.x + 1] = warp_inclusive<Add<u32>>(sum_run<Add<u32>>(Array<u32>{in}, run));
  __syncthreads();
  u32 sum = sums[0] + (threadIdx.x > 0 ? sums[threadIdx.x] : 0);
  for (size_t i = run.begin; i < run.end; i++) {
    if (F == STORE_BEFORE_LOAD)
      out[i] = sum;
    const u32 value = in[i];
    out[i] = sum;
    sum += value;
  }
}

template <Fault F> cudaError_t gather_into(const Scan<u32> &call, u32 *totals) {
  const unsigned tiles = unsigned(tiles_of(call.n, RUN_TILE));
  if (tiles == 0)
    return cudaSuccess;
  if (F != SCRATCH_ASSUMED_ZERO && F != MALLOC_ASSUMED_ZERO)
    TRY(cudaMemsetAsync(totals, 0, tiles * sizeof(u32), call.stream));
  gather_totals<F><<<tiles, WARP, 0, call.stream>>>(call.in, call.n, totals);
  scan_totals<Add<u32>><<<1, WARP, 0, call.stream>>>(totals, tiles, call.init);
  const size_t shared_bytes = (F == SHARED_SHORT ? WARP : WARP + 1) * sizeof(u32);
  spread<F><<<tiles, WARP, shared_bytes, call.stream>>>(call.in, call.out, call.n, totals);
  return cudaGetLastError();
}

template <Fault F> cudaError_t gathered(Scan<u32> call) {
  ANSWER_QUERY(call, offset_bytes<u32>(call.n));
  return gather_into<F>(call, static_cast<u32 *>(call.tmp));
}

template <Fault F> cudaError_t gathered_in_own_memory(Scan<u32> call) {
  ANSWER_QUERY(call, 0);
  u32 *totals;
  TRY(cudaMalloc(&totals, offset_bytes<u32>(call.n)));
  const cudaError_t error = gather_into<F>(call, totals);
  TRY(cudaStreamSynchronize(call.stream));
  TRY(cudaFree(totals));
  return error;
}

// A select that takes its count through the host.

template <Fault F> cudaError_t counted_on_host(Select<u32> call) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n));
  TRY(plain_scatter(call, Below<u32>{call.keys, call.cut}, Array<u32>{call.values}));
  const u64 *total = static_cast<u64 *>(call.tmp) + tiles_of(call.n, RUN_TILE);
  u64 count;
  TRY(cudaMemcpyAsync(&count, total, sizeof count, cudaMemcpyDeviceToHost, call.stream));
  TRY(cudaStreamSynchronize(call.stream));
  if (F == DEVICE_POINTER_ON_HOST)
    count = *total;
  set_one<<<1, 1, 0, call.stream>>>(call.count, count);
  if (F == WRITE_PAST_COUNT && count < call.n)
    set_one<<<1, 1, 0, call.stream>>>(call.out + count, 0x0badf00du); // marks the end
  return cudaGetLastError();
}

} // namespace

EXCLUSIVE(u32, twin_quads, quads<NONE>)
EXCLUSIVE(u32, vector_load, quads<VECTOR_LOAD>)
EXCLUSIVE(u32, vector_load_declared, quads<VECTOR_LOAD>)
TRAITS(scan_exclusive_u32_vector_load_declared, "align=16")
EXCLUSIVE(u32, vector_store, quads<VECTOR_STORE>)
EXCLUSIVE(u32, read_past_end, quads<READ_PAST_END>)
EXCLUSIVE(u32, write_past_end, quads<WRITE_PAST_END>)
EXCLUSIVE(u32, scratch_short, quads<SCRATCH_SHORT>)
EXCLUSIVE(u32, output_assumed_zero, quads<OUTPUT_ASSUMED_ZERO>)
EXCLUSIVE(u32, host_pointer, quads<HOST_POINTER>)

EXCLUSIVE(u64, twin_shifted, shifted<NONE>)
TRAITS(scan_exclusive_u64_twin_shifted, "inplace")
EXCLUSIVE(u64, shift_in_place, shifted<SHIFT_IN_PLACE>)
TRAITS(scan_exclusive_u64_shift_in_place, "inplace")
EXCLUSIVE(u64, read_before_start, shifted<READ_BEFORE_START>)
INCLUSIVE(u64, twin_shifted, shifted<NONE>)
INCLUSIVE(u64, write_before_start, shifted<WRITE_BEFORE_START>)
INCLUSIVE(u64, input_overwritten, shifted<INPUT_OVERWRITTEN>)
INCLUSIVE(u64, input_overwritten_declared, shifted<INPUT_OVERWRITTEN>)
TRAITS(scan_inclusive_u64_input_overwritten_declared, "clobbers-input")

EXCLUSIVE(u32, twin_gathered, gathered<NONE>)
TRAITS(scan_exclusive_u32_twin_gathered, "inplace")
EXCLUSIVE(u32, store_before_load, gathered<STORE_BEFORE_LOAD>)
TRAITS(scan_exclusive_u32_store_before_load, "inplace")
EXCLUSIVE(u32, scratch_assumed_zero, gathered<SCRATCH_ASSUMED_ZERO>)
EXCLUSIVE(u32, shared_assumed_zero, gathered<SHARED_ASSUMED_ZERO>)
EXCLUSIVE(u32, shared_short, gathered<SHARED_SHORT>)
EXCLUSIVE(u32, twin_own_memory, gathered_in_own_memory<NONE>)
EXCLUSIVE(u32, malloc_assumed_zero, gathered_in_own_memory<MALLOC_ASSUMED_ZERO>)

LESS(u32, twin_counted_on_host, counted_on_host<NONE>)
LESS(u32, write_past_count, counted_on_host<WRITE_PAST_COUNT>)
LESS(u32, device_pointer_on_host, counted_on_host<DEVICE_POINTER_ON_HOST>)
