// Prefix sums in a single pass: each block reduces a tile, learns its prefix by decoupled
// look-back, and scans the tile from there. Every element is read once and written once.
#include "../common/look_back.cuh"
#include "scan_tile.cuh"

extern "C" const char wck_traits[] = "inplace graph reentrant any-scratch validates";

namespace {
using namespace wck;

// Large tiles hide the look-back best, once the input has enough of them to fill the chip.
#ifdef WCK_SMALL_TILES
using SmallTile = Shape<64, 1, 1>;
using MediumTile = Shape<32, 3, 1>;
using LargeTile = Shape<64, 3, 1>;
constexpr size_t MEDIUM_FROM_BYTES = 4 << 10, LARGE_FROM_BYTES = 8 << 10;
#else
using SmallTile = Shape<128, 7, 8>;
using MediumTile = Shape<256, 9, 4>;
using LargeTile = Shape<256, 15, 3>;
constexpr size_t MEDIUM_FROM_BYTES = 7 << 20, LARGE_FROM_BYTES = 128 << 20;
#endif

static_assert(LargeTile::BYTES + STATIC_SHARED_BYTES <= 64 << 10, "a T4 has room for the tile");

// The strips are aligned to the output, since an unaligned store costs far more than a load.
template <class Op, class S>
__global__ void __launch_bounds__(S::THREADS, S::RESIDENT)
    scan_tiles(ScanCall<Op> call, Chain chain) {
  prefetch_tile<S>(call.in, call.n);
  const unsigned index = claim_tile(chain);
  const ScanTile<Op, S> tile(call.in, call.n, index, shift_for<S>(call.out, call.n));
  tile.store(call.out, look_back<Op>(chain, index, tile.total(), call.init, false), call.inclusive);
}

template <class Op, class S>
cudaError_t scan_in_tiles(void *tmp, size_t *tmp_bytes, ScanCall<Op> call, cudaStream_t stream) {
  using T = typename Op::Value;
  Scratch scratch(tmp);
  const Chain chain = take_chain(scratch, most_tiles<S, T>(call.n));
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || call.n == 0)
    return cudaSuccess;
  const size_t tiles = tile_count<S, T>(call.n + shift_for<S>(call.out, call.n));
  return launch_chain<S>(scan_tiles<Op, S>, tiles, stream, call, chain);
}

template <class Op>
cudaError_t scan(void *tmp, size_t *tmp_bytes, ScanCall<Op> call, cudaStream_t stream) {
  constexpr size_t SIZE = sizeof(typename Op::Value);
  // A lone tile saves a launch.
  const bool is_one_medium = call.n > SmallTile::BYTES / SIZE && call.n <= MediumTile::BYTES / SIZE;
  if (call.n < MEDIUM_FROM_BYTES / SIZE && !is_one_medium)
    return scan_in_tiles<Op, SmallTile>(tmp, tmp_bytes, call, stream);
  return call.n < LARGE_FROM_BYTES / SIZE
             ? scan_in_tiles<Op, MediumTile>(tmp, tmp_bytes, call, stream)
             : scan_in_tiles<Op, LargeTile>(tmp, tmp_bytes, call, stream);
}

} // namespace

#define WCK_SCAN_NAME(name) name
WCK_SCAN_ENTRIES
