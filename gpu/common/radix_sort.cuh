// A radix sort by a team of blocks, least significant digit first, in one launch.
//
// The list is cut into parts of whole tiles. For each digit, a block counts the digits of a part,
// tile by tile, and the counts tell where each tile's elements go. Then the tiles move there
// through shared memory, keeping the order of elements with the same digit. They are handed out in
// order, so that the short runs which neighbouring tiles write join up in the cache.
#pragma once

#include "radix_pass.cuh"
#include "team.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned PARTS_PER_GROUP = 2;
#else
constexpr unsigned PARTS_PER_GROUP = 16;
#endif
// So that a group of parts can count in 32 bits.
constexpr size_t MAX_PART_SIZE = (size_t(1) << 31) / PARTS_PER_GROUP;

// Sorts each of some rows. `Index` is an integer that can hold every index, or NoIndex.
template <class K, class Index> struct RadixSort {
  using Pass = RadixPass<K, Index>;
  static constexpr unsigned PASSES = (pieces(KEY_BITS<K>, RADIX_BITS) + 1) / 2 * 2;

  // The passes lead from `from` to `odd`, back and forth between that and `even`, and at last from
  // `odd` to `to`. So any of the lists but `odd` may be the same. Only `to` may have indices
  // of another type than Index.
  Rows<K> from, odd, even, to;
  size_t wanted; // the elements of a row that `to` gets
  Codec<K> codec;
  unsigned parts; // and blocks, of one row
  unsigned items; // of one thread

  TeamCounters *teams;
  uint32_t *group_counts; // [row][pass][group][digit]
  uint32_t *part_counts;  // [row][part][digit]
  uint64_t *part_starts;  // the same
  uint32_t *tile_starts;  // [row][tile][digit], from the start of the tile's part
  size_t most_tiles;      // of one row

  // For rows of at most `n`. The arrays that it takes must be zeroed if there are several parts.
  void take_zeroed(Scratch &scratch, Device device, size_t rows, size_t n) {
    const size_t multiprocessors = size_t(device.multiprocessors);
    const size_t filling = multiprocessors * Pass::RESIDENT / rows;
    items = RADIX_BATCH;
    while (items < Pass::MOST_ITEMS && items * RADIX < n &&
           rows * n > items * RADIX * multiprocessors)
      items += RADIX_BATCH;
    most_tiles = pieces(n, items * RADIX);
    parts = unsigned(greater(lesser(filling, most_tiles), pieces(n, MAX_PART_SIZE)));
    teams = parts > 1 ? scratch.take<TeamCounters>(rows) : nullptr;
    group_counts = scratch.take<uint32_t>(parts > 1 ? rows * PASSES * groups() * RADIX : 0);
  }
  void take_counts(Scratch &scratch, size_t rows) {
    part_counts = scratch.take<uint32_t>(rows * parts * RADIX);
    part_starts = scratch.take<uint64_t>(rows * parts * RADIX);
    tile_starts = scratch.take<uint32_t>(rows * most_tiles * RADIX);
  }

  __device__ Team team_of(size_t row) const { return Team(teams ? teams + row : nullptr, parts); }

  __device__ void run(Team &team, size_t row, size_t n) const {
    const unsigned tile_size = items * RADIX;
    const unsigned tiles = unsigned(pieces(n, tile_size)), each = (tiles - 1) / parts + 1;
    const unsigned used = (tiles - 1) / each + 1;
    uint32_t *const by_part = part_counts + row * parts * RADIX + threadIdx.x;
    uint64_t *const starts = part_starts + row * parts * RADIX + threadIdx.x;
    uint32_t *const by_tile = tile_starts + row * most_tiles * RADIX + threadIdx.x;
#pragma unroll 1
    for (unsigned pass = 0; pass < PASSES; pass++) {
      const bool last = pass == PASSES - 1;
      const List<K> source = (pass == 0 ? from : pass % 2 ? odd : even)[row];
      const List<K> target = (last ? to : pass % 2 ? even : odd)[row];
      const unsigned shift = lesser(pass * RADIX_BITS, KEY_BITS<K> - 1);
      const Pass move = {source, target, pass == 0, last, wanted, codec, shift, items};
      uint32_t *const by_group =
          parts > 1 ? group_counts + (row * PASSES + pass) * groups() * RADIX + threadIdx.x
                    : by_part;
      team.step(used, [&](unsigned part) {
        const size_t first = size_t(part) * each * tile_size;
        const uint32_t count = move.count(first, lesser(n, first + size_t(each) * tile_size),
                                          by_tile + size_t(part) * each * RADIX);
        by_part[part * RADIX] = count;
        if (parts > 1)
          atomicAdd(by_group + part / PARTS_PER_GROUP * RADIX, count);
      });
      if (each > 1)
        team.step(used, [&](unsigned part) {
          starts[part * RADIX] = first_place(by_group, by_part, part, used);
        });
      team.step(tiles, [&](unsigned tile) {
        const size_t first = size_t(tile) * tile_size;
        move.scatter(first, unsigned(lesser<size_t>(n - first, tile_size)),
                     each > 1 ? starts[tile / each * RADIX] + by_tile[size_t(tile) * RADIX]
                              : first_place(by_group, by_part, tile, used));
      });
    }
  }

private:
  __host__ __device__ size_t groups() const { return pieces(parts, PARTS_PER_GROUP); }

  // Where the part's first element with this thread's digit goes.
  __device__ static uint64_t first_place(const uint32_t *by_group, const uint32_t *by_part,
                                         unsigned part, unsigned used) {
    const unsigned own = part / PARTS_PER_GROUP;
    uint64_t earlier = 0, all = 0;
#pragma unroll
    for (unsigned i = 0; i < PARTS_PER_GROUP - 1; i++)
      earlier += i < part % PARTS_PER_GROUP ? by_part[(own * PARTS_PER_GROUP + i) * RADIX] : 0;
#pragma unroll 8
    for (unsigned group = 0; group < pieces(used, PARTS_PER_GROUP); group++) {
      const uint32_t count = by_group[group * RADIX];
      earlier += group < own ? count : 0;
      all += count;
    }
    return block_scan<Sum<uint64_t>, RADIX>(all).before + earlier;
  }
};

} // namespace wck
