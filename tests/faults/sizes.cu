// Faults that depend on sizes and counts, on the identity and on the order of operands.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  CARRY_DROPS_LAST,
  FULL_LAST_TILE,
  LARGE_PATH,
  THIRD_LEVEL,
  INT_QUERY,
  NARROW_INDEX,
  EMPTY_GRID,
  INIT_IGNORED,
  INIT_PER_BLOCK,
  FIRST_AS_INIT,
  SWAPPED_PREFIX,
  SPILL_LOSES_ONE,
  EMPTY_SKIPS_COUNT,
  NONE_COUNTS_ONE,
  BYTE_COUNT,
  BLOCK_TOO_LARGE,
};

// A scan in as many levels as it takes.

constexpr size_t LARGE_ABOVE = 50000;

template <Fault F, unsigned ITEMS> __device__ Run my_run(size_t n) {
  if (F == NARROW_INDEX)
    return run_of((blockIdx.x * WARP * ITEMS) / ITEMS + threadIdx.x, ITEMS, n);
  return run_of(global_thread(), ITEMS, n);
}

template <Fault F, class Op, unsigned ITEMS, class T>
__global__ void reduce_level(const T *in, size_t n, T *totals) {
  Run run = my_run<F, ITEMS>(n);
  if (F == CARRY_DROPS_LAST && threadIdx.x == WARP - 1 && run.end == run.begin + ITEMS)
    run.end--;
  const T sum = warp_inclusive<Op>(sum_run<Op>(Array<T>{in}, run));
  if (threadIdx.x == WARP - 1)
    totals[blockIdx.x] = sum;
}

template <Fault F, class Op, unsigned ITEMS, class T>
__global__ void scan_level(const T *in, T *out, size_t n, const T *prefixes, T init,
                           bool inclusive) {
  constexpr unsigned TILE = WARP * ITEMS;
  const Run run = my_run<F, ITEMS>(n);
  const size_t in_last_tile = F == FULL_LAST_TILE ? n % TILE : (n - 1) % TILE + 1;
  const size_t valid = blockIdx.x == gridDim.x - 1 ? in_last_tile : TILE;
  const T sum = threadIdx.x * ITEMS < valid ? sum_run<Op>(Array<T>{in}, run) : Op::identity();
  const T before = warp_exclusive<Op>(sum);

  T prefix = prefixes == nullptr ? init : prefixes[blockIdx.x];
  if (F == INIT_PER_BLOCK && blockIdx.x > 0)
    prefix = Op::apply(init, prefix);
  prefix = F == SWAPPED_PREFIX ? Op::apply(before, prefix) : Op::apply(prefix, before);
  if (F == FIRST_AS_INIT && run.begin == 0)
    prefix = Op::apply(prefix, in[0]);
  scan_run<Op>(Array<T>{in}, out, run, prefix, inclusive);
}

template <Fault F, class Op, unsigned ITEMS, class T>
void scan_levels(const Scan<T> &call, T *totals, unsigned level) {
  const unsigned tiles = unsigned(tiles_of(call.n, WARP * ITEMS));
  const T *prefixes = nullptr;
  if (tiles > 1 && !(F == THIRD_LEVEL && level == 2)) {
    reduce_level<F, Op, ITEMS><<<tiles, WARP, 0, call.stream>>>(call.in, call.n, totals);
    const Scan<T> above = {nullptr, nullptr,   totals,          totals,
                           tiles,   call.init, F == LARGE_PATH, call.stream};
    scan_levels<F == THIRD_LEVEL ? F : NONE, Op, ITEMS>(above, totals + tiles, level + 1);
    prefixes = totals;
  }
  scan_level<F, Op, ITEMS><<<tiles, WARP, 0, call.stream>>>(call.in, call.out, call.n, prefixes,
                                                            call.init, call.inclusive);
}

// All levels together have under twice the first one's totals.
template <Fault F, unsigned ITEMS, class Op, class T> cudaError_t levels(Scan<T> call) {
  const size_t n = F == INT_QUERY ? size_t(int(call.n)) : call.n;
  ANSWER_QUERY(call, 2 * tiles_of(n, WARP * ITEMS) * sizeof(T));
  if (call.n == 0 && F != EMPTY_GRID)
    return cudaSuccess;
  if (F == INIT_IGNORED)
    call.init = 0;
  scan_levels<F, Op, ITEMS>(call, static_cast<T *>(call.tmp), 1);
  return cudaGetLastError();
}

template <Fault F> cudaError_t two_paths(Scan<u32> call) {
  return call.n > LARGE_ABOVE ? levels<F, 32, Add<u32>>(call) : levels<NONE, 8, Add<u32>>(call);
}

// A scan that gives a short input to one block, a thread an element.

__global__ void scan_one_block(const u32 *in, u32 *out, size_t n, u32 sum) {
  __shared__ u32 warp_sums[WARP];
  const u32 value = threadIdx.x < n ? in[threadIdx.x] : 0;
  const u32 through = warp_inclusive<Add<u32>>(value);
  if (threadIdx.x % WARP == WARP - 1)
    warp_sums[threadIdx.x / WARP] = through;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
    sum += warp_sums[warp];
  if (threadIdx.x < n)
    out[threadIdx.x] = sum + through - value;
}

template <Fault F> cudaError_t one_block(Scan<u32> call) {
  if (call.tmp == nullptr || call.n == 0 || call.n > (F == BLOCK_TOO_LARGE ? 2048 : 1024))
    return levels<NONE, 8, Add<u32>>(call);
  const unsigned threads = unsigned(tiles_of(call.n, WARP)) * WARP;
  scan_one_block<<<1, threads, 0, call.stream>>>(call.in, call.out, call.n, call.init);
  return cudaGetLastError();
}

// A select that stages a tile's first values in shared memory, and stores the rest directly.

constexpr unsigned SELECT_ITEMS = 8, SELECT_TILE = WARP * SELECT_ITEMS, STAGED = 128;

template <Fault F, class Test> __global__ void count_tiles(Test test, size_t n, u64 *counts) {
  const Run run = run_of(global_thread(), SELECT_ITEMS, n);
  const u32 count = warp_inclusive<Add<u32>>(sum_run<Add<u32>>(test, run));
  if (threadIdx.x == WARP - 1)
    counts[blockIdx.x] = F == BYTE_COUNT ? uint8_t(count) : count;
}

template <Fault F, class Test, class T>
__global__ void stage_and_store(Test test, const T *values, T *out, size_t n, const u64 *offsets) {
  __shared__ T staged[STAGED];
  const Run run = run_of(global_thread(), SELECT_ITEMS, n);
  T *to = out + offsets[blockIdx.x];
  u32 rank = warp_exclusive<Add<u32>>(sum_run<Add<u32>>(test, run));
  for (size_t i = run.begin; i < run.end; i++)
    if (test(i)) {
      if (rank < STAGED)
        staged[rank] = values[i];
      else if (F != SPILL_LOSES_ONE || rank > STAGED)
        to[rank] = values[i];
      rank++;
    }
  __syncthreads();
  const u64 count = offsets[blockIdx.x + 1] - offsets[blockIdx.x];
  for (unsigned i = threadIdx.x; i < count && i < STAGED; i += WARP)
    to[i] = staged[i];
}

template <Fault F> __global__ void store_count(u64 *count, const u64 *total, size_t n) {
  const u64 last_place = *total > 0 ? *total - 1 : 0;
  *count = F == NONE_COUNTS_ONE && n > 0 ? last_place + 1 : *total;
}

template <Fault F, class Key, class T, class Test>
cudaError_t staged_select(const Select<Key, T> &call, Test test) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n, SELECT_TILE));
  if (F == EMPTY_SKIPS_COUNT && call.n == 0)
    return cudaSuccess;
  const unsigned tiles = unsigned(tiles_of(call.n, SELECT_TILE));
  u64 *offsets = static_cast<u64 *>(call.tmp);
  if (tiles > 0)
    count_tiles<F><<<tiles, WARP, 0, call.stream>>>(test, call.n, offsets);
  scan_totals<Add<u64>><<<1, WARP, 0, call.stream>>>(offsets, tiles, u64(0));
  if (tiles > 0)
    stage_and_store<F>
        <<<tiles, WARP, 0, call.stream>>>(test, call.values, call.out, call.n, offsets);
  store_count<F><<<1, 1, 0, call.stream>>>(call.count, offsets + tiles, call.n);
  return cudaGetLastError();
}

template <Fault F> cudaError_t less(Select<i32> call) {
  return staged_select<F>(call, Below<i32>{call.keys, call.cut});
}

template <Fault F> cudaError_t flagged(Select<i32, u64> call) {
  return staged_select<F>(call, NonZero{call.keys});
}

} // namespace

EXCLUSIVE(u32, twin_levels, levels<NONE, 5, Add<u32>>)
EXCLUSIVE(u32, carry_drops_last, levels<CARRY_DROPS_LAST, 5, Add<u32>>)
EXCLUSIVE(u32, third_level, levels<THIRD_LEVEL, 5, Add<u32>>)
EXCLUSIVE(u32, init_ignored, levels<INIT_IGNORED, 5, Add<u32>>)
EXCLUSIVE(u32, init_per_block, levels<INIT_PER_BLOCK, 5, Add<u32>>)
EXCLUSIVE(u32, first_as_init, levels<FIRST_AS_INIT, 5, Add<u32>>)
EXCLUSIVE(u32, empty_grid, levels<EMPTY_GRID, 5, Add<u32>>)
EXCLUSIVE(u32, empty_grid_declared, levels<EMPTY_GRID, 5, Add<u32>>)
TRAITS(scan_exclusive_u32_empty_grid_declared, "min-n=1")

INCLUSIVE(i64, twin_levels, levels<NONE, 12, Add<i64>>)
INCLUSIVE(i64, carry_drops_last, levels<CARRY_DROPS_LAST, 12, Add<i64>>)
INCLUSIVE(i64, full_last_tile, levels<FULL_LAST_TILE, 12, Add<i64>>)

INCLUSIVE(u32, twin_wide_tiles, levels<NONE, 64, Add<u32>>)
INCLUSIVE(u32, carry_drops_last, levels<CARRY_DROPS_LAST, 64, Add<u32>>)
INCLUSIVE(u32, full_last_tile, levels<FULL_LAST_TILE, 64, Add<u32>>)
INCLUSIVE(u32, int_query, levels<INT_QUERY, 64, Add<u32>>)
INCLUSIVE(u32, narrow_index, levels<NARROW_INDEX, 64, Add<u32>>)

EXCLUSIVE(affine, twin_levels, levels<NONE, 7, Compose>)
EXCLUSIVE(affine, swapped_prefix, levels<SWAPPED_PREFIX, 7, Compose>)

EXCLUSIVE(u32, twin_two_paths, two_paths<NONE>)
EXCLUSIVE(u32, large_path, two_paths<LARGE_PATH>)

EXCLUSIVE(u32, twin_one_block, one_block<NONE>)
EXCLUSIVE(u32, block_too_large, one_block<BLOCK_TOO_LARGE>)
EXCLUSIVE(u32, block_too_large_declared, one_block<BLOCK_TOO_LARGE>)
TRAITS(scan_exclusive_u32_block_too_large_declared, "max-n=1024")

LESS(i32, twin_staged, less<NONE>)
LESS(i32, spill_loses_one, less<SPILL_LOSES_ONE>)
LESS(i32, none_counts_one, less<NONE_COUNTS_ONE>)
FLAGGED(u64, twin_staged, flagged<NONE>)
FLAGGED(u64, empty_skips_count, flagged<EMPTY_SKIPS_COUNT>)
FLAGGED(u64, byte_count, flagged<BYTE_COUNT>)
