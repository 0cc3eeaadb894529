// The one read of a row that top-k usually needs. It lists the survivors, in no order: every
// element whose key is at most a bound, but only a limited number of ties with it if those may be
// many. If there are k or more survivors, they include a top k.
//
// Each warp takes tiles on its own, with no barrier, and loads the next while it tests the last.
#pragma once

#include "../common/list.cuh"
#include "global_keys.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned FILTER_ROWS = 2;
#else
constexpr unsigned FILTER_ROWS = 4;
#endif

// A bit for each element of the vector whose key is at most `bound`.
template <class K> __device__ inline unsigned reaching(uint4 vector, Codec<K> codec, K bound) {
  unsigned chosen = 0;
  if constexpr (sizeof(K) == 2) {
    // Both halves of a word are mirrored at once, and each is compared at the top of a word.
    const uint32_t words[] = {vector.x, vector.y, vector.z, vector.w};
    const uint32_t origin = uint32_t(codec.origin) << 16 | 0xffff;
    const uint32_t last = uint32_t(bound) << 16 | 0xffff;
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
      const uint32_t both = words[i] ^ (words[i] >> 15 & 0x10001) * codec.mirrored;
      if (origin - (both << 16) <= last)
        chosen |= 1u << 2 * i;
      if (origin - both <= last)
        chosen |= 2u << 2 * i;
    }
  } else {
    const Pack<K> pack = bit_cast<Pack<K>>(vector);
#pragma unroll
    for (unsigned i = 0; i < VECTOR_BYTES / sizeof(K); i++)
      if (codec.key(pack.item[i]) <= bound)
        chosen |= 1u << i;
  }
  return chosen;
}

// One lane adds for the warp. Returns the count before that.
template <class C> __device__ inline C add_for_warp(C *counter, unsigned count) {
  C before = 0;
  if (lane_id() == 0)
    before = atomicAdd(counter, C(count));
  return __shfl_sync(ALL_LANES, before, 0);
}

// Starts as zeros. Both counts go on past their limits.
template <class C> struct SurvivorCounts { C listed, ties; };

template <class K, class C> struct Bound {
  K key;
  C ties; // how many of them to keep; 0 for all
};

// A lane's share of a tile: one vector from each of its rows.
template <class K, class Size> struct FilterTile {
  static constexpr unsigned N = VECTOR_BYTES / sizeof(K);

  uint4 rows[FILTER_ROWS];
  Size first; // the index of item 0

  __device__ Size index(unsigned item) const { return first + (item / N * (WARP * N) + item % N); }

  // By a tree of selections, which keeps the tile in registers. A second read of the element would
  // queue up behind the next tile's loads.
  __device__ K operator[](unsigned item) const {
    const uint4 row = pick<0, FILTER_ROWS>(item / N);
    const bool upper = item & N / 2;
    const uint32_t low = upper ? row.z : row.x, high = upper ? row.w : row.y;
    if constexpr (sizeof(K) == 8)
      return uint64_t(high) << 32 | low;
    else
      return K((item & N / 4 ? high : low) >> (sizeof(K) == 2 ? item % 2 * 16 : 0));
  }

private:
  template <unsigned FIRST, unsigned COUNT> __device__ uint4 pick(unsigned row) const {
    if constexpr (COUNT == 1)
      return rows[FIRST];
    else {
      const uint4 a = pick<FIRST, COUNT / 2>(row), b = pick<FIRST + COUNT / 2, COUNT / 2>(row);
      const bool second = row & COUNT / 2;
      return {second ? b.x : a.x, second ? b.y : a.y, second ? b.z : a.z, second ? b.w : a.w};
    }
  }
};

// One warp's share of a row. The constructor starts the first loads, before the bound is known.
// `Size` can hold the length of the row.
template <class K, class Size> class Filter {
  using Tile = FilterTile<K, Size>;
  static constexpr unsigned N = Tile::N, TILE = FILTER_ROWS * WARP; // in vectors

public:
  __device__ Filter(Input<K> input, unsigned warp, unsigned warps)
      : row(input), step(warps * TILE), at(warp * TILE + lane_id()) {
    head = unaligned_head<VECTOR_BYTES>(row.bits, row.n);
    vectors = Size(row.n - head) / N;
    if (warp == warps - 1 && vectors * N < row.n)
      load_ends();
    else
      load_tile();
  }

  // The whole warp calls reserve(count) for a list of that many slots. One that is false says that
  // the survivors have overflowed, which ends the work.
  template <class C, class Reserve>
  __device__ void run(Bound<K, C> bound, C *ties, Reserve reserve) {
    while_tiles([&](const Tile &tile, unsigned items) {
      unsigned chosen = reaching_in(tile, bound.key) & items;
      bool goes_on = true;
      if (bound.ties > 0 && !limit_ties(tile, chosen, bound, ties)) {
        goes_on = bound.key != 0;
        bound = {K(bound.key - 1), 0};
      }
      return keep(tile, chosen, reserve) && goes_on;
    });
  }

  // Makes two lists instead: of the keys before `range`, and of those within it.
  template <class Before, class Within>
  __device__ void separate(KeyRange<K> range, Before reserve_before, Within reserve_within) {
    while_tiles([&](const Tile &tile, unsigned items) {
      const unsigned before = range.least > 0 ? reaching_in(tile, K(range.least - 1)) & items : 0;
      const unsigned within = reaching_in(tile, range.most) & items & ~before;
      keep(tile, before, reserve_before);
      keep(tile, within, reserve_within);
      return true;
    });
  }

private:
  // Calls visit(tile, a bit for each of its items that is in the row) while that returns true.
  template <class Visit> __device__ void while_tiles(Visit visit) {
    for (bool goes_on = true; goes_on && __any_sync(ALL_LANES, present != 0);) {
      const Tile tile = next;
      const unsigned items = present;
      load_tile();
      goes_on = visit(tile, items);
    }
  }

  __device__ unsigned reaching_in(const Tile &tile, K bound) const {
    unsigned chosen = 0;
#pragma unroll
    for (unsigned i = 0; i < FILTER_ROWS; i++)
      chosen |= reaching(tile.rows[i], row.codec, bound) << i * N;
    return chosen;
  }

  __device__ void load_tile() {
    const uint4 *const mine = reinterpret_cast<const uint4 *>(row.bits + head) + at;
    const unsigned left = at < vectors ? unsigned(lesser<Size>(vectors - at, TILE)) : 0;
#pragma unroll
    for (unsigned i = 0; i < FILTER_ROWS; i++)
      if (i * WARP < left)
        next.rows[i] = mine[i * WARP];
    present = unsigned((uint64_t(1) << (left + WARP - 1) / WARP * N) - 1);
    next.first = head + at * N;
    at += step;
  }

  // The elements before the first whole vector and after the last, one for each lane.
  __device__ void load_ends() {
    next.first = lane_id() < head ? lane_id() : lane_id() + vectors * N;
    present = lane_id() < row.n - vectors * N;
    const uint64_t bits = present ? row.bits[next.first] : 0;
    next.rows[0] = {uint32_t(bits), uint32_t(bits >> 32), 0, 0};
  }

  __device__ static unsigned lowest(unsigned bits) { return unsigned(__ffs(int(bits))) - 1; }

  // Drops the ties that are too many from `chosen`. False if there were any.
  template <class C>
  __device__ bool limit_ties(const Tile &tile, unsigned &chosen, Bound<K, C> bound, C *ties) const {
    unsigned tied = 0;
    const auto test = [&](unsigned item) {
      if (tile[item] == row.codec.bits(bound.key))
        tied |= 1u << item;
    };
    if (__any_sync(ALL_LANES, __popc(chosen) > 2)) { // testing all is then quicker
#pragma unroll
      for (unsigned item = 0; item < FILTER_ROWS * N; item++)
        test(item);
      tied &= chosen;
    } else
      for (unsigned left = chosen; left != 0; left &= left - 1)
        test(lowest(left));
    const unsigned count = warp_sum(unsigned(__popc(tied)));
    const C open = count == 0 ? 0 : bound.ties - lesser(add_for_warp(ties, count), bound.ties);
    if (count <= open)
      return true;
    chosen &= ~tied | first_bits(tied, unsigned(open));
    return false;
  }

  // False if the list has overflowed.
  template <class Reserve>
  __device__ static bool keep(const Tile &tile, unsigned chosen, Reserve reserve) {
    const unsigned count = warp_sum(unsigned(__popc(chosen)));
    if (count == 0)
      return true;
    const auto to = reserve(count);
    if (!to)
      return false;
    for (unsigned done = 0; done < count; chosen &= chosen - 1) {
      const unsigned lanes = __ballot_sync(ALL_LANES, chosen != 0);
      if (chosen != 0)
        to.set(done + rank_among(lanes), tile[lowest(chosen)], tile.index(lowest(chosen)));
      done += unsigned(__popc(lanes));
    }
    return true;
  }

  // This lane's share of the first `count` set bits of the whole warp.
  __device__ static unsigned first_bits(unsigned bits, unsigned count) {
    const unsigned own = unsigned(__popc(bits));
    unsigned rest = bits;
    for (unsigned i = warp_inclusive_scan<Sum<unsigned>>(own) - own; rest != 0 && i < count; i++)
      rest &= rest - 1;
    return bits & ~rest;
  }

  const Input<K> row;
  const unsigned step;
  Size at, vectors; // the lane's first vector that is yet to be loaded, and the row's whole ones
  unsigned head;    // elements before those
  Tile next = {};
  unsigned present; // a bit for each of its items that is in the row
};

} // namespace wck
