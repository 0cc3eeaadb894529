// The skip list's layout.
//
// Levels 0 and 1 are cut into buckets by estimated rank, each with a head of its own, so a search
// starts next to its key. The express levels above them are whole, and serve crowded buckets. With
// one bucket this is the textbook list. Every level is strictly ascending at every moment, marked
// nodes included.
#pragma once

#include "guide.cuh"
#include "pool.cuh"

namespace wck::set {

enum class Variant { guided, ranked, random };

// A node is its key and then its tower of links: 16 bytes if it is short, 64 if it is tall.
constexpr unsigned SHORT_LEVELS = 2, MAX_LEVELS = 14;
constexpr unsigned KEY_WORDS = 2, UNIT_WORDS = 4, TALL_UNITS = 4;

__device__ inline Link *tower_in(Link *units, Link node) {
  return units + size_t(node >> 1) * UNIT_WORDS + KEY_WORDS;
}

struct List {
  Link *units;   // the first is unused, as its link would be END
  Link *heads;   // SHORT_LEVELS for each bucket; these and `express` lie before `units`
  Link *express; // a tower whose short levels are unused
  uint64_t *batches;
  uint32_t buckets, levels;
  Variant variant;
  Guide guide;
  Pool short_nodes, tall_nodes;

  __device__ Link *tower(Link node) const { return tower_in(units, node); }
  __device__ static uint64_t *key_in(Link *tower) {
    return reinterpret_cast<uint64_t *>(tower - KEY_WORDS);
  }
  __device__ bool is_head(const Link *tower) const { return tower < units; }
  __device__ bool is_tall(Link node) const { return node >= tall_nodes.first; }
  __device__ unsigned room_in(Link node) const { return is_tall(node) ? MAX_LEVELS : SHORT_LEVELS; }

  __device__ uint32_t bucket_of(uint64_t key) const { return buckets > 1 ? guide.rank(key) : 0; }
  __device__ Link *head(uint32_t bucket, unsigned level) const {
    return level < SHORT_LEVELS ? heads + size_t(bucket) * SHORT_LEVELS : express;
  }
};

} // namespace wck::set
