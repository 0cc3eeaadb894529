// How many levels a new node gets. This decides speed alone.
#pragma once

#include "search.cuh"

namespace wck::set {

__device__ inline unsigned height_from_zeros(const List &list, uint32_t bits) {
  return min(list.levels, 1 + unsigned(__ffs(int(bits | 1u << 31)) - 1) / PROMOTION_BITS);
}

__device__ inline bool is_crowded(const Search<true> &search) {
  const List &list = search.list;
  Link *tower = list.head(search.bucket, 1);
  for (unsigned count = 0; count < CROWD; count++) {
    const Link next = read<true>(tower + 1) & ~MARK;
    if (next == END)
      return false;
    tower = list.tower(next);
  }
  return true;
}

// In a balanced list each rank belongs to one key.
__device__ inline bool is_rank_taken(const Search<true> &search, uint32_t rank) {
  const List &list = search.list;
  const auto has_rank = [&](Link *tower) {
    return list.guide.rank(read<true>(List::key_in(tower))) == rank;
  };
  return (!list.is_head(search.before) && has_rank(search.before)) ||
         (search.next != END && has_rank(list.tower(search.next)));
}

// `search` has just failed to find the key on level 0.
__device__ inline unsigned choose_height(const Search<true> &search) {
  const List &list = search.list;
  const uint64_t coin = scramble(search.key ^ scramble(*list.batches));
  // The coin's share keeps every level populated even if the keys avoid all the round ranks.
  if (list.variant == Variant::ranked && (coin >> 32) % COIN_ODDS != 0 &&
      list.guide.covers(search.key)) {
    const uint32_t rank = list.guide.rank(search.key);
    if (!is_rank_taken(search, rank))
      return height_from_zeros(list, rank + 1);
  }
  const unsigned height = height_from_zeros(list, uint32_t(coin));
  return height <= SHORT_LEVELS || search.express || is_crowded(search) ? height : SHORT_LEVELS;
}

} // namespace wck::set
