// Faults in how a call meets its surroundings: earlier calls, streams, graphs, allocations, and
// the promises that its traits make.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  EARLY_EXIT_KEEPS_TALLY,
  TALLY_BUILDS_UP,
  MEMSET_ON_DEFAULT,
  WRITES_BEFORE_CHECK,
  KERNEL_ON_DEFAULT,
  SYNCHRONIZES,
  SCRATCH_CAST,
  SCRATCH_UNCHECKED,
  STATIC_OFFSETS,
  ALLOCATION_IGNORED,
  LEAKS,
  TUNES_ITSELF,
  ORDER_OF_ARRIVAL,
  FAULTS
};

using Tally = unsigned long long;

// Selects that tally their count with atomics.

__global__ void add_to_tally(NonZero test, size_t n, Tally *tally) {
  const u32 kept = sum_run<Add<u32>>(test, run_of(global_thread(), RUN, n));
  if (kept > 0)
    atomicAdd(tally, Tally(kept));
}

cudaError_t scatter_and_tally(const Select<i32, u32> &call, Tally *tally) {
  if (call.n > 0)
    add_to_tally<<<unsigned(tiles_of(call.n, RUN_TILE)), WARP, 0, call.stream>>>(NonZero{call.keys},
                                                                                 call.n, tally);
  return plain_scatter(call, NonZero{call.keys}, Array<u32>{call.values});
}

template <Fault F> cudaError_t tally_in_count(Select<i32, u32> call) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n));
  const bool enough = *call.tmp_bytes >= offset_bytes<u64>(call.n);
  if (enough || F == WRITES_BEFORE_CHECK)
    TRY(cudaMemsetAsync(call.count, 0, sizeof(u64),
                        F == MEMSET_ON_DEFAULT ? nullptr : call.stream));
  if (!enough)
    return cudaErrorInvalidValue;
  return scatter_and_tally(call, reinterpret_cast<Tally *>(call.count));
}

// Zero between calls, which saves a memset.
__device__ Tally tallies[FAULTS][2];

template <Fault F> __global__ void tally_runs(NonZero test, size_t n, unsigned side) {
  const u32 kept = sum_run<Add<u32>>(test, run_of(global_thread(), RUN, n));
  if (kept > 0)
    atomicAdd(&tallies[F][side], Tally(kept));
}

template <Fault F> __global__ void collect_tally(u64 *count, size_t n, unsigned side) {
  *count = tallies[F][side];
  if (F == EARLY_EXIT_KEEPS_TALLY && *count == n)
    return;
  // Clearing only the next call's side relies on the host, which a graph's replay bypasses.
  tallies[F][F == TALLY_BUILDS_UP ? 1 - side : side] = 0;
}

template <Fault F> cudaError_t static_tally(Select<i32, u32> call) {
  static unsigned side = 0;
  ANSWER_QUERY(call, offset_bytes<u64>(call.n));
  if (F == TALLY_BUILDS_UP)
    side = 1 - side;
  if (call.n > 0)
    tally_runs<F><<<unsigned(tiles_of(call.n, RUN_TILE)), WARP, 0, call.stream>>>(
        NonZero{call.keys}, call.n, side);
  collect_tally<F><<<1, 1, 0, call.stream>>>(call.count, call.n, side);
  return plain_scatter(call, NonZero{call.keys}, Array<u32>{call.values});
}

// Each thread reserves places for its run as it arrives.
__global__ void append_runs(NonZero test, const u32 *values, u32 *out, size_t n, Tally *count) {
  const Run run = run_of(global_thread(), RUN, n);
  Tally place = atomicAdd(count, sum_run<Add<Tally>>(test, run));
  for (size_t i = run.begin; i < run.end; i++)
    if (test(i))
      out[place++] = values[i];
}

cudaError_t append_all(const Select<i32, u32> &call) {
  TRY(cudaMemsetAsync(call.count, 0, sizeof(u64), call.stream));
  append_runs<<<unsigned(tiles_of(call.n, RUN_TILE)), WARP, 0, call.stream>>>(
      NonZero{call.keys}, call.values, call.out, call.n, reinterpret_cast<Tally *>(call.count));
  return cudaGetLastError();
}

template <Fault F> cudaError_t appended(Select<i32, u32> call) {
  if (F == ORDER_OF_ARRIVAL && call.tmp != nullptr && call.n > 0)
    return append_all(call);
  return plain_select(call, NonZero{call.keys}, Array<u32>{call.values});
}

// A scan that keeps every promise. Its tiles grow with n, so that their number has a bound.

constexpr size_t MAX_TILES = 1024;
__device__ u32 static_offsets[MAX_TILES + 1];

template <Fault F> cudaError_t promising(Scan<u32> call) {
  const size_t items = RUN + call.n / (MAX_TILES * WARP);
  const size_t needed = offset_bytes<u32>(call.n, WARP * items) + 256;
  ANSWER_QUERY(call, needed);
  if (F != SCRATCH_UNCHECKED && *call.tmp_bytes < needed)
    return cudaErrorInvalidValue;
  const size_t skip = F == SCRATCH_CAST ? 0 : (0 - uintptr_t(call.tmp)) % sizeof(u32);
  void *memory = static_cast<char *>(call.tmp) + skip;
  if (F == STATIC_OFFSETS)
    TRY(cudaGetSymbolAddress(&memory, static_offsets));
  u32 *offsets = static_cast<u32 *>(memory);

  TRY(find_offsets<Add<u32>>(Array<u32>{call.in}, call.n, items, call.init, offsets, call.stream));
  if (F == SYNCHRONIZES)
    TRY(cudaStreamSynchronize(call.stream));
  if (F == KERNEL_ON_DEFAULT)
    call.stream = nullptr;
  return finish_scan(call, Array<u32>{call.in}, offsets, items);
}

template <Fault F> cudaError_t allocating(Scan<u64> call) {
  ANSWER_QUERY(call, 0);
  u64 *offsets;
  const cudaError_t allocation = cudaMalloc(&offsets, offset_bytes<u64>(call.n));
  if (allocation != cudaSuccess) {
    cudaGetLastError(); // clears it
    return F == ALLOCATION_IGNORED ? cudaSuccess : allocation;
  }
  const cudaError_t error = plain_scan(call, Array<u64>{call.in}, offsets);
  TRY(cudaStreamSynchronize(call.stream));
  if (F != LEAKS)
    TRY(cudaFree(offsets));
  return error;
}

// Each tile size rounds in its own way.
template <Fault F> cudaError_t tuned(Scan<f32> call) {
  static unsigned calls = 0;
  ANSWER_QUERY(call, offset_bytes<f32>(call.n));
  const size_t items = F == TUNES_ITSELF ? RUN + calls++ % 7 : RUN;
  return plain_scan(call, Array<f32>{call.in}, static_cast<f32 *>(call.tmp), items);
}

} // namespace

FLAGGED(u32, twin_tally_in_count, tally_in_count<NONE>)
TRAITS(select_flagged_u32_twin_tally_in_count, "validates")
FLAGGED(u32, writes_before_check, tally_in_count<WRITES_BEFORE_CHECK>)
TRAITS(select_flagged_u32_writes_before_check, "validates")
FLAGGED(u32, memset_on_default, tally_in_count<MEMSET_ON_DEFAULT>)

FLAGGED(u32, twin_static_tally, static_tally<NONE>)
TRAITS(select_flagged_u32_twin_static_tally, "graph")
FLAGGED(u32, tally_builds_up, static_tally<TALLY_BUILDS_UP>)
TRAITS(select_flagged_u32_tally_builds_up, "graph")
FLAGGED(u32, early_exit_keeps_tally, static_tally<EARLY_EXIT_KEEPS_TALLY>)

FLAGGED(u32, twin_appended, appended<NONE>)
TRAITS(select_flagged_u32_twin_appended, "unordered deterministic")
FLAGGED(u32, arrival_varies, appended<ORDER_OF_ARRIVAL>)
TRAITS(select_flagged_u32_arrival_varies, "unordered deterministic")
FLAGGED(u32, order_of_arrival, appended<ORDER_OF_ARRIVAL>)
FLAGGED(u32, order_of_arrival_declared, appended<ORDER_OF_ARRIVAL>)
TRAITS(select_flagged_u32_order_of_arrival_declared, "unordered")

EXCLUSIVE(u32, twin_promising, promising<NONE>)
TRAITS(scan_exclusive_u32_twin_promising, "graph reentrant any-scratch validates")
EXCLUSIVE(u32, synchronizes, promising<SYNCHRONIZES>)
TRAITS(scan_exclusive_u32_synchronizes, "graph")
EXCLUSIVE(u32, static_offsets, promising<STATIC_OFFSETS>)
TRAITS(scan_exclusive_u32_static_offsets, "reentrant")
EXCLUSIVE(u32, scratch_cast, promising<SCRATCH_CAST>)
TRAITS(scan_exclusive_u32_scratch_cast, "any-scratch")
EXCLUSIVE(u32, scratch_unchecked, promising<SCRATCH_UNCHECKED>)
TRAITS(scan_exclusive_u32_scratch_unchecked, "validates")
EXCLUSIVE(u32, kernel_on_default, promising<KERNEL_ON_DEFAULT>)
EXCLUSIVE(u32, kernel_on_default_declared, promising<KERNEL_ON_DEFAULT>)
TRAITS(scan_exclusive_u32_kernel_on_default_declared, "default-stream")

INCLUSIVE(u64, twin_allocating, allocating<NONE>)
TRAITS(scan_inclusive_u64_twin_allocating, "survives-oom")
INCLUSIVE(u64, allocation_ignored, allocating<ALLOCATION_IGNORED>)
TRAITS(scan_inclusive_u64_allocation_ignored, "survives-oom")
INCLUSIVE(u64, leaks, allocating<LEAKS>)

INCLUSIVE(f32, twin_tuned, tuned<NONE>)
TRAITS(scan_inclusive_f32_twin_tuned, "deterministic")
INCLUSIVE(f32, tunes_itself, tuned<TUNES_ITSELF>)
TRAITS(scan_inclusive_f32_tunes_itself, "deterministic")
