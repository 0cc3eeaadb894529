// One tile of a scan, in the two steps between which a method finds the tile's prefix. The tile
// waits in shared memory, where each thread owns a run of S::PACKS neighbouring packs. A warp
// writes only the strip that it has read, so the output may be the input.
#pragma once

#include "../common/tile.cuh"
#include "entries.cuh"

namespace wck {

template <class Op, class S> class ScanTile {
  using T = typename Op::Value;
  static_assert(S::PACKS % 2 == 1, "runs of even length would collide on shared memory banks");

public:
  // Loads and reduces the tile. Holds a barrier.
  __device__ ScanTile(const T *in, size_t n, unsigned tile, unsigned shift = 0)
      : strip(warp_strip<S, T>(tile, n, shift)) {
    load_strip<S>(strip, in, Op::identity());
    T sum = Op::identity();
#pragma unroll
    for (unsigned p = 0; p < S::PACKS; p++) {
      const Pack<T> pack = run()[p];
#pragma unroll
      for (const T item : pack.item)
        sum = Op::combine(sum, item);
    }
    runs = block_scan<Op, S::THREADS>(sum);
  }

  __device__ T total() const { return runs.total; }

  __device__ void store(T *out, T prefix, bool inclusive) const {
    T sum = Op::combine(prefix, runs.before);
#pragma unroll
    for (unsigned p = 0; p < S::PACKS; p++) {
      Pack<T> pack = run()[p];
#pragma unroll
      for (T &item : pack.item) {
        const T next = Op::combine(sum, item);
        item = inclusive ? next : sum;
        sum = next;
      }
      run()[p] = pack;
    }
    store_strip<S>(strip, out);
  }

private:
  __device__ Pack<T> *run() const {
    return reinterpret_cast<Pack<T> *>(strip.staged) + lane_id() * S::PACKS;
  }

  Strip<T> strip;
  Scanned<T> runs;
};

} // namespace wck
