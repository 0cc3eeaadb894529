// Tiles, and how they move. A block takes one tile, and each of its warps one contiguous strip of
// that tile. Global pointers need only their element's alignment, and no access leaves the array.
#pragma once

#include "block_scan.cuh"

namespace wck {

constexpr unsigned VECTOR_BYTES = 16;
constexpr unsigned LINE_BYTES = 128;

// N neighbouring elements that move in one instruction, or in as few as there can be.
template <class T, unsigned N = VECTOR_BYTES / sizeof(T)>
struct alignas(lesser<size_t>(N * sizeof(T), VECTOR_BYTES)) Pack {
  T item[N];
};

// A block of THREADS_ threads with PACKS_ vectors each, RESIDENT_ of which should fit on one SM.
template <unsigned THREADS_, unsigned PACKS_, unsigned RESIDENT_> struct Shape {
  static constexpr unsigned THREADS = THREADS_, PACKS = PACKS_, RESIDENT = RESIDENT_;
  static constexpr unsigned BYTES = THREADS * PACKS * VECTOR_BYTES;
};

template <class S, class T> __host__ __device__ constexpr unsigned tile_items() {
  return S::BYTES / unsigned(sizeof(T));
}

template <class S, class T> constexpr size_t tile_count(size_t n) {
  return n / tile_items<S, T>() + (n % tile_items<S, T>() != 0);
}

template <class T> struct Strip {
  size_t first;   // index in the array, at most n
  unsigned count; // elements that the array has for this strip, possibly none
  T *staged;      // the warp's own part of the block's S::BYTES of dynamic shared memory
};

// With any shift, so that the size of a call's scratch does not depend on its pointers.
template <class S, class T> constexpr size_t most_tiles(size_t n) {
  return tile_count<S, T>(n) + (n > tile_items<S, T>());
}

// How many elements into a line `pointer` is.
template <class T> __host__ __device__ inline unsigned line_offset(const T *pointer) {
  return unsigned(reinterpret_cast<uintptr_t>(pointer) % LINE_BYTES / sizeof(T));
}

// How many of the array's n elements come before an address that is a multiple of BYTES.
template <unsigned BYTES, class T>
__device__ inline unsigned unaligned_head(const T *array, size_t n) {
  return unsigned(lesser(n, (0 - reinterpret_cast<uintptr_t>(array)) % BYTES / sizeof(T)));
}

// The shift that makes the strips start at whole lines of `array`. A lone tile stays as it is.
template <class S, class T>
__host__ __device__ inline unsigned shift_for(const T *array, size_t n) {
  return n > tile_items<S, T>() ? line_offset(array) : 0;
}

// The first strip of all is `shift` elements short, and the others start that much earlier.
template <class S, class T>
__device__ inline Strip<T> warp_strip(unsigned tile, size_t n, unsigned shift = 0) {
  extern __shared__ uint4 tile_memory[];
  constexpr unsigned ITEMS = tile_items<S, T>() / (S::THREADS / WARP);
  const size_t start = size_t(tile) * tile_items<S, T>() + warp_id() * ITEMS;
  const size_t first = lesser(start == 0 ? 0 : start - shift, n);
  return {first, unsigned(lesser(start + ITEMS - shift, n) - first),
          reinterpret_cast<T *>(tile_memory) + warp_id() * ITEMS};
}

template <class P> __device__ inline bool is_aligned_for(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % alignof(P) == 0;
}

// The warp loads rows of 32 packs, one pack per lane. Elements from `count` on read as `padding`.
template <class T, unsigned N, unsigned ROWS>
__device__ inline void load_rows(Pack<T, N> (&rows)[ROWS], const T *from, unsigned count,
                                 T padding) {
  if (count >= ROWS * WARP * N && is_aligned_for<Pack<T, N>>(from)) {
    const Pack<T, N> *mine = reinterpret_cast<const Pack<T, N> *>(from) + lane_id();
#pragma unroll
    for (unsigned row = 0; row < ROWS; row++)
      rows[row] = mine[row * WARP];
    return;
  }
  const unsigned skipped = min(lane_id() * N, count), left = count - skipped;
  const T *mine = from + skipped;
#pragma unroll
  for (unsigned row = 0; row < ROWS; row++)
#pragma unroll
    for (unsigned i = 0; i < N; i++)
      rows[row].item[i] = row * WARP * N + i < left ? mine[row * WARP * N + i] : padding;
}

// The warp stores `count` staged elements, each instruction covering whole lines of `to`.
template <class T> __device__ inline void store_run(T *to, const T *staged, unsigned count) {
  unsigned i = lane_id() - line_offset(to);
  if (i < count) // wraps round for the lanes that fall before `to`
    to[i] = staged[i];
#pragma unroll 4
  for (i += WARP; i < count; i += WARP)
    to[i] = staged[i];
}

// Copies the warp's strip of `array` to shared memory, padded to its full length.
template <class S, class T>
__device__ inline void load_strip(const Strip<T> &strip, const T *array, T padding) {
  constexpr unsigned ITEMS = S::PACKS * VECTOR_BYTES / sizeof(T); // of one lane
  const T *const from = array + strip.first;
  if (strip.count == ITEMS * WARP && is_aligned_for<Pack<T>>(from)) {
    Pack<T> rows[S::PACKS];
#pragma unroll
    for (unsigned row = 0; row < S::PACKS; row++)
      rows[row] = reinterpret_cast<const Pack<T> *>(from)[row * WARP + lane_id()];
#pragma unroll
    for (unsigned row = 0; row < S::PACKS; row++)
      reinterpret_cast<Pack<T> *>(strip.staged)[row * WARP + lane_id()] = rows[row];
  } else {
    const int left = int(strip.count - lane_id());
    T items[ITEMS];
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++)
      items[i] = int(i * WARP) < left ? from[i * WARP + lane_id()] : padding;
#pragma unroll
    for (unsigned i = 0; i < ITEMS; i++)
      strip.staged[i * WARP + lane_id()] = items[i];
  }
  __syncwarp(); // a lane goes on to read what others staged
}

template <class S, class T> __device__ inline void store_strip(const Strip<T> &strip, T *array) {
  __syncwarp(); // a lane stores what others staged
  T *to = array + strip.first;
  if (strip.count * sizeof(T) < S::PACKS * WARP * VECTOR_BYTES || !is_aligned_for<Pack<T>>(to)) {
    store_run(to, strip.staged, strip.count);
    return;
  }
#pragma unroll
  for (unsigned row = 0; row < S::PACKS; row++)
    reinterpret_cast<Pack<T> *>(to)[row * WARP + lane_id()] =
        reinterpret_cast<const Pack<T> *>(strip.staged)[row * WARP + lane_id()];
}

} // namespace wck
