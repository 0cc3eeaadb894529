// Prefix sums in three phases: reduce each tile, scan the totals (by the same method), then scan
// each tile from its prefix. The input is read twice, but no block ever waits for another.
#include "../common/launch.cuh"
#include "scan_tile.cuh"

extern "C" const char wck_traits[] = "inplace graph reentrant any-scratch validates";

namespace {
using namespace wck;

#ifdef WCK_SMALL_TILES
using Tile = Shape<32, 1, 1>;
#else
using Tile = Shape<256, 7, 4>;
#endif

template <class Op>
__global__ void __launch_bounds__(Tile::THREADS, Tile::RESIDENT)
    reduce_tiles(ScanCall<Op> call, typename Op::Value *totals) {
  const ScanTile<Op, Tile> tile(call.in, call.n, blockIdx.x);
  if (threadIdx.x == 0)
    totals[blockIdx.x] = tile.total();
}

// A lone tile has no `prefixes`.
template <class Op>
__global__ void __launch_bounds__(Tile::THREADS, Tile::RESIDENT)
    scan_tiles(ScanCall<Op> call, const typename Op::Value *prefixes) {
  const ScanTile<Op, Tile> tile(call.in, call.n, blockIdx.x);
  tile.store(call.out, prefixes == nullptr ? call.init : prefixes[blockIdx.x], call.inclusive);
}

// Every level's totals, back to back.
template <class T> size_t count_totals(size_t n) {
  const size_t tiles = tile_count<Tile, T>(n);
  return tiles <= 1 ? 0 : tiles + count_totals<T>(tiles);
}

template <class Op, class T>
cudaError_t scan_level(ScanCall<Op> call, T *totals, cudaStream_t stream) {
  const size_t tiles = tile_count<Tile, T>(call.n);
  if (tiles == 1)
    return launch_tiles<Tile>(scan_tiles<Op>, 1, stream, call, static_cast<T *>(nullptr));
  WCK_TRY(launch_tiles<Tile>(reduce_tiles<Op>, tiles, stream, call, totals));
  WCK_TRY(scan_level<Op>({totals, totals, tiles, call.init, false}, totals + tiles, stream));
  return launch_tiles<Tile>(scan_tiles<Op>, tiles, stream, call, totals);
}

template <class Op>
cudaError_t scan(void *tmp, size_t *tmp_bytes, ScanCall<Op> call, cudaStream_t stream) {
  using T = typename Op::Value;
  Scratch scratch(tmp);
  T *totals = scratch.take<T>(count_totals<T>(call.n));
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || call.n == 0)
    return cudaSuccess;
  return scan_level(call, totals, stream);
}

} // namespace

#define WCK_SCAN_NAME(name) name##_rss
WCK_SCAN_ENTRIES
