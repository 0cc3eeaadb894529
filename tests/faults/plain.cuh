// What the planted faults share: entry point macros, and a plain, correct scan and select in three
// phases. One warp takes a tile, and each of its lanes a run of `items` neighbouring elements.
//
// Each file switches its faults on by a template argument. With NONE, the same code is the correct
// twin. A variant ending in `_declared` is a faulty one whose trait puts the fault out of scope.
#pragma once

#include <cmath>
#include <cstdint>
#include <cuda_runtime.h>

using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;
using u64 = uint64_t;
using f32 = float;
using f64 = double;
using affine = uint64_t;

template <class T> struct Scan {
  void *tmp;
  size_t *tmp_bytes;
  const T *in;
  T *out;
  size_t n;
  T init;
  bool inclusive;
  cudaStream_t stream;
};

template <class Key, class T = Key> struct Select {
  void *tmp;
  size_t *tmp_bytes;
  const Key *keys;
  const T *values;
  T *out;
  u64 *count;
  size_t n;
  Key cut;
  cudaStream_t stream;
};

// The last argument is the function that takes the call.
#define EXCLUSIVE(T, variant, ...)                                                                 \
  extern "C" cudaError_t wck_scan_exclusive_##T##_##variant(                                       \
      void *tmp, size_t *tmp_bytes, const T *in, T *out, size_t n, T init, cudaStream_t stream) {  \
    return __VA_ARGS__(Scan<T>{tmp, tmp_bytes, in, out, n, init, false, stream});                  \
  }
#define INCLUSIVE(T, variant, ...)                                                                 \
  extern "C" cudaError_t wck_scan_inclusive_##T##_##variant(                                       \
      void *tmp, size_t *tmp_bytes, const T *in, T *out, size_t n, cudaStream_t stream) {          \
    return __VA_ARGS__(Scan<T>{tmp, tmp_bytes, in, out, n, 0, true, stream});                      \
  }
#define LESS(T, variant, ...)                                                                      \
  extern "C" cudaError_t wck_select_less_##T##_##variant(                                          \
      void *tmp, size_t *tmp_bytes, const T *keys, const T *values, T *out, u64 *count, size_t n,  \
      T cut, cudaStream_t stream) {                                                                \
    return __VA_ARGS__(Select<T>{tmp, tmp_bytes, keys, values, out, count, n, cut, stream});       \
  }
#define FLAGGED(T, variant, ...)                                                                   \
  extern "C" cudaError_t wck_select_flagged_##T##_##variant(                                       \
      void *tmp, size_t *tmp_bytes, const i32 *flags, const T *values, T *out, u64 *count,         \
      size_t n, cudaStream_t stream) {                                                             \
    return __VA_ARGS__(Select<i32, T>{tmp, tmp_bytes, flags, values, out, count, n, 0, stream});   \
  }
#define TRAITS(entry, text) extern "C" const char wck_traits_##entry[] = text;

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const cudaError_t try_error = (call);                                                          \
    if (try_error != cudaSuccess)                                                                  \
      return try_error;                                                                            \
  } while (0)

// Answers the size query and returns, if that is what `call` is.
#define ANSWER_QUERY(call, bytes)                                                                  \
  do {                                                                                             \
    if ((call).tmp == nullptr) {                                                                   \
      *(call).tmp_bytes = (bytes);                                                                 \
      return cudaSuccess;                                                                          \
    }                                                                                              \
  } while (0)

constexpr unsigned WARP = 32, ALL_LANES = 0xffffffff;
constexpr unsigned RUN = 12; // elements a lane, where a file has no reason to choose
constexpr unsigned RUN_TILE = WARP * RUN;

template <class T> struct Add {
  using Value = T;
  __device__ static T identity() { return 0; }
  __device__ static T apply(T earlier, T later) { return earlier + later; }
};

struct Compose {
  using Value = affine;
  __device__ static affine identity() { return affine(1) << 32; }
  __device__ static affine apply(affine earlier, affine later) {
    const u32 a = u32(later >> 32);
    return affine(a * u32(earlier >> 32)) << 32 | (a * u32(earlier) + u32(later));
  }
};

// Sources give element i of what is to be summed or stored. A test is a source of 0 and 1.
template <class T> struct Array {
  const T *data;
  __device__ T operator()(size_t i) const { return data[i]; }
};

template <class T> struct Below {
  const T *keys;
  T cut;
  __device__ bool operator()(size_t i) const { return keys[i] < cut; }
};

struct NonZero {
  const i32 *flags;
  __device__ bool operator()(size_t i) const { return flags[i] != 0; }
};

inline size_t tiles_of(size_t n, size_t tile) { return (n + tile - 1) / tile; }

// Scratch for an offset a tile, and the grand total after them.
template <class T> size_t offset_bytes(size_t n, size_t tile = RUN_TILE) {
  return (tiles_of(n, tile) + 1) * sizeof(T);
}

__device__ inline size_t global_thread() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }

struct Run {
  size_t begin, end;
};

__device__ inline Run run_of(size_t thread, size_t items, size_t n) {
  const size_t begin = thread * items;
  return {begin, begin + items < n ? begin + items : n};
}

template <class Op, class Source> __device__ typename Op::Value sum_run(Source source, Run run) {
  typename Op::Value sum = Op::identity();
  for (size_t i = run.begin; i < run.end; i++)
    sum = Op::apply(sum, source(i));
  return sum;
}

template <class Op, class T> __device__ T warp_inclusive(T value) {
  for (unsigned distance = 1; distance < WARP; distance *= 2) {
    const T earlier = __shfl_up_sync(ALL_LANES, value, distance);
    if (threadIdx.x % WARP >= distance)
      value = Op::apply(earlier, value);
  }
  return value;
}

template <class Op, class T> __device__ T warp_exclusive(T value) {
  const T before = __shfl_up_sync(ALL_LANES, warp_inclusive<Op>(value), 1);
  return threadIdx.x % WARP == 0 ? Op::identity() : before;
}

// Writes the run's prefix sums, starting from `sum`, and returns the sum after them.
template <class Op, class Source, class T>
__device__ T scan_run(Source source, T *out, Run run, T sum, bool inclusive) {
  for (size_t i = run.begin; i < run.end; i++) {
    const T next = Op::apply(sum, source(i));
    out[i] = inclusive ? next : sum;
    sum = next;
  }
  return sum;
}

template <class Op, class Source, class T>
__global__ void sum_tiles(Source source, size_t n, size_t items, T *totals) {
  const T sum = warp_inclusive<Op>(sum_run<Op>(source, run_of(global_thread(), items, n)));
  if (threadIdx.x == WARP - 1)
    totals[blockIdx.x] = sum;
}

// One warp turns totals into offsets, and appends the grand total.
template <class Op, class T> __global__ void scan_totals(T *totals, size_t tiles, T init) {
  const Run run = run_of(threadIdx.x, (tiles + WARP - 1) / WARP, tiles);
  const T before = Op::apply(init, warp_exclusive<Op>(sum_run<Op>(Array<T>{totals}, run)));
  const T after = scan_run<Op>(Array<T>{totals}, totals, run, before, false);
  if (threadIdx.x == WARP - 1)
    totals[tiles] = after;
}

template <class Op, class Source, class T>
__global__ void scan_tiles(Source source, T *out, size_t n, size_t items, const T *offsets,
                           bool inclusive) {
  const Run run = run_of(global_thread(), items, n);
  const T before = warp_exclusive<Op>(sum_run<Op>(source, run));
  scan_run<Op>(source, out, run, Op::apply(offsets[blockIdx.x], before), inclusive);
}

template <class Test, class Source, class T>
__global__ void scatter_tiles(Test test, Source values, T *out, size_t n, const u64 *offsets) {
  const Run run = run_of(global_thread(), RUN, n);
  u64 place = offsets[blockIdx.x] + warp_exclusive<Add<u64>>(sum_run<Add<u64>>(test, run));
  for (size_t i = run.begin; i < run.end; i++)
    if (test(i))
      out[place++] = values(i);
}

template <class T> __global__ void copy_one(T *to, const T *from) { *to = *from; }
template <class T> __global__ void set_one(T *to, T value) { *to = value; }

// The first two phases.
template <class Op, class Source, class T>
cudaError_t find_offsets(Source source, size_t n, size_t items, T init, T *offsets,
                         cudaStream_t stream) {
  const size_t tiles = tiles_of(n, WARP * items);
  if (tiles > 0)
    sum_tiles<Op><<<unsigned(tiles), WARP, 0, stream>>>(source, n, items, offsets);
  scan_totals<Op><<<1, WARP, 0, stream>>>(offsets, tiles, init);
  return cudaGetLastError();
}

// The third phase of a scan.
template <class Source, class T>
cudaError_t finish_scan(const Scan<T> &call, Source source, const T *offsets, size_t items = RUN) {
  if (call.n > 0)
    scan_tiles<Add<T>><<<unsigned(tiles_of(call.n, WARP * items)), WARP, 0, call.stream>>>(
        source, call.out, call.n, items, offsets, call.inclusive);
  return cudaGetLastError();
}

template <class Source, class T>
cudaError_t plain_scan(const Scan<T> &call, Source source, T *offsets, size_t items = RUN) {
  TRY(find_offsets<Add<T>>(source, call.n, items, call.init, offsets, call.stream));
  return finish_scan(call, source, offsets, items);
}

// All of a select but its count, which ends up in offsets[tiles]. The offsets start `call.tmp`.
template <class Key, class T, class Test, class Source>
cudaError_t plain_scatter(const Select<Key, T> &call, Test test, Source values) {
  u64 *offsets = static_cast<u64 *>(call.tmp);
  TRY(find_offsets<Add<u64>>(test, call.n, RUN, u64(0), offsets, call.stream));
  if (call.n > 0)
    scatter_tiles<<<unsigned(tiles_of(call.n, RUN_TILE)), WARP, 0, call.stream>>>(
        test, values, call.out, call.n, offsets);
  return cudaGetLastError();
}

template <class Key, class T, class Test, class Source>
cudaError_t plain_select(const Select<Key, T> &call, Test test, Source values) {
  ANSWER_QUERY(call, offset_bytes<u64>(call.n));
  TRY(plain_scatter(call, test, values));
  const u64 *total = static_cast<u64 *>(call.tmp) + tiles_of(call.n, RUN_TILE);
  copy_one<<<1, 1, 0, call.stream>>>(call.count, total);
  return cudaGetLastError();
}
