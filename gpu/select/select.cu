// Stable selection in a single pass: each warp compacts its strip into shared memory, the block
// learns by decoupled look-back how many values earlier tiles kept, and each warp stores its run.
//
// A tile's output never lies past its input, and a tile publishes its count only once it has read
// all of that input. So the output may be the input.
//
// The variant `flags` of select_less stores a flag for each key, and then selects by those. It
// shows what flagged selection costs a caller who has yet to make the flags.
#include "../common/look_back.cuh"
#include "entries.cuh"

#include <type_traits>

extern "C" const char wck_traits[] = "inplace graph reentrant any-scratch validates";

namespace {
using namespace wck;

// A warp holds BATCH_ rows of its strip in registers at a time.
template <unsigned THREADS_, unsigned PACKS_, unsigned RESIDENT_, unsigned BATCH_>
struct SelectShape : Shape<THREADS_, PACKS_, RESIDENT_> {
  static_assert(PACKS_ % BATCH_ == 0, "a strip is whole batches");
  static constexpr unsigned BATCH = BATCH_;
};

// Large tiles hide the look-back best, once the input has enough of them to fill the chip.
#ifdef WCK_SMALL_TILES
using SmallTile = SelectShape<64, 1, 1, 1>;
using LargeTile = SelectShape<64, 4, 1, 2>;
constexpr size_t LARGE_FROM_BYTES = 8 << 10;
#else
using SmallTile = SelectShape<256, 8, 4, 4>;
using LargeTile = SelectShape<256, 16, 3, 8>;
constexpr size_t LARGE_FROM_BYTES = 16 << 20;
#endif

// A row keeps at most 128 values, so one 32-bit warp scan ranks four rows, a byte for each.
constexpr unsigned ROWS_PER_SCAN = 4;

// The warp appends the values whose bit is set in `chosen` to the `kept` that `staged` holds, and
// returns the new number. Bit row * N + i stands for the lane's rows[row].item[i].
template <class T, unsigned N, unsigned ROWS>
__device__ inline unsigned append_chosen(T *staged, unsigned kept, const Pack<T, N> (&rows)[ROWS],
                                         uint64_t chosen) {
#pragma unroll
  for (unsigned group = 0; group < ROWS; group += ROWS_PER_SCAN) {
    const unsigned bits = unsigned(chosen >> group * N);
    unsigned counts = 0;
#pragma unroll
    for (unsigned r = 0; r < ROWS_PER_SCAN; r++)
      counts |= unsigned(__popc(bits >> r * N & ((1u << N) - 1))) << 8 * r;
    const unsigned through = warp_inclusive_scan<Sum<unsigned>>(counts);
    const unsigned totals = __shfl_sync(ALL_LANES, through, WARP - 1);
#pragma unroll
    for (unsigned r = 0; r < ROWS_PER_SCAN && group + r < ROWS; r++) {
      T *to = staged + kept + ((through - counts) >> 8 * r & 0xff);
#pragma unroll
      for (unsigned i = 0; i < N; i++)
        if (bits >> (r * N + i) & 1)
          *to++ = rows[group + r].item[i];
      kept += totals >> 8 * r & 0xff;
    }
  }
  return kept;
}

template <class Test, class Key, unsigned N, unsigned ROWS>
__device__ inline uint64_t test_rows(const Pack<Key, N> (&rows)[ROWS], Test test) {
  static_assert(ROWS * N <= 64, "one bit for each of a lane's keys");
  uint64_t chosen = 0;
#pragma unroll
  for (unsigned row = 0; row < ROWS; row++)
#pragma unroll
    for (unsigned i = 0; i < N; i++)
      chosen |= uint64_t(test(rows[row].item[i])) << (row * N + i);
  return chosen;
}

// Stages the strip's selected values, in order, and returns their number.
template <class S, class Test, class T>
__device__ inline unsigned compact_strip(const SelectCall<Test, T> &call, const Strip<T> &strip) {
  using Key = typename Test::Key;
  constexpr unsigned N = VECTOR_BYTES / sizeof(T);
  unsigned kept = 0;
  for (unsigned done = 0; done < strip.count; done += S::BATCH * WARP * N) {
    Pack<Key, N> keys[S::BATCH];
    load_rows(keys, call.keys + strip.first + done, strip.count - done, call.test.rejected());
    if constexpr (std::is_same<Key, T>::value)
      if (call.keys == call.values) {
        kept = append_chosen(strip.staged, kept, keys, test_rows(keys, call.test));
        continue;
      }
    Pack<T, N> values[S::BATCH];
    load_rows(values, call.values + strip.first + done, strip.count - done, T(0));
    kept = append_chosen(strip.staged, kept, values, test_rows(keys, call.test));
  }
  return kept;
}

template <class Test, class T, class S>
__global__ void __launch_bounds__(S::THREADS, S::RESIDENT)
    select_tiles(SelectCall<Test, T> call, Chain chain) {
  const unsigned tile = claim_tile(chain);
  const Strip<T> strip = warp_strip<S, T>(tile, call.n, shift_for<S>(call.values, call.n));
  const unsigned kept = compact_strip<S>(call, strip);
  // Its barrier also ends the block's reading and staging.
  const Scanned<unsigned> warps = scan_warps<Sum<unsigned>, S::THREADS>(kept);

  const bool in_place = call.out == call.values || static_cast<const void *>(call.out) == call.keys;
  const uint64_t before = look_back<Sum<uint64_t>, uint64_t>(chain, tile, warps.total, 0, in_place);
  store_run(call.out + before + warps.before, strip.staged, kept);
  if (tile == gridDim.x - 1 && threadIdx.x == 0)
    *call.count = before + warps.total;
}

template <class S, class Test, class T>
cudaError_t compact_in_tiles(void *tmp, size_t *tmp_bytes, SelectCall<Test, T> call,
                             cudaStream_t stream) {
  Scratch scratch(tmp);
  const Chain chain = take_chain(scratch, most_tiles<S, T>(call.n));
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query())
    return cudaSuccess;
  const size_t tiles = tile_count<S, T>(call.n + shift_for<S>(call.values, call.n));
  // Even without input, some tile writes the count.
  return launch_chain<S>(select_tiles<Test, T, S>, greater<size_t>(tiles, 1), stream, call, chain);
}

template <class Test, class T>
cudaError_t compact(void *tmp, size_t *tmp_bytes, SelectCall<Test, T> call, cudaStream_t stream) {
  if (call.n >= LARGE_FROM_BYTES / sizeof(T)) {
    Device device;
    WCK_TRY(device.describe());
    // A second wave of blocks that is partly empty costs more than large tiles save.
    const size_t wave = size_t(device.multiprocessors) * LargeTile::RESIDENT;
    if (LargeTile::BYTES <= device.dynamic_shared_bytes() &&
        tile_count<LargeTile, T>(call.n) / wave != 1)
      return compact_in_tiles<LargeTile>(tmp, tmp_bytes, call, stream);
  }
  return compact_in_tiles<SmallTile>(tmp, tmp_bytes, call, stream);
}

constexpr unsigned FLAG_THREADS = 256, FLAGS_PER_THREAD = 4;

template <class T> __global__ void make_flags(SelectCall<Below<T>, T> call, int32_t *flags) {
  const size_t first = size_t(blockIdx.x) * FLAG_THREADS * FLAGS_PER_THREAD + threadIdx.x;
  bool below[FLAGS_PER_THREAD];
#pragma unroll
  for (unsigned i = 0; i < FLAGS_PER_THREAD; i++)
    below[i] = first + i * FLAG_THREADS < call.n && call.test(call.keys[first + i * FLAG_THREADS]);
#pragma unroll
  for (unsigned i = 0; i < FLAGS_PER_THREAD; i++)
    if (first + i * FLAG_THREADS < call.n)
      flags[first + i * FLAG_THREADS] = below[i];
}

template <class Bits, class T>
cudaError_t compact_by_flags(void *tmp, size_t *tmp_bytes, SelectCall<Below<T>, T> call,
                             cudaStream_t stream) {
  Scratch scratch(tmp);
  int32_t *flags = scratch.take<int32_t>(call.n);
  const SelectCall<Flagged, Bits> flagged = {flags,
                                             reinterpret_cast<const Bits *>(call.values),
                                             reinterpret_cast<Bits *>(call.out),
                                             call.count,
                                             call.n,
                                             {}};
  size_t bytes = 0;
  WCK_TRY(compact(nullptr, &bytes, flagged, stream));
  char *space = scratch.take<char>(bytes);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query())
    return cudaSuccess;
  const Grid grid = {call.n / (FLAG_THREADS * FLAGS_PER_THREAD) + 1, FLAG_THREADS};
  WCK_TRY(launch(make_flags<T>, grid, stream, call, flags));
  return compact(space, &bytes, flagged, stream);
}

} // namespace

#define WCK_SELECT_NAME(name) name
WCK_SELECT_ENTRIES

#define FLAGS_ENTRY(name, T, Bits)                                                                 \
  extern "C" cudaError_t wck_select_less_##name##_flags(                                           \
      void *tmp, size_t *tmp_bytes, const T *keys, const T *values, T *out, uint64_t *count,       \
      size_t n, T cut, cudaStream_t stream) {                                                      \
    return compact_by_flags<Bits, T>(tmp, tmp_bytes, {keys, values, out, count, n, {cut}},         \
                                     stream);                                                      \
  }
WCK_TYPES(FLAGS_ENTRY)
